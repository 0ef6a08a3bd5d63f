package paper

import (
	"math"
	"strings"

	"github.com/pdekit/lab/pdekit/boost"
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
	for _, run := range r.distinct() {
		e.configuration(run)
	}
	for i, run := range r.Runs {
		if i > 0 && run.Config.Repeat && r.Headline().Config == WildfireConfigs[0] {
			e.count(run.unlike(r.Headline()), run.Config.Tag, "scores unlike ctx")
		}
	}
	for _, c := range r.Headline().Cells {
		e.details(r.Headline().Config.Tag+"/"+c.Protocol, c)
	}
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
		e.differences(tag+"/"+c.Protocol, c, "MC-GEO_ONLY", "WX_ONLY-MAJORITY", "MC-MONO_sc")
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
			e.count(countOf(effects, func(f price.Effect) bool { return f.Sign() == boost.Rising }), tag, driver, "rising")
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
	for _, s := range c.Scores {
		for class, f1 := range s.ByClass {
			e.value(f1, cell, s.Name, "class "+string(rune('0'+class)))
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
