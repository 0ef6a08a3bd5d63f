package paper_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// The paper prints each ratio beside its two errors, which checks the copy of them.
func TestAppendixEAgreesWithItsPrintedRatios(t *testing.T) {
	for i, ratios := range [][]float64{
		{5.41, 4.96, 4.65, 4.69, 4.63, 4.58}, {2.52, 1.99, 1.74, 1.52, 1.45, 1.43}, {8.90, 6.47, 4.88, 4.27, 3.73, 3.41},
		{9.48, 6.21, 4.91, 3.84, 3.44, 3.19}, {8.11, 3.75, 2.44, 2.13, 1.96, 1.89},
	} {
		for j, want := range ratios {
			if got := paper.AppendixE(datasets.Families[i], paper.Densities[j]).Ratio(); !(math.Abs(got/want-1) < 0.006) {
				t.Errorf("%s at %g: got %g, want %g", datasets.Families[i], paper.Densities[j], got, want)
			}
		}
	}
}

func TestHeadlineShowsWhateverWasRun(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for _, c := range []struct {
		change func(*paper.Headline)
		want   string
	}{
		{func(*paper.Headline) {}, "updates 39"},
		{func(h *paper.Headline) { h.Seeds, h.Densities = 1, []float64{1, 0.4, 1} }, "0 of 2 conditions"},
		{func(h *paper.Headline) { h.Arms = []string{study.GenericArm} }, "was not run"},
	} {
		h := paper.HeadlineAt(study.Smoke)
		c.change(&h)
		r, err := h.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if text := r.String() + r.Conditions[0].Label(); !strings.Contains(text, c.want) || strings.Contains(text, "NaN") || !strings.Contains(text, "neither reproduces") {
			t.Errorf("got %s", text)
		}
		if _, err := r.Figure2a().SVG(); (err == nil) != (h.Arms == nil) {
			t.Errorf("the figure gave %v", err)
		}
	}
}

func ExampleHeadlineAt() {
	h := paper.HeadlineAt(study.Paper)
	fmt.Println(h)
	h.Families, h.Seeds = []datasets.Family{datasets.KdV}, 3
	fmt.Println(h)
	// Output:
	// Scale paper, with nothing cut.
	// Scale paper: families 1 (paper 5), seeds 3 (paper 5).
}
