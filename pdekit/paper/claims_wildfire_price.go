package paper

func init() {
	ladder := func(difference string, paper ...float64) func(Record) []Case {
		return estimatedEach("ctx/%s/"+difference, WildfireProtocols, paper...)
	}
	wildfireTopic(210, "Wildfires: the price and its bound",
		Claim{
			ID: "price-gaps", Source: "Abstract, Figure 2", Kind: KindScore, Cases: ladder("MC-GEO_ONLY", .1288, .1165, .0427),
			Statement: "The ablation gap with the coordinates free, MC − GEO_ONLY.",
		},
		Claim{
			ID: "price-gaps-unshielded", Source: "Table IV", Kind: KindScore, Cases: ladder("WX_ONLY-MAJORITY", .4226, .4344, .1898),
			Statement: "The gap without them, WX_ONLY − MAJORITY.",
		},
		Claim{
			ID: "price-shielded", Source: "Figures 1 and 2, Table III", Kind: KindScore,
			Statement: "The price of the screened signs, MC − MONO_sc, and that of the textbook's under iid.",
			Cases:     allCases(ladder("MC-MONO_sc", .0473, .0555, .0179), estimated("textbook, iid", "ctx/iid/MC-MONO_naive", .0501)),
		},
		Claim{
			ID: "price-unshielded", Source: "Abstract", Kind: KindScore, Cases: estimated("", "ctx/iid/WX_ONLY-PHYS_sc", .3470),
			Statement: "The same prior's price without the coordinates, WX_ONLY − PHYS_sc under iid.",
		},
		Claim{
			ID: "price-shield-ratio", Source: "Abstract, Figure 3", Kind: KindRatio, Cases: quotient("", "ctx/iid/WX_ONLY-PHYS_sc", "ctx/iid/MC-MONO_sc", 1, 7.3),
			Statement: "That price ÷ the price with the coordinates.",
		},
		Claim{
			ID: "price-share-of-gap", Source: "Table III", Kind: KindRatio,
			Statement: "The price as a share of the gap, under iid.",
			Cases: allCases(quotient("MONO_naive", "ctx/iid/MC-MONO_naive", "ctx/iid/MC-GEO_ONLY", 1, .389),
				quotient("MONO_sc", "ctx/iid/MC-MONO_sc", "ctx/iid/MC-GEO_ONLY", 1, .367)),
		},
		Claim{
			ID: "price-dominance", Source: "Table III", Kind: KindScore, Cases: estimatedEach("ctx/iid/%s-GEO_ONLY", tableArms[4:6], .0787, .0815),
			Statement: "By how much the constrained arms beat their ablation, under iid.",
		},
		Claim{
			ID: "price-sign-test", Source: "Abstract, Figures 2 and 3", Kind: KindCount, Cases: ofWholeGrid(ladder("arms beaten by their ablation", 0, 0, 0)),
			Statement: "In the headline configuration no constrained arm is beaten by its own ablation (the number that are).",
		},
		Claim{
			ID: "price-shield-share", Source: "Abstract", Kind: KindPercentage, Cases: quotient("", "ctx/spatial/GEO_ONLY", "ctx/spatial/MC", 100, 92.9),
			Statement: "The share of the full model's macro-F1 that the coordinates alone reach, under spatial blocks.",
		},
		Claim{
			ID: "price-place-beats-weather", Source: "Figure 2", Kind: KindDirection,
			Statement: "There the coordinates alone beat the weather alone (GEO_ONLY − WX_ONLY).",
			Cases: func(r Record) []Case {
				return []Case{{Paper: saysAbove(0), Ours: r.Estimate("ctx/spatial/GEO_ONLY-WX_ONLY")}}
			},
		},
		Claim{
			ID: "price-place-margin", Source: "Figure 2", Kind: KindScore,
			Statement: "The size of that margin.",
			Cases: func(r Record) []Case {
				return []Case{{Paper: saysWithin(.0572, .0252, .0814), Ours: r.Estimate("ctx/spatial/GEO_ONLY-WX_ONLY")}}
			},
		},
		Claim{
			ID: "price-block-sweep", Source: "Abstract, Table IV", Kind: KindScore,
			Statement: "The gap under blocks of 1 and of 10 degrees, and the unshielded gap under the first.",
			Cases:     allCases(estimatedEach("%s/spatial/MC-GEO_ONLY", []string{"b1", "b10"}, .0942, .0050), estimated("b1, unshielded", "b1/spatial/WX_ONLY-MAJORITY", .2554)),
		},
	)
	auxiliary := func(cell string, spread, bound float64) func(Record) []Case {
		return allCases(estimated(cell+", spread", cell+"/MIB spread", spread), estimated(cell+", bound", cell+"/MIB-MONO_sc", bound))
	}
	wildfireTopic(220, "Wildfires: the floor",
		Claim{
			ID: "floor-size", Source: "Abstract, Table VII", Kind: KindScore, Cases: ofWholeGrid(estimated("", "ledger/floor", WildfireFloor)),
			Statement: "The floor: the largest inversion among the nested pairs of all configurations.",
		},
		Claim{
			ID: "floor-comparisons", Source: "Table VII", Kind: KindCount, Cases: ofWholeGrid(estimatedEach("ledger/%s", []string{"comparisons", "inverted"}, 318, 18)),
			Statement: "The number of those pairs, and of the inverted ones.",
		},
		Claim{
			ID: "floor-inversions", Source: "Tables IV and VII", Kind: KindScore,
			Statement: "Three inversions in the headline configuration.",
			Cases: allCases(estimatedEach("ctx/iid/%s", []string{"MONO_sc-MIB_fm", "MIB_fp-MIB"}, .0034, .0080),
				estimated("MONO_sc-MIB_fm, spatial", "ctx/spatial/MONO_sc-MIB_fm", WildfireFloor)),
		},
		Claim{
			ID: "floor-headline-cells", Source: "Abstract, Table III", Kind: KindCount, Cases: ofWholeGrid(estimated("", "ledger/headline prices under the floor", 4)),
			Statement: "The number of the headline's prices that are smaller than the floor.",
		},
		Claim{
			ID: "floor-unidentifiable", Source: "Abstract", Kind: KindCount, Cases: ofWholeGrid(estimated("", "ledger/configurations with a gap under the floor", 2)),
			Statement: "The number of configurations with a gap that is smaller than the floor.",
		},
		Claim{
			ID: "floor-auxiliary-spread", Source: "Table VI", Kind: KindScore,
			Statement: "The spread of the three MIB arms, and its bound MIB − MONO_sc.",
			Cases: allCases(auxiliary("ctx/iid", .0160, .0045), auxiliary("ctx/point", .0280, .0315),
				auxiliary("ctx/spatial", .0529, .0275), auxiliary("b1/spatial", .0399, .0104)),
		},
	)
}
