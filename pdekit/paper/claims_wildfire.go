package paper

import (
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/stats"
)

// wildfireTopic holds claims of the second paper, whose settings are its own folds and scaler.
func wildfireTopic(place int, title string, claims ...Claim) {
	for i := range claims {
		claims[i].Untrained = true // Quick scale cuts nothing.
	}
	addTopic(Topic{
		Place: place, Title: title, Experiment: "wildfire", Claims: claims,
		Selectors: []string{"config"}, Needs: map[string]string{"folds": "paper", "scaler": "batch"},
	})
}

// derived is a case that is worked out from a record's estimates.
func derived(name string, paper float64, ours func(Numbers) stats.Interval) func(Record) []Case {
	return func(r Record) []Case { return []Case{{Name: name, Paper: says(paper), Ours: ours(r.Numbers)}} }
}

// estimated is a case that is one of them.
func estimated(name, key string, paper float64) func(Record) []Case {
	return derived(name, paper, func(n Numbers) stats.Interval { return n.Estimate(key) })
}

// estimatedEach has a case for each name, which stands for the %s in the key, and each of the paper's figures in turn.
func estimatedEach(key string, names []string, paper ...float64) func(Record) []Case {
	var lists []func(Record) []Case
	for i, name := range names {
		lists = append(lists, estimated(name, fmt.Sprintf(key, name), paper[i]))
	}
	return allCases(lists...)
}

// quotient is a case that is one estimate over another, times a unit.
func quotient(name, above, below string, unit, paper float64) func(Record) []Case {
	return derived(name, paper, func(n Numbers) stats.Interval {
		return exactly(unit * n.Estimate(above).Value / n.Estimate(below).Value)
	})
}

// ofWholeGrid marks the cases of a claim that sums over every configuration and arm.
func ofWholeGrid(list func(Record) []Case) func(Record) []Case {
	return func(r Record) []Case {
		cases := list(r)
		for i := range cases {
			cases[i].Cut = either(r.Set["config"]+r.Set["arms"] == "", "", r.Settings)
		}
		return cases
	}
}

// tableArms are the arms in the order of the paper's tables.
var tableArms = []string{"MAJORITY", "GEO_ONLY", "WX_ONLY", "MC", "MONO_naive", "MONO_sc", "PHYS", "PHYS_sc", "MIB", "MIB_fp", "MIB_fm"}

func init() {
	var scores []Claim
	for _, protocol := range WildfireProtocols {
		var theirs []float64
		for _, arm := range tableArms {
			theirs = append(theirs, WildfireScore(protocol, arm))
		}
		scores = append(scores, Claim{
			ID: "wildfire-scores-" + protocol, Source: "Table IV", Kind: KindScore, Cases: estimatedEach("ctx/"+protocol+"/%s", tableArms, theirs...),
			Statement: fmt.Sprintf("The eleven arms' macro-F1 in the headline configuration, under the %s protocol.", protocol),
		})
	}
	byClass := func(class int) func(Record) []Case {
		theirs := [][]float64{{0, .406, .597, .700, .605, .602}, {0, .733, .646, .816, .766, .776}, {.940, .969, .964, .979, .973, .974}}
		return estimatedEach(fmt.Sprintf("ctx/iid/%%s/class %d", class), tableArms[:6], theirs[class]...)
	}
	wildfireTopic(200, "Wildfires: the scores", slices.Concat([]Claim{{
		ID: "wildfire-table", Source: "Abstract, Table II", Kind: KindCount,
		Statement: "The numbers of rows and classes, and of blocks of 1, 2, 5 and 10 degrees.",
		Cases: allCases(estimatedEach("ctx/%s", []string{"rows", "classes"}, 26681, 3),
			estimatedEach("%s/blocks", []string{"b1", "ctx", "b5", "b10"}, 1080, 429, 115, 40)),
	}}, scores, []Claim{
		{
			ID: "wildfire-scores-small-blocks", Source: "Table IV", Kind: KindScore,
			Statement: "The same under blocks of 1 degree, for which the paper's folds are not known.",
			Cases:     estimatedEach("b1/spatial/%s", tableArms, .3132, .5592, .5686, .6534, .6061, .6078, .3711, .3996, .6182, .6381, .5982),
		},
		{
			ID: "wildfire-scores-by-class", Source: "Table III", Kind: KindScore,
			Statement: "Six arms' F1 on each class, under iid.", Cases: across("class %d", []int{0, 1, 2}, byClass),
		},
		{
			ID: "wildfire-scores-by-fold", Source: "Table III", Kind: KindScore,
			Statement: "The mean and deviation of their macro-F1 over the folds.",
			Cases: across("%s", []string{"fold mean", "fold deviation"}, func(quantity string) func(Record) []Case {
				theirs := map[string][]float64{"fold mean": {.3132, .7026, .7356, .8312, .7813, .7843}, "fold deviation": {0, .0147, .0116, .0097, .0160, .0095}}
				return estimatedEach("ctx/iid/%s/"+quantity, tableArms[:6], theirs[quantity]...)
			}),
		},
		{
			ID: "wildfire-repeats", Source: "Tables II and IV", Kind: KindCount,
			Statement: "Two configurations repeat the headline, and three more do so outside the spatial protocol (the number of scores that differ).",
			Cases:     estimatedEach("%s/scores unlike ctx", []string{"b2", "glob", "b1", "b5", "b10"}, 0, 0, 0, 0, 0),
		},
		{
			ID: "wildfire-closed-gate", Source: "Tables IV and VI", Kind: KindCount,
			Statement: "With no auxiliary channel, the MIB arms are MONO_sc (the number of scores that differ).",
			Cases:     estimatedEach("%s/MIB scores unlike MONO_sc", []string{"closed", "drv"}, 0, 0),
		},
	})...)
}
