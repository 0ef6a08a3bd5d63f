package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pdekit/lab/pdekit/field"
)

// outlineCells is the most cells a side that an outline follows. A finer mask is sampled.
const outlineCells = 128

// edge is a straight line between two corners, as shares of a picture's width and height.
type edge struct{ from, to [2]float64 }

// edgesOf returns the lines around a field's obstacles, midway between the points inside and those outside.
func edgesOf(f field.Field) (edges []edge) {
	if len(f.Mask) != f.Grid.Points() {
		return nil
	}
	n := [2]int{min(f.Grid.N, outlineCells), min(f.Grid.Y.N, outlineCells)}
	inside := func(cell [2]int) bool {
		return f.Mask[cell[0]%n[0]*f.Grid.N/n[0]*f.Grid.Y.N+cell[1]%n[1]*f.Grid.Y.N/n[1]] >= 0.5
	}
	// corner is the one below a cell in both directions. The picture shows half of the first cell at each end.
	corner := func(cell [2]int) (at [2]float64) {
		for axis, i := range cell {
			at[axis] = min(max((float64(i)-0.5)/float64(n[axis]), 0), 1)
		}
		return at
	}
	for across, along := range []int{1, 0} {
		var cell [2]int
		for cell[across] = 1; cell[across] <= n[across]; cell[across]++ {
			for cell[along] = 0; cell[along] <= n[along]; cell[along]++ {
				before, next := cell, cell
				before[across]--
				next[along]++
				if inside(before) == inside(cell) {
					continue
				}
				if last := len(edges) - 1; last >= 0 && edges[last].to == corner(cell) && edges[last].from[across] == edges[last].to[across] {
					edges[last].to = corner(next)
				} else {
					edges = append(edges, edge{corner(cell), corner(next)})
				}
			}
		}
	}
	return edges
}

// drawEdges draws dark lines on light ones, which show on any colour.
func drawEdges(c draw.Canvas, edges []edge) {
	if edges == nil {
		return
	}
	var path vg.Path
	for _, e := range edges {
		path.Move(vg.Point{X: c.X(e.from[0]), Y: c.Y(e.from[1])})
		path.Line(vg.Point{X: c.X(e.to[0]), Y: c.Y(e.to[1])})
	}
	for _, style := range []draw.LineStyle{{Color: rgb(0xffffff), Width: 1.4}, {Color: black.colour, Width: 0.7}} {
		c.SetLineStyle(style)
		c.Stroke(path)
	}
}
