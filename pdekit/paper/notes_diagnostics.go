package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
)

// perFamily joins a phrase about each family into a list.
func perFamily(families []datasets.Family, phrase func(datasets.Family) string) string {
	var phrases []string
	for _, family := range families {
		phrases = append(phrases, phrase(family)+" for "+family.Title)
	}
	last := len(phrases) - 1
	return either(last > 0, strings.Join(phrases[:last], ", ")+" and ", "") + phrases[last]
}

func init() {
	explain(func(all Records) string {
		f := all["closure"].Findings()
		return fmt.Sprintf("Checked: the exponent of the tail between neighbouring grids, which a power law would keep steady. From the coarsest pair to the finest it climbs %s, "+
			"so these tails fall faster than any power, and the paper's exponents lie within both ranges. "+
			"Likely cause: a fitted exponent then depends on the grids and the time, which the paper does not give.",
			perFamily(fluxFamilies, func(family datasets.Family) string {
				grids, tails := f.Curve(family, TailNorm)
				last := len(grids) - 2
				return fmt.Sprintf("from %.1f to %.1f", -stats.Exponent(grids[:2], tails[:2]), -stats.Exponent(grids[last:], tails[last:]))
			}))
	}, "closure-rates")

	explain(func(all Records) string {
		f := all["residual"].Findings()
		var factors []float64
		for _, family := range datasets.Families {
			factors = append(factors, math.Exp(math.Abs(math.Log(f.Value(family, Floor32)/paperFloors[family.Name]))))
		}
		return fmt.Sprintf("Checked: the same residuals before the root is taken. Those mean squares are %s, each within a factor of %.1f of the paper's figure. "+
			"A root mean square as small as the paper's for heat is out of reach even in float64, where the time step alone leaves %.1e. "+
			"Likely cause: the paper prints mean squares under the name of their roots.",
			perFamily(datasets.Families, func(family datasets.Family) string { return fmt.Sprintf("%.1e", f.Value(family, Floor32)) }),
			slices.Max(factors), math.Sqrt(f.Value(datasets.Heat, Floor64)))
	}, "residual-floors")

	explain(func(all Records) string {
		f := all["underresolution-measures"].Findings()
		return fmt.Sprintf("Checked: the energy that 128 points miss, which is a share of %s. So Burgers' shocks are not yet resolved there. KdV is, and its residual is "+
			"about the %.1e that the time step leaves on the headline's data. Likely cause: the paper gives neither its grids nor its times, and its figure may be a mean square, as in its Appendix B.",
			perFamily(fluxFamilies, func(family datasets.Family) string {
				return fmt.Sprintf("%.0e", f.valueAt(family, TailEnergy, finestGrid))
			}),
			math.Sqrt(all["residual"].Findings().Value(datasets.KdV, FloorDealiased)))
	}, "coarse-true-residual")

	explain(func(all Records) string {
		f := all["underresolution-128"].Findings()
		return fmt.Sprintf("Checked: the physics arm's relative error beside the error that the residual enforces, which is Δt times the true data's residual, in u's units. "+
			"They are of the same order: %s. Likely cause: the paper names neither its coarsest grid nor its times, and both set how much the grid misses.",
			perFamily(fluxFamilies, func(family datasets.Family) string {
				return fmt.Sprintf("%.1e and %.1e", f.on(family, byPoints, coarsestGrid).Arm(study.PhysicsArm).OneStep(), family.HeadlineRecipe().Dt*f.valueAt(family, TrueResidual, coarsestGrid))
			}))
	}, "coarse-ratios")

	explain(func(all Records) string {
		f := all["underresolution-128"].Findings()
		c := f.on(datasets.Burgers, byPoints, finestGrid)
		return fmt.Sprintf("Checked: KdV, which 128 points resolve, and there the residual does win. On Burgers the true data still breaks the residual, by %.1e a step in u's units, "+
			"and the physics arm's relative error is of that order, %.1e, where the generic arm's is %.1e. "+
			"Likely cause: the paper names neither its finest grid nor its times, and our shocks are too sharp for 128 points.",
			datasets.Burgers.HeadlineRecipe().Dt*f.valueAt(datasets.Burgers, TrueResidual, finestGrid), c.Arm(study.PhysicsArm).OneStep(), c.Arm(study.GenericArm).OneStep())
	}, "coarse-resolved-helps")
}
