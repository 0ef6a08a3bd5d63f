package datasets

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/table"
)

// writeLongRows prints every number with the digits that give it back exactly.
func writeLongRows(w io.Writer, t field.Trajectories) error {
	cell := func(v float64) string { return "," + strconv.FormatFloat(v, 'g', -1, 64) }
	header, ys, coefs := []string{"trajectory", "t", "x"}, []string{""}, slices.Sorted(maps.Keys(t.Coefs))
	if t.Grid.Planar() {
		header, ys = append(header, "y"), nil
		for _, y := range t.Grid.Y.Grid().X() {
			ys = append(ys, cell(y))
		}
	}
	var points []string
	for _, x := range t.Grid.X() {
		for _, y := range ys {
			points = append(points, cell(x)+y)
		}
	}
	if header = append(header, "u"); t.Masks != nil {
		header = append(header, obstaclesName)
	}
	if t.Tasks != nil {
		header = append(header, taskName)
	}
	for _, name := range coefs {
		header = append(header, coefPrefix+name)
	}

	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	_, _ = out.WriteString(table.Table{Header: header}.CSV())
	for i := range t.Len() {
		var end string
		if t.Tasks != nil {
			end = "," + strconv.Itoa(t.Tasks[i])
		}
		inside := make([]string, len(points))
		for k, value := range t.Mask(i) {
			inside[k] = cell(value)
		}
		for _, name := range coefs {
			end += cell(t.Coefs[name][i])
		}
		for j, time := range t.Times {
			start := strconv.Itoa(i) + cell(time)
			for k, u := range t.At(i, j).Values {
				_, _ = out.WriteString(start + points[k] + cell(u) + inside[k] + end + "\n")
			}
		}
	}
	return out.Flush()
}
