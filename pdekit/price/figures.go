package price

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/figure"
)

// Nesting draws a priced arm's class of models between its ablation's and its reference's, with their scores.
func (c Cell) Nesting(arm string) figure.Figure {
	a := c.Score(arm).Arm
	if !a.Priced() {
		a = c.arms.first()
	}
	set := func(a Arm, about string) figure.Set {
		return figure.Set{Label: fmt.Sprintf("%s: %s\n%.4f", a.Name, about, c.Score(a.Name).Value), ColourOf: a.Name}
	}
	cost := c.Cost(a.Name)
	return figure.Nested(fmt.Sprintf("%s: price %.4f, gap %.4f", c.Protocol, cost.Price.Value, cost.Gap.Value),
		set(c.arms[c.arms.Reference(a)], "any function"), set(a, "monotone in the drivers"), set(c.arms[c.arms.Ablation(a)], "ignores the drivers"))
}

// Ladder draws each arm's score across the protocols.
func (r Result) Ladder() figure.Figure {
	var steps []string
	series := make([]figure.Series, len(r.Study.Arms))
	for _, c := range r.Cells {
		steps = append(steps, c.Protocol)
		for i, s := range c.Scores {
			series[i] = figure.Series{Name: s.Name, Y: append(series[i].Y, s.Value), Markers: true, Dashed: !s.Shielded}
		}
	}
	return figure.Steps(figure.Axes{X: "protocol", Y: "out-of-fold " + r.Metric}, steps, series...)
}

// Costs draws, for each protocol, every priced arm against its reference, and under that against its ablation.
func (r Result) Costs() figure.Figure {
	var prices, dominances []figure.Figure
	for _, c := range r.Cells {
		var price, dominance []figure.Dot
		for _, a := range r.Study.Arms {
			if cost := c.Cost(a.Name); a.Priced() {
				price = append(price, figure.Dot{Name: a.Name, Interval: cost.Price})
				dominance = append(dominance, figure.Dot{Name: a.Name, Interval: cost.Dominance})
			}
		}
		prices = append(prices, figure.Dots(figure.Axes{Title: c.Protocol, X: "price: reference − arm"}, price...).Zeroed(c.Floor))
		dominances = append(dominances, figure.Dots(figure.Axes{Title: c.Protocol, X: "dominance: arm − ablation"}, dominance...).Zeroed(0))
	}
	return figure.Grid(len(r.Cells), figure.Row(prices...).SharedRange(), figure.Row(dominances...).SharedRange()).Captioned(
		fmt.Sprintf("Differences of %s, with paired 95%% intervals. A price within the grey band, the floor, means nothing. Dominance must not be below zero.", r.Metric))
}

// Signs draws each driver's mean effect in each training fold. It needs a screened arm.
func (r Result) Signs() figure.Figure {
	var panels []figure.Figure
	for j, d := range r.Study.Drivers {
		var series []figure.Series
		place := 0.0
		for _, c := range r.Cells {
			sure, unsure := figure.Series{Name: c.Protocol, NoLine: true}, figure.Series{ColourOf: c.Protocol, NoLine: true, Dashed: true}
			for _, fold := range c.Effects {
				s, e := &unsure, fold[j]
				if place++; e.Identified() {
					s = &sure
				}
				s.X, s.Y, s.Low, s.High = append(s.X, place), append(s.Y, e.Value), append(s.Low, e.Low), append(s.High, e.High)
			}
			series = append(series, sure, unsure)
		}
		panels = append(panels, figure.Lines(figure.Axes{Title: d.Name, X: "training fold", Y: "mean effect"}, series...).Zeroed(0))
	}
	return figure.Grid(2, panels...).Captioned("The free model's mean effect, with its 95% interval. A filled marker's interval excludes zero.")
}

// Compliance draws how often one arm goes against each driver's declared sign, and its screened sign if there is one.
func (r Result) Compliance(c Cell, arm string) figure.Figure {
	var drivers []string
	for _, d := range r.Study.Drivers {
		drivers = append(drivers, d.Name)
	}
	s := c.Score(arm)
	bars := []figure.Bar{s.Declared.bar("declared signs"), s.Screened.bar("screened signs")}
	bars = slices.DeleteFunc(bars, func(b figure.Bar) bool { return b.Values == nil })
	return figure.Bars(figure.Axes{Title: fmt.Sprintf("%s, %s", arm, c.Protocol), X: "rate of violation"}, append(drivers, "all"), bars...).Marked(0.5).Captioned(
		fmt.Sprintf("Of %d movements on test rows. A coin would give the dotted line.", s.Declared.Total().Active))
}

func (v Violations) bar(name string) figure.Bar {
	b := figure.Bar{Name: name}
	if v != nil {
		for _, t := range append(slices.Clone(v), v.Total()) {
			b.Values = append(b.Values, t.Rate())
		}
	}
	return b
}

// Violations draws how often each arm goes against its own signs, and against the declared ones.
func (c Cell) Violations() figure.Figure {
	var arms []string
	var own, declared figure.Bar
	for _, s := range c.Scores {
		arms = append(arms, s.Name)
		own.Values, declared.Values = append(own.Values, s.Own().Total().Rate()), append(declared.Values, s.Declared.Total().Rate())
	}
	return figure.Row(
		figure.Bars(figure.Axes{Title: c.Protocol + ": against its own signs", X: "rate of violation"}, arms, own),
		figure.Bars(figure.Axes{Title: c.Protocol + ": against the declared signs", X: "rate of violation"}, arms, declared),
	).SharedRange()
}
