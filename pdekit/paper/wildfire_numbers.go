package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/stats"
)

// wildfireDrivers has the paper's short names for the weather, in the study's order.
var wildfireDrivers = []string{"temp", "rh", "wind", "precip"}

// estimates fills [Numbers.Estimates]. A name is its words with slashes between: configuration, protocol, quantity.
type estimates map[string][]Number

func (e estimates) interval(i stats.Interval, words ...string) {
	e[strings.Join(words, "/")] = []Number{Number(i.Value), Number(i.Low), Number(i.High)}
}

func (e estimates) value(v float64, words ...string) {
	if !math.IsNaN(v) {
		e[strings.Join(words, "/")] = []Number{Number(v)}
	}
}

func (e estimates) count(n int, words ...string) { e.value(float64(n), words...) }

// Numbers returns what a record keeps of the study: every score and cost, and more of the first configuration.
func (r WildfireResult) Numbers() Numbers {
	e, ledger := estimates{}, r.Ledger()
	e.count(len(ledger), "ledger/comparisons")
	e.count(len(ledger.Inverted()), "ledger/inverted")
	e.value(ledger.Floor(), "ledger/floor")
	e.count(countOf(r.distinct(), func(run WildfireRun) bool {
		return slices.ContainsFunc(run.Cells, func(c price.Cell) bool { return c.Screen.Gap.Value < ledger.Floor() })
	}), "ledger/configurations with a gap under the floor")
	for _, run := range r.distinct() {
		e.configuration(run)
	}
	head, small := r.Headline(), 0
	for _, run := range r.Runs[1:] {
		if run.Config.Block != head.Config.Block { // The spatial folds are then others.
			run.Cells = slices.DeleteFunc(slices.Clone(run.Cells), func(c price.Cell) bool { return c.Protocol == "spatial" })
		}
		if head.Config == WildfireConfigs[0] && !run.Config.FourClasses {
			e.count(run.unlike(head), run.Config.Tag, "scores unlike ctx")
		}
	}
	for _, c := range head.Cells {
		e.details(head.Config.Tag+"/"+c.Protocol, c)
		small += countOf(c.Scores, func(s price.Score) bool { return math.Abs(c.Cost(s.Name).Price.Value) < ledger.Floor() })
	}
	e.count(small, "ledger/headline prices under the floor")
	return Numbers{Estimates: e}
}

func (e estimates) configuration(run WildfireRun) {
	tag := run.Config.Tag
	e.count(len(run.Study.Target.Values), tag, "rows")
	e.count(len(run.Study.Target.Classes), tag, "classes")
	e.count(run.Study.Clusters.Count(), tag, "blocks")
	if unlike, compared := run.auxiliaryUnlike(); compared {
		e.count(unlike, tag, "MIB scores unlike MONO_sc")
	}
	for _, c := range run.Cells {
		for _, s := range c.Scores {
			e.interval(s.Interval, tag, c.Protocol, s.Name)
		}
		e.differences(tag+"/"+c.Protocol, c, "MC-GEO_ONLY", "WX_ONLY-MAJORITY", "MC-MONO_sc", "MIB-MONO_sc")
		e.value(auxiliarySpread(c), tag, c.Protocol, "MIB spread")
		e.value(c.Ledger.Floor(), tag, c.Protocol, "largest inversion")
		e.count(len(c.Ledger.Inverted()), tag, c.Protocol, "inverted")
		e.value(c.Screen.Floor(), tag, c.Protocol, "range of the gap")
	}
	for j, driver := range wildfireDrivers {
		var effects []price.Effect
		var values []float64
		for _, c := range run.Cells {
			for _, fold := range c.Effects {
				effects, values = append(effects, fold[j]), append(values, fold[j].Value)
			}
		}
		if effects != nil {
			e.count(countOf(effects, func(f price.Effect) bool { return f.Sign() == run.Study.Drivers[j].Sign }), tag, driver, "agree")
			e.count(countOf(effects, price.Effect.Identified), tag, driver, "identified")
			e.value(stats.Mean(values).Value, tag, driver, "effect")
		}
	}
}

// differences keeps those of the pairs, each written as a-b, whose arms were run.
func (e estimates) differences(cell string, c price.Cell, pairs ...string) {
	for _, pair := range pairs {
		if a, b, _ := strings.Cut(pair, "-"); !math.IsNaN(c.Difference(a, b).Value) {
			e.interval(c.Difference(a, b), cell, pair)
		}
	}
}

func (e estimates) details(cell string, c price.Cell) {
	e.differences(cell, c, "GEO_ONLY-WX_ONLY", "MC-MONO_naive", "WX_ONLY-PHYS_sc", "MONO_sc-GEO_ONLY", "MONO_naive-GEO_ONLY", "MONO_sc-MIB_fm", "MIB_fp-MIB")
	e.count(countOf(c.Scores, func(s price.Score) bool { return s.Priced() && !c.Cost(s.Name).Dominates() }), cell, "arms beaten by their ablation")
	for _, s := range c.Scores {
		e.value(stat.Mean(s.ByFold, nil), cell, s.Name, "fold mean")
		e.value(stat.StdDev(s.ByFold, nil), cell, s.Name, "fold deviation")
		for class, f1 := range s.ByClass {
			e.value(f1, cell, s.Name, fmt.Sprint("class ", class))
		}
		for signs, v := range map[string]price.Violations{"own": s.Own(), "textbook": s.Declared, "screened": s.Screened} {
			if e.value(v.Total().Rate(), cell, s.Name, signs); s.Name != "MC" || v == nil {
				continue
			}
			e.count(v.Total().Active, cell, s.Name, "active")
			for j, driver := range wildfireDrivers {
				e.value(v[j].Rate(), cell, s.Name, signs, driver)
			}
		}
	}
}
