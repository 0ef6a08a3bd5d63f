package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

func init() {
	experiments = append(experiments, experiment{"wildfire", "the price of monotone weather in the severity of fires, by configuration and protocol (the second paper's Table IV)", runWildfire})
}

type wildfireJSON struct {
	Settings string        `json:"settings"`
	Rows     []wildfireRow `json:"rows"`
	// Floors has the ledger's, by protocol and overall.
	Floors  map[string]number `json:"floors"`
	Summary string            `json:"summary"`
	sweep.Count
}

type wildfireRow struct {
	Config   string `json:"config"`
	Protocol string `json:"protocol"`
	Arm      string `json:"arm"`
	pricedArmJSON
}

// either reads one of two words, and is true for the second.
func either(no, yes string) func(string) (bool, error) {
	return func(text string) (bool, error) {
		if !strings.EqualFold(text, no) && !strings.EqualFold(text, yes) {
			return false, fmt.Errorf("%q is neither %s nor %s", text, no, yes)
		}
		return strings.EqualFold(text, yes), nil
	}
}

// namesOf reads a list of names that check accepts.
func namesOf(to *[]string, check func() error) setter {
	return func(list string) error {
		*to = trimmed(strings.Split(list, ","))
		return check()
	}
}

func runWildfire(cmd *cobra.Command, scale study.Scale, flags *studyFlags) error {
	w := paper.WildfireAt(scale)
	var tags []string
	err := flags.apply(map[string]setter{
		"config": namesOf(&tags, func() (err error) {
			w.Configs, err = paper.WildfireConfigsNamed(tags...)
			return err
		}),
		"protocol": namesOf(&w.Protocols, func() error { return w.Check() }), "arms": namesOf(&w.Arms, func() error { return w.Check() }),
		"folds": one(&w.PaperFolds, either("stratified", "paper")), "scaler": one(&w.BatchScaler, either("training", "batch")),
		"trees": one(&w.Trees, parseCount), "foldings": one(&w.Foldings, parseCount),
	})
	if err != nil {
		return err
	}
	result, err := w.Run(cmd.Context())
	if err != nil {
		return err
	}
	ledger := result.Ledger()
	out := wildfireJSON{Settings: w.String(), Floors: map[string]number{"overall": number(ledger.Floor())}, Summary: result.Summary(), Count: result.Count}
	for _, run := range result.Runs {
		for _, c := range run.Cells {
			out.Floors[c.Protocol] = number(ledger.Under(c.Protocol).Floor())
			for _, s := range c.Scores {
				out.Rows = append(out.Rows, wildfireRow{run.Config.Tag, c.Protocol, s.Name, newPricedArm(c, s)})
			}
		}
	}
	return errors.Join(emit(cmd, out, result.String()), record(cmd, scale, flags, w.String(), result.Parts(), result.Numbers()), saveFigures(cmd, result.Parts()))
}
