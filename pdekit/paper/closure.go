package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Closure is the experiment of Proposition 2 and Figure 11: the closure term τ against the tail that a grid misses.
// It trains nothing. [Bias] is its corollary.
type Closure struct {
	Scale    study.Scale
	Families []datasets.Family
	// Fine makes the fields, which are the first snapshots of its training split.
	Fine  Fine
	Grids []int
}

// The quantities that it measures on each grid.
const (
	// ClosureNorm is the root mean square over the fields of ‖τ‖, in the norm of [ClosureBound].
	ClosureNorm = "closure"
	// TailNorm is the same of ‖Qu‖ in L².
	TailNorm = "tail"
	// BoundUsed is the largest ‖τ‖ over its bound, with 1e-14 added for rounding, among the fields, for a nonlinear family.
	BoundUsed = "closure over bound"
)

// The paper's slopes of ‖τ‖ against ‖Qu‖, and its rates of decay with N of each.
var (
	closureSlopes = map[string]float64{"burgers": 0.99, "kdv": 0.98, "allencahn": 1.01}
	closureRates  = map[string]float64{"burgers": 4.3, "kdv": 3.7}
	tailRates     = map[string]float64{"burgers": 4.3, "kdv": 3.8}
)

// ClosureAt returns the experiment at a scale. Only smoke scale cuts anything.
func ClosureAt(s study.Scale) Closure {
	return Closure{s, slices.Clone(datasets.Families), FineAt(s), []int{16, 24, 32, 48, 64, 96, 128}}
}

// String says what the scale is and how the settings differ from the paper's.
func (c Closure) String() string {
	full := ClosureAt(study.Paper)
	return label(c.Scale, append(c.Fine.cuts(), cutFamilies(c.Families, full.Families), cutList("grids", c.Grids, full.Grids))...)
}

// Embedding is the least C with max|v| ≤ C·‖v‖ in H¹ on a period of 2π: C² = Σ 1/(1 + k²) = π·coth π.
var Embedding = math.Sqrt(math.Pi / math.Tanh(math.Pi))

// ClosureBound returns the Sobolev order in which Proposition 2 measures a family's τ, and its bound there with s = 1:
// C·‖Qu‖·‖u‖ in H⁻¹ for the quadratic flux, and 3C²·‖Qu‖·‖u‖² in L² for Allen–Cahn's cube.
func ClosureBound(family datasets.Family, u field.Field, coarse field.Grid) (order, bound float64) {
	tail, peak := diagnose.Tail(u, coarse).Norm(), Embedding*u.Sobolev(1)
	if family.Name == datasets.AllenCahn.Name {
		return 0, 3 * tail * peak * peak
	}
	return -1, tail * peak
}

// ClosureResult holds the measures.
type ClosureResult struct {
	Closure Closure
	Findings
}

// Run measures τ for every field on every grid.
func (c Closure) Run(ctx context.Context) (ClosureResult, error) {
	c.Families = distinct(c.Families)
	grids, err := rising("grids", c.Grids)
	if len(grids) < 2 || len(c.Families) == 0 {
		err = errors.New("a slope needs a family and at least two grids, such as 16 and 32 points")
	}
	if err = cmp.Or(err, c.Fine.check(grids)); err != nil {
		return ClosureResult{}, err
	}
	r := ClosureResult{c, Findings{Settings: c.String()}}
	for _, family := range c.Families {
		// A linear family makes no tail of its own, and without one τ would be zero for any equation.
		source := family
		if Linear(family) {
			source = datasets.Burgers
		}
		data, err := c.Fine.Generate(ctx, source)
		for i := 0; i < len(grids) && err == nil; i++ {
			err = r.measureOn(field.Circle(grids[i]), family, data.Train.Starts())
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

// roundingLevel is above what float64 leaves of τ and of the tail, for fields of size 1.
const roundingLevel = 1e-14

func (r *ClosureResult) measureOn(coarse field.Grid, family datasets.Family, fields []field.Field) error {
	var norms, tails, used []float64
	for _, u := range fields {
		tau, err := diagnose.Closure(family.Equation(), u, coarse)
		if err != nil {
			return err
		}
		order, bound := ClosureBound(family, u, coarse)
		norms, tails = append(norms, tau.Sobolev(order)), append(tails, diagnose.Tail(u, coarse).Norm())
		used = append(used, tau.Sobolev(order)/(bound+roundingLevel))
	}
	r.measure(family, ClosureNorm, float64(coarse.N), rms(norms))
	if r.measure(family, TailNorm, float64(coarse.N), rms(tails)); !Linear(family) {
		r.measure(family, BoundUsed, float64(coarse.N), slices.Max(used))
	}
	return nil
}

// resolved returns a quantity's curve on the grids where τ is above rounding.
func (r ClosureResult) resolved(family datasets.Family, quantity string) (grids, values []float64) {
	_, norms := r.Curve(family, ClosureNorm)
	at, all := r.Curve(family, quantity)
	for i := range all {
		if norms[i] > roundingLevel {
			grids, values = append(grids, at[i]), append(values, all[i])
		}
	}
	return grids, values
}

// Slope returns the exponent of ‖τ‖ against ‖Qu‖, across the grids where τ is above rounding.
func (r ClosureResult) Slope(family datasets.Family) float64 {
	_, norms := r.resolved(family, ClosureNorm)
	_, tails := r.resolved(family, TailNorm)
	return stats.Exponent(tails, norms)
}

// Rate returns σ of the decay N^−σ of a quantity, across the same grids.
func (r ClosureResult) Rate(family datasets.Family, quantity string) float64 {
	return -stats.Exponent(r.resolved(family, quantity))
}

// Figure11 draws ‖τ‖ against the tail, and both against the grid.
func (r ClosureResult) Figure11() figure.Figure {
	var byTail, byGrid []figure.Series
	for _, family := range r.Closure.Families {
		grids, norms := r.Curve(family, ClosureNorm)
		_, tails := r.Curve(family, TailNorm)
		if byTail = append(byTail, figure.Series{Name: family.Title, X: tails, Y: norms, Markers: true, NoLine: true}); !Linear(family) {
			byGrid = append(byGrid, figure.Series{Name: family.Title, X: grids, Y: norms, Markers: true}, figure.Series{ColourOf: family.Title, X: grids, Y: tails, Dashed: true})
		}
	}
	byTail = append(byTail, figure.Series{Name: "slope 1", ColourOf: "truth", X: []float64{1e-16, 1}, Y: []float64{1e-16, 1}, Dashed: true})
	panels := []figure.Figure{figure.Lines(figure.Axes{Title: "Closure against tail", X: "‖Qu‖", Y: "‖τ‖", LogX: true, LogY: true}, byTail...)}
	if byGrid != nil {
		panels = append(panels, figure.Lines(figure.Axes{Title: "Under refinement", X: byPoints.long, Y: "‖τ‖ solid, ‖Qu‖ dashed", LogX: true, LogY: true}, byGrid...))
	}
	return figure.Row(panels...).Captioned("τ is measured in L² for Allen–Cahn, and otherwise in H⁻¹. The linear equations are applied to Burgers' fields, which have a tail. " + r.Settings)
}

// Table sets our slopes and rates beside the paper's.
func (r ClosureResult) Table() table.Table {
	t := table.Table{
		Caption: "Power laws fitted across the grids where τ is above rounding. The bound holds if no more than 1 of it is used. " + r.Settings,
		Header:  []string{"family", "largest ‖τ‖", "most of the bound used", "slope", "paper's", "rate of ‖τ‖", "paper's", "rate of ‖Qu‖", "paper's"},
	}
	for _, family := range r.Closure.Families {
		_, norms := r.Curve(family, ClosureNorm)
		row := []string{family.Title, format("%.1e", slices.Max(norms))}
		if _, used := r.Curve(family, BoundUsed); used != nil {
			row = append(row, format("%.2g", slices.Max(used)), format("%.3f", r.Slope(family)), format("%.2f", reported(closureSlopes, family.Name)),
				format("%.1f", r.Rate(family, ClosureNorm)), format("%.1f", reported(closureRates, family.Name)),
				format("%.1f", r.Rate(family, TailNorm)), format("%.1f", reported(tailRates, family.Name)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Summary judges each family by the proposition.
func (r ClosureResult) Summary() string {
	var lines []string
	for _, family := range r.Closure.Families {
		_, norms := r.Curve(family, ClosureNorm)
		if _, used := r.Curve(family, BoundUsed); used != nil {
			lines = append(lines, fmt.Sprintf("%s: the bound %s, and the slope %s within 0.05 of one.", family,
				either(slices.Max(used) <= 1, "holds for every field and grid", "fails"), either(math.Abs(r.Slope(family)-1) <= 0.05, "is", "is not")))
		} else {
			lines = append(lines, fmt.Sprintf("%s: τ %s zero to rounding, on Burgers' fields.", family, either(slices.Max(norms) < roundingLevel, "is", "is not")))
		}
	}
	return strings.Join(lines, "\n")
}

func either(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

// Parts returns what a notebook shows.
func (r ClosureResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure11(), r.Table(), study.Text(r.Summary())}
}

func (r ClosureResult) String() string { return asText(r.Parts()) }
