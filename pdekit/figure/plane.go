package figure

import (
	"fmt"

	"github.com/pdekit/lab/pdekit/field"
)

// Picture draws a field in two dimensions as colour over x and y, with the colours of [SpaceTime]. The two axes have
// about the same scale, unless the domain is very long or tall. The obstacles of its Mask are outlined.
func Picture(title string, f field.Field) Figure {
	if err := f.Grid.Validate(); err != nil {
		return Figure{err: err}
	}
	if !f.Grid.Planar() {
		return failed("a picture needs a field in two dimensions: draw one in x alone with Curve or Snapshots")
	}
	if len(f.Values) != f.Grid.Points() {
		return Figure{err: f.Validate()}
	}
	pic := newPicture(closedX(f.Grid), closedX(f.Grid.Y.Grid()), func(i, j int) float64 {
		return f.Values[i%f.Grid.N*f.Grid.Y.N+j%f.Grid.Y.N]
	})
	pic.what, pic.aspect = fmt.Sprintf("a picture of %s points", f.Grid.Size()), f.Grid.Y.Period/f.Grid.Period
	if pic.edges = edgesOf(f); pic.edges != nil {
		pic.what += ", with obstacles outlined"
	}
	p := panel{axes: Axes{Title: title, X: "x", Y: "y"}, content: pic, values: extent{}.with(f.Values...)}
	p.omitted = counted(lost(p.values, f.Values...), "value", "the field (grey)")
	return single(p)
}

// alongX returns a field's values on its first line of constant y, and words that say so if it has other lines.
func alongX(f field.Field) (values []float64, where string) {
	if f.Grid.Y.N < 1 {
		return f.Values, ""
	}
	for i := 0; i < len(f.Values); i += f.Grid.Y.N {
		values = append(values, f.Values[i])
	}
	return values, fmt.Sprintf(" at y = %.4g", f.Grid.Y.Origin)
}
