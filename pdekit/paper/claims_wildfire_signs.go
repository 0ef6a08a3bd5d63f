package paper

import (
	"strings"

	"github.com/pdekit/lab/pdekit/stats"
)

func init() {
	tableV := func(quantity string, paper ...float64) func(Record) []Case {
		return estimatedEach("%s/"+quantity, []string{"ctx/temp", "ctx/rh", "ctx/wind", "ctx/precip", "b1/temp", "b1/rh"}, paper...)
	}
	rate := func(key string, paper float64) func(Record) []Case {
		return derived(strings.ReplaceAll(key, "/", ", "), paper, func(n Numbers) stats.Interval { return exactly(100 * n.Estimate("ctx/"+key).Value) })
	}
	wildfireTopic(230, "Wildfires: signs and violations",
		Claim{
			ID: "signs-agree", Source: "Table V, Figure 4", Kind: KindCount, Cases: tableV("agree", 15, 15, 14, 9, 15, 15),
			Statement: "In how many of 15 folds a driver's screened sign is the textbook's.",
		},
		Claim{
			ID: "signs-identified", Source: "Table V, Figure 4", Kind: KindCount, Cases: tableV("identified", 5, 6, 0, 2, 9, 8),
			Statement: "In how many the interval of its effect excludes zero.",
		},
		Claim{
			ID: "signs-effects", Source: "Table V", Kind: KindSize, Cases: tableV("effect", .00126, -.00129, .00146, -.00028, .00129, -.00130),
			Statement: "Its mean effect on the expected class.",
		},
		Claim{
			ID: "violations-free", Source: "Abstract, Table III, Figure 5", Kind: KindPercentage,
			Statement: "How often an unconstrained model moves against the textbook's signs, or the screened ones.",
			Cases: allCases(rate("iid/WX_ONLY/textbook", 48.49), rate("iid/WX_ONLY/screened", 49.53), rate("iid/MC/textbook", 47.95), rate("iid/MC/screened", 49.57),
				rate("spatial/MC/textbook", 48.25), rate("spatial/MC/screened", 49.68), rate("spatial/MC/textbook/precip", 46.3), rate("spatial/MC/screened/precip", 52.7)),
		},
		Claim{
			ID: "violations-active", Source: "Figure 5", Kind: KindCount, Cases: estimated("", "ctx/spatial/MC/active", 45071),
			Statement: "The number of pairs of a row and a driver on which MC moves at all, under spatial blocks.",
		},
		Claim{
			ID: "violations-crossed", Source: "Table III", Kind: KindPercentage,
			Statement: "How often a constrained model moves against the other set of signs.",
			Cases:     allCases(rate("iid/MONO_naive/screened", 15.72), rate("iid/MONO_sc/textbook", 20.68)),
		},
		Claim{
			ID: "violations-own", Source: "Figure 6", Kind: KindZero,
			Statement: "No constrained arm moves against its own signs. For the MIB arms this rests on the paper's batch scaler, which hides their violations.",
			Cases: across("%s", WildfireProtocols, func(protocol string) func(Record) []Case {
				return estimatedEach("ctx/"+protocol+"/%s/own", tableArms[4:], 0, 0, 0, 0, 0, 0, 0)
			}),
		},
	)
}
