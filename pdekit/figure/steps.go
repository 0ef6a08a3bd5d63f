package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// mostNamedSteps is the most steps that are all named on an axis. Of more, only a few are named.
const mostNamedSteps = 50

// Steps draws curves over named steps, such as protocols, in place of numbers. Each series has a Y for every step, and no X.
func Steps(axes Axes, steps []string, series ...Series) Figure {
	if len(steps) == 0 || axes.LogX {
		return failed("a chart of steps needs at least one step, and no LogX")
	}
	xs := make([]float64, len(steps))
	for i := range xs {
		xs[i] = float64(i)
	}
	series = slices.Clone(series)
	for i := range series {
		series[i].X = xs
	}
	f := Lines(axes, series...)
	if f.err == nil {
		chart := f.panels[0].content.(lineChart)
		chart.x = chart.x.with(-0.25, float64(len(steps))-0.75)
		f.panels[0].content = stepChart{chart, slices.Clone(steps)}
	}
	return f
}

type stepChart struct {
	lineChart
	steps []string
}

func (s stepChart) build(on *plot.Plot, p panel, size vg.Point, colours palette) []legendEntry {
	entries := s.lineChart.build(on, p, size, colours)
	clear(on.X.Tick.Marker.(plot.ConstantTicks)) // The chart draws a guide at each of these that has a label.
	every := 1
	if len(s.steps) > mostNamedSteps {
		every = len(s.steps) / 6
	}
	x, ticks := s.xAxis(), make(plot.ConstantTicks, (len(s.steps)+every-1)/every)
	for i := range ticks {
		ticks[i] = plot.Tick{Value: x.place(float64(i * every)), Label: wrap(s.steps[i*every], on.X.Tick.Label, (size.X-yAxisWidth)/vg.Length(len(ticks)), 2)}
	}
	on.X.Tick.Marker = ticks
	return entries
}
