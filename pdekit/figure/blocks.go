package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const maxBlocks = 20000

// Blocks draws a map of the squares of a grid that hold points. Each square takes the colour of its first point's fold, from 0.
func Blocks(axes Axes, size float64, x, y []float64, folds []int) Figure {
	if len(x) != len(y) || len(x) != len(folds) || !(size > 0) || axes.LogX || axes.LogY {
		return failed("a map needs a size above 0, linear axes, and an x, a y and a fold for each point: there are %d, %d and %d", len(x), len(y), len(folds))
	}
	p, chart := panel{axes: axes}, blockMap{size: size, byFold: map[int][][2]float64{}}
	seen, missing := map[[2]float64]bool{}, 0
	for i, fold := range folds {
		corner := [2]float64{size * math.Floor(x[i]/size), size * math.Floor(y[i]/size)}
		if lost(chart.x, corner[:]...) > 0 {
			missing++
		} else if !seen[corner] {
			seen[corner], chart.byFold[fold] = true, append(chart.byFold[fold], corner)
			chart.x, chart.y = chart.x.with(corner[0], corner[0]+size), chart.y.with(corner[1], corner[1]+size)
		}
	}
	if chart.count = len(seen); chart.count > maxBlocks {
		return failed("a map takes at most %d blocks, not %d: make them larger", maxBlocks, chart.count)
	}
	p.content, p.omitted = chart, counted(missing, "point", cmp.Or(axes.Title, "the map"))
	return single(p)
}

type blockMap struct {
	size   float64
	x, y   extent
	count  int
	byFold map[int][][2]float64 // the lower left corners
}

func (m blockMap) String() string {
	return fmt.Sprintf("a map of %d blocks in %d folds", m.count, len(m.byFold))
}

func foldName(fold int) string { return fmt.Sprint("fold ", fold+1) }

func (m blockMap) colourKeys() (keys []string) {
	for _, fold := range slices.Sorted(maps.Keys(m.byFold)) {
		keys = append(keys, foldName(fold))
	}
	return keys
}

func (blockMap) height(usual vg.Length) vg.Length { return 0.8 * usual }

func (m blockMap) build(on *plot.Plot, _ panel, size vg.Point, colours palette) (entries []legendEntry) {
	x, y := m.x.padded(0.02), m.y.padded(0.04)
	on.X.Tick.Marker, on.Y.Tick.Marker = x.xTicks(size.X-yAxisWidth), y.yTicks(size.Y)
	for _, fold := range slices.Sorted(maps.Keys(m.byFold)) {
		colour := colours[foldName(fold)].colour
		entries = append(entries, legendEntry{foldName(fold), pen{look: look{colour, square}, marked: true}})
		on.Add(painter(func(c draw.Canvas) {
			for _, corner := range m.byFold[fold] {
				at := func(share float64) vg.Point {
					return vg.Point{X: c.X(x.place(corner[0] + share*m.size)), Y: c.Y(y.place(corner[1] + share*m.size))}
				}
				fillBox(c, colour, at(0.04), at(0.96))
			}
		}))
	}
	return entries
}
