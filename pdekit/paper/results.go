package paper

import (
	"fmt"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/study"
)

//go:generate go run generate.go

// Pages returns the files of the manual that are made from the shipped records, by their names under docs.
func Pages() (map[string]string, error) {
	ledger, err := Claims()
	if err != nil {
		return nil, err
	}
	shipped, err := Shipped()
	if err != nil {
		return nil, err
	}
	pages, control := map[string]string{}, ""
	if headline, ok := shipped["headline"]; ok {
		control = controlSection(headline)
		if pages["headline.svg"], err = headline.figures()[0].SVG(); err != nil {
			return nil, err
		}
	}
	pages["results.md"] = fmt.Sprintf(resultsIntroduction, ledger.Tally(), ledger.contents()) + control + beyondSections(shipped) + ledger.Markdown()
	return pages, nil
}

// beyondSections gives the records of the two studies that test no claim of the paper.
func beyondSections(shipped Records) (text string) {
	for _, e := range []struct{ name, title, about string }{
		{"lossscale", "physics or loss scale", "A second control has no penalty, and only shrinks Adam's ε. No arm is tuned here, which weakens the rescaled one: for its strength, quote the table above."},
		{"validity", "a residual that stays valid", "The solver-consistent residual meets Crank–Nicolson's and the rescaled control, as the step grows and the grid coarsens. " +
			"On several grids it loses to Crank–Nicolson. On 128 points of Burgers and 64 of KdV we traced that to the solver's 2/3 rule, which drops the nonlinear term from waves that the data has."},
	} {
		r, ok := shipped[e.name]
		if !ok {
			continue
		}
		text += fmt.Sprintf("## Beyond the paper: %s\n\n%s %s\n\n- %s\n", e.title, e.about, r.Settings, strings.ReplaceAll(markdownText(r.Summary), "\n", "\n- "))
		for _, t := range r.Tables {
			text += "\n" + markdownTable(t)
		}
		text += fmt.Sprintf("\n<sub>From %s.</sub>\n\n", r.Origin())
	}
	return text
}

const resultsIntroduction = "<!-- Written by `make generate` from pdekit/paper/recorded. Do not edit. -->\n" + `
# Results

This page sets each quantitative claim of two papers beside our recorded result: *When Known Physics Helps Neural PDE Models* and, from the wildfires on, *The Cost of a Physics Prior Is Bounded by the Ablation Gap*. [A rule](claims.md) computes each status. Brackets hold a 95%% interval. Ours covers the randomness of training for the first paper, and the draw of spatial blocks for the second.

%s

%s
`

// contents counts the statuses of each topic.
func (l Ledger) contents() string {
	text := "| Topic | Reproduced | Differing | Not run |\n|---|--:|--:|--:|\n"
	for _, topic := range l.byTopic() {
		anchor := strings.NewReplacer(" ", "-", ":", "", "'", "", ",", "").Replace(strings.ToLower(topic[0].Topic))
		text += markdownRow(fmt.Sprintf("[%s](#%s)", topic[0].Topic, anchor), fmt.Sprint(topic.Count(Reproduced)), fmt.Sprint(topic.Count(Differs)), fmt.Sprint(topic.Count(NotRun)))
	}
	return text
}

// controlSection sets the headline's advantage beside what is left of it against the rescaled control.
func controlSection(headline Record) string {
	text := "## Beyond the paper: the rescaled control\n\n" +
		"The residual also multiplies the loss by thousands. The [rescaled control](verdicts.md) does only that, so the equation gets the credit only for what is left against it. " +
		"Each ratio is of one-step test errors, and favours the residual above 1.\n\n" +
		"![The residual's advantage against density, over the generic arm and over the rescaled control](headline.svg)\n\n" +
		"| Family | ρ | Generic ÷ physics | Rescaled ÷ physics | Verdict |\n|---|--:|---|---|---|\n"
	f := headline.Findings()
	for _, family := range datasets.Families {
		for _, density := range []float64{Densities[0], 1} {
			if c := f.on(family, byDensity, density); c.Arms != nil {
				text += markdownRow(byDensity.cells(c, formatRatio(c.Ratio(study.GenericArm)), formatRatio(c.Ratio(study.RescaledArm)), string(c.Verdict()))...)
			}
		}
	}
	return fmt.Sprintf("%s\n%s\n\n<sub>From %s.</sub>\n\n", text, strings.ReplaceAll(headline.Summary, "\n", " "), headline.Origin())
}
