package paper_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

func TestEachRuleHoldsUpToItsLimitAndNoFurther(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	figure := func(v float64) paper.Stated { return paper.Stated{Value: v, Low: v, High: v} }
	span := func(low, high float64) paper.Stated { return paper.Stated{Value: nan, Low: low, High: high} }
	point := func(v float64) stats.Interval { return stats.Interval{Value: v, Low: nan, High: nan} }
	around := func(low, high float64) stats.Interval {
		return stats.Interval{Value: (low + high) / 2, Low: low, High: high}
	}
	for _, c := range []struct {
		kind    paper.Kind
		paper   paper.Stated
		in, out stats.Interval
	}{
		{paper.KindDirection, span(1, inf), around(1.001, 3), around(1, 3)},
		{paper.KindDirection, span(-inf, 1), around(0.5, 0.999), point(0.5)},
		{paper.KindNoGain, span(-inf, 1), around(1, 3), around(1.001, 3)},
		{paper.KindNoDifference, figure(1), around(0.2, 1), around(0.2, 0.999)},
		{paper.KindRatio, figure(4), point(5), point(5.01)},
		{paper.KindRatio, figure(4), point(3.21), point(3.19)},
		{paper.KindRatio, paper.Stated{Value: 2, Low: 1, High: 3}, point(3), point(3.01)},
		{paper.KindRatio, span(0.16, 0.17), point(0.199), point(0.201)},
		{paper.KindError, figure(1e-5), point(2e-5), point(4.9e-6)},
		{paper.KindFloor, figure(1e-7), point(9.9e-7), point(9.9e-9)},
		{paper.KindZero, figure(0), point(9e-11), point(-1e-10)},
		{paper.KindSlope, figure(1), point(0.951), point(1.051)},
		{paper.KindCorrelation, figure(0.9), point(0.801), point(0.799)},
		{paper.KindPercentage, span(20, 23), point(28), point(14.9)},
		{paper.KindScore, figure(0.5), point(0.5099), point(0.4899)},
		{paper.KindCount, figure(318), point(318), point(317)},
		{paper.KindSize, figure(-2), point(-2.5), point(2)},
		{paper.KindOutcome, figure(1), point(1), point(0)},
	} {
		if !c.kind.Holds(c.paper, c.in) || c.kind.Holds(c.paper, c.out) {
			t.Errorf("%s of %v should hold for %v and not for %v", c.kind, c.paper, c.in, c.out)
		}
		if c.kind.Holds(c.paper, point(nan)) || c.kind.Holds(c.paper, point(inf)) {
			t.Errorf("%s holds for a missing or a diverged estimate", c.kind)
		}
	}
}

func TestTheManualStatesTheRuleOfEveryClaim(t *testing.T) {
	manual, seen := string(must(os.ReadFile("../../docs/claims.md"))), map[string]bool{}
	for _, r := range must(paper.Claims()) {
		if row := fmt.Sprintf("| %s | %s |", r.Kind, r.Kind.Rule()); !strings.Contains(manual, row) {
			t.Errorf("%s: docs/claims.md lacks %s", r.ID, row)
		}
		if seen[r.ID] || r.Statement == "" || r.Source == "" || len(r.Cases) == 0 {
			t.Errorf("%s is repeated or incomplete", r.ID)
		}
		seen[r.ID] = true
	}
}

// appendixRecord has the paper's own errors, those of the generic arm times a factor, with a little scatter over five seeds.
func appendixRecord(factor float64) paper.Record {
	var f paper.Findings
	seeds := func(mean, scatter float64) []float64 {
		return []float64{mean * (1 - scatter), mean, mean, mean, mean * (1 + scatter)}
	}
	for _, family := range datasets.Families {
		for _, density := range paper.Densities {
			c, theirs := paper.Condition{Family: family, Density: density}, paper.AppendixE(family, density)
			c.Arms = []study.ArmResult{armWith(study.PhysicsArm, seeds(theirs.Physics, 0.01)...), armWith(study.GenericArm, seeds(factor*theirs.Generic, -0.01)...)}
			f.Conditions = append(f.Conditions, c)
		}
	}
	return paper.Record{Format: 2, Experiment: "headline", Scale: study.Paper, Settings: "As given.", Numbers: f.Numbers()}
}

func rulingOn(id string, records ...paper.Record) paper.Ruling {
	ledger := must(paper.Claims(records...))
	return ledger[slices.IndexFunc(ledger, func(r paper.Ruling) bool { return r.ID == id })]
}

func TestThePapersOwnNumbersReproduceItsHeadline(t *testing.T) {
	for _, r := range must(paper.Claims(appendixRecord(1))) {
		if want := map[bool]paper.Status{true: paper.Reproduced, false: paper.NotRun}[strings.HasPrefix(r.ID, "headline-")]; r.Status != want {
			t.Errorf("%s is %s, want %s: %s against %s", r.ID, r.Status, want, r.Ours(), r.Paper())
		}
	}
	// Advection–diffusion's ratios are 2.52, 1.99, 1.74, 1.52, 1.45 and 1.43, and no other is under 1.89.
	weaker := appendixRecord(0.6)
	if r := rulingOn("headline-beats-generic", weaker); r.Status != paper.Differs || r.Agreeing() != 27 {
		t.Errorf("got %s", r.Outcome())
	}
	if ratios, errors := rulingOn("headline-ratios-kdv", weaker), rulingOn("headline-errors-kdv", weaker); ratios.Status != paper.Differs || errors.Status != paper.Reproduced {
		t.Errorf("a factor of 0.6 makes the ratios %s and the errors %s", ratios.Status, errors.Status)
	}
}

func TestOnlyAWholeRunAtThePapersSettingsSettlesAClaim(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*paper.Record)
		want   paper.Status
	}{
		"quick":          {func(r *paper.Record) { r.Scale = study.Quick }, paper.NotRun},
		"three seeds":    {func(r *paper.Record) { r.Set = map[string]string{"seeds": "3"} }, paper.NotRun},
		"lacks a case":   {func(r *paper.Record) { r.Conditions = r.Conditions[1:] }, paper.NotRun},
		"names families": {func(r *paper.Record) { r.Set = map[string]string{"family": "heat,advdiff,burgers,kdv,allencahn"} }, paper.Reproduced},
		"one diverged":   {func(r *paper.Record) { r.Conditions[0].Arms[1].Runs[0].OneStep = paper.Number(math.Inf(1)) }, paper.Differs},
	} {
		record := appendixRecord(1)
		c.change(&record)
		r := rulingOn("headline-beats-generic", record)
		if r.Status != c.want || r.Ours() == "" || (r.Cut != "") != (c.want == paper.NotRun) {
			t.Errorf("%s: got %s with %q, cut %q", name, r.Status, r.Ours(), r.Cut)
		}
	}
	quick := appendixRecord(1)
	quick.Scale = study.Quick
	if r := rulingOn("headline-beats-generic", quick, appendixRecord(0.6), appendixRecord(1)); r.Status != paper.Differs {
		t.Errorf("the first record that settles the claim should count, and it is %s", r.Status)
	}
}

func TestWildfireClaimsNeedThePapersFoldsAndScaler(t *testing.T) {
	record := must(paper.Recorded("wildfire"))
	delete(record.Set, "scaler")
	if ledger := must(paper.Claims(record)); ledger.Count(paper.NotRun) != len(ledger) || !strings.Contains(ledger.String(), "(reduced)") {
		t.Error(ledger.Tally())
	}
}

func TestShippedRecordsAreOfCleanCommitsAndEachDifferenceIsExplained(t *testing.T) {
	for name, r := range must(paper.Shipped()) {
		if len(r.Commit) != 12 || r.Format > 1 && !strings.HasPrefix(name, r.Experiment) || len(r.Tables) == 0 {
			t.Errorf("%s is of %q at commit %q", name, r.Experiment, r.Commit)
		}
		experiment, _, _ := strings.Cut(name, "-")
		for _, part := range must(paper.Evidenced(experiment)).Parts() {
			if drawn, ok := part.(figure.Figure); ok {
				must(drawn.SVG())
			}
		}
	}
	for _, r := range must(paper.Claims()) {
		if r.Status == paper.Differs && (r.Note == "" || strings.Contains(r.Note, "NaN") || strings.Contains(r.Note, "%!")) {
			t.Errorf("%s differs, and its note is %q", r.ID, r.Note)
		}
	}
	if text := must(paper.Evidenced("headlines")).String(); !strings.Contains(text, `no record of "headlines"`) {
		t.Error(text)
	}
}

func TestTheGeneratedPagesAreFresh(t *testing.T) {
	for name, want := range must(paper.Pages()) {
		if got, _ := os.ReadFile("../../docs/" + name); string(got) != want {
			t.Errorf("docs/%s is stale: run make generate", name)
		}
		if long := regexp.MustCompile(`\d\.\d{9,}`).FindString(want); long != "" && strings.HasSuffix(name, ".md") {
			t.Errorf("docs/%s has %s, which is not rounded", name, long)
		}
	}
}

// Two densities of six settle no row of Appendix E, but each is a case at the paper's settings. Narrower models give none.
func TestOnlyCasesAtThePapersSettingsAreJudged(t *testing.T) {
	partial := must(paper.Recorded("headline"))
	narrow := partial
	narrow.Set = map[string]string{"width": "8"}
	for want, record := range map[string]paper.Record{"no": partial, "–": narrow} {
		ledger := must(paper.Claims(record))
		r := ledger[slices.IndexFunc(ledger, func(r paper.Ruling) bool { return r.ID == "headline-ratios-heat" })]
		if got := r.Meets(r.Cases[0]); got != want || r.Status != paper.NotRun || strings.Contains(r.Cut, "already miss") != (want == "no") {
			t.Errorf("got %q and %s, with %q; want %q", got, r.Status, r.Cut, want)
		}
	}
}

func TestAReducedRecordFillsOnlyTheGapsOfOneAtThePapersSettings(t *testing.T) {
	partial, whole, reduced := appendixRecord(1), appendixRecord(1), appendixRecord(0.5)
	partial.Conditions = partial.Conditions[1:]
	reduced.Set, reduced.Settings = map[string]string{"seeds": "3"}, "Three seeds."
	const id = "headline-ratios-heat"
	for _, r := range []paper.Ruling{rulingOn(id, partial, reduced), rulingOn(id, reduced, partial)} {
		if r.Status != paper.NotRun || !strings.Contains(r.Cut, "Three seeds.") || strings.Contains(r.Cut, "already miss") {
			t.Errorf("got %s, with %q", r.Status, r.Cut)
		}
		for i, c := range r.Cases {
			factor, meets := 1.0, "yes"
			if i == 0 {
				factor, meets = 0.5, "–"
			}
			if math.Abs(c.Ours.Value/c.Paper.Value/factor-1) > 0.02 || r.Meets(c) != meets || strings.Contains(r.Kind.OurText(c), "reduced") != (i == 0) {
				t.Errorf("%s is %s and meets the rule: %s; the paper's is %g", c.Name, r.Kind.OurText(c), r.Meets(c), c.Paper.Value)
			}
		}
	}
	if r := rulingOn(id, reduced, whole); r.Status != paper.Reproduced || r.Cut != "" || strings.Contains(r.Ours()+r.Origin, "reduced") {
		t.Errorf("got %s, from %s", r.Ours(), r.Origin)
	}
}

func TestEveryReducedRecordMayFillAGapAndNoneIsCounted(t *testing.T) {
	part := func(factor float64, from, to int, set map[string]string) paper.Record {
		r := appendixRecord(factor)
		r.Conditions, r.Set = r.Conditions[from:to], set
		return r
	}
	fewSeeds := map[string]string{"seeds": "3"}
	r := rulingOn("headline-beats-generic", part(1, 0, 20, nil), part(1, 0, 20, fewSeeds), part(1, 20, 27, fewSeeds), part(0.01, 27, 30, fewSeeds))
	if !strings.HasPrefix(r.Ours(), "30 cases") || !strings.HasSuffix(r.Ours(), "10 of them reduced") || r.Agreeing() != 20 || r.Outcome() != "not-run (reduced)" {
		t.Errorf("got %s, with %d agreeing: %s", r.Outcome(), r.Agreeing(), r.Ours())
	}
	if got := rulingOn("headline-beats-generic", part(0.01, 0, 20, nil), part(1, 0, 30, fewSeeds)).Outcome(); got != "not-run (already misses the rule)" {
		t.Errorf("got %s", got)
	}
}

func TestAnIntervalThatClearsOneIsNotPrintedAsTouchingIt(t *testing.T) {
	if got := paper.KindDirection.OurText(paper.Case{Ours: stats.Interval{Value: 1.05, Low: 1.002, High: 1.1}}); got != "1.05 [1.0020, 1.1]" {
		t.Error(got)
	}
}
