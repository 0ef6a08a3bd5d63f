package figure_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/figure"
)

// placeOf returns where a text stands in a drawing.
func placeOf(t *testing.T, d drawing, text string) (x, y float64) {
	t.Helper()
	i := slices.IndexFunc(d.elements, func(e element) bool { return e.text == text })
	if i < 0 {
		t.Fatalf("the figure does not say %q", text)
	}
	return d.elements[i].x, d.elements[i].y
}

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	d := parse(t, figure.Bars(figure.Axes{}, []string{"a", "<b>", "c"}, figure.Bar{Name: "one", Values: []float64{0.123, math.NaN(), 0.369}}))
	short, top := placeOf(t, d, "0.123")
	zero, middle := placeOf(t, d, "n/a")
	long, bottom := placeOf(t, d, "0.369")
	if ratio := (long - zero) / (short - zero); math.Abs(ratio-3) > 0.01 || top <= middle || middle <= bottom {
		t.Errorf("the bars are in the ratio %g, at the heights %g, %g and %g", ratio, top, middle, bottom)
	}
	placeOf(t, d, "<b>")
}

// A mark at 1 must fall on the line that the chart itself draws for parity.
func TestMarkLiesOnTheChartsOwnAxis(t *testing.T) {
	for name, chart := range map[string]func(figure.Axes) figure.Figure{
		"dots": func(a figure.Axes) figure.Figure {
			return figure.Dots(a, figure.Dot{Value: 4, Low: 3, High: 9})
		},
		"lines": func(a figure.Axes) figure.Figure {
			return figure.Lines(a, figure.Series{X: []float64{0, 1}, Y: []float64{3, 9}})
		},
	} {
		dotted := func(f figure.Figure) (paths []string) {
			for _, e := range parse(t, f).elements {
				if strings.Contains(e.style, "dasharray") {
					paths = append(paths, e.path)
				}
			}
			return paths
		}
		if got, want := dotted(chart(figure.Axes{}).Marked(1)), dotted(chart(figure.Axes{Parity: true})); len(got) != 1 || !slices.Equal(got, want) {
			t.Errorf("%s: the mark is %q, and the parity line %q", name, got, want)
		}
	}
}

func TestStepsSetsAndBlocks(t *testing.T) {
	steps := parse(t, figure.Steps(figure.Axes{}, []string{"iid", "spatial"}, figure.Series{Y: []float64{2, 1}}))
	first, _ := placeOf(t, steps, "iid")
	if second, _ := placeOf(t, steps, "spatial"); first >= second {
		t.Errorf("the steps are at %g and %g", first, second)
	}
	sets := parse(t, figure.Nested("", figure.Set{Label: "outer"}, figure.Set{Label: "inner"}))
	_, outer := placeOf(t, sets, "outer")
	if _, inner := placeOf(t, sets, "inner"); inner >= outer {
		t.Errorf("the sets' labels are at the heights %g and %g", outer, inner)
	}
	blocks := figure.Blocks(figure.Axes{}, 2, []float64{-0.5, 0.5, 1.5, math.NaN()}, []float64{0, 0, 1, 0}, []int{0, 1, 1, 2})
	placeOf(t, parse(t, blocks), "fold 2")
	if text := blocks.String(); !strings.Contains(text, "2 blocks in 2 folds") || !strings.Contains(text, "1 point") {
		t.Errorf("the map is %q", text)
	}
	for _, f := range []figure.Figure{
		figure.Bars(figure.Axes{}, []string{"a"}, figure.Bar{}), figure.Nested(""),
		figure.Steps(figure.Axes{}, []string{"a"}, figure.Series{}), figure.Blocks(figure.Axes{}, 0, nil, nil, nil),
	} {
		if _, err := f.SVG(); err == nil {
			t.Errorf("no error from %v", f)
		}
	}
}

func TestADotWithNoIntervalLosesNothing(t *testing.T) {
	bare, unknown := figure.Dot{Name: "one seed"}, figure.Dot{Name: "one seed"}
	bare.Value, unknown.Value, unknown.Low, unknown.High = 2, 2, math.NaN(), math.NaN()
	if got, want := figure.Dots(figure.Axes{}, unknown).String(), figure.Dots(figure.Axes{}, bare).String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
