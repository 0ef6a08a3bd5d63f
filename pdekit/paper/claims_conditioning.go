package paper

import "github.com/pdekit/lab/datasets"

func init() {
	// The paper does not name this figure's target. Burgers is the first of its next experiment.
	target := datasets.Burgers
	gain := func(paper Stated) func(Findings, string) Case {
		return func(f Findings, arm string) Case {
			return Case{Paper: paper, Ours: judgedRatio(f.bySeed(target, TargetSeries, 1, arm), f.bySeed(target, TargetSeries, table2Size, arm))}
		}
	}
	overtakenBy := func(arm string) func(Record) []Case {
		return allCases(armOver(target, FiLMArm, arm, saysAbove(1), paperSizes[1:]...), armOver(target, TransformerArm, arm, saysAbove(1), paperSizes[1:]...))
	}
	loss := func(paper float64, quantity string) func(Record) []Case {
		return oneCase(func(f Findings) Case {
			return Case{Paper: says(paper), Ours: TransferFindings{f}.overSeeds(target, quantity)}
		})
	}
	addTopic(Topic{Place: 60, Title: "Conditioning on other families", Experiment: "conditioning", Selectors: transferSelectors, Claims: []Claim{
		{
			ID: "conditioning-flat", Source: "Figure 6, Section 3.5", Kind: KindRatio,
			Statement: "FiLM and attention gain next to nothing from more target trajectories (error at M = 1 ÷ error at M = 16).",
			Cases:     byArm(inContext, gain(says(1))),
		},
		{
			ID: "conditioning-scratch-improves", Source: "Figure 6", Kind: KindDirection,
			Statement: "The FNO and the U-Net from scratch do gain from them (error at M = 1 ÷ error at M = 16).",
			Cases:     byArm([]string{ScratchArm, UNetArm}, gain(saysAbove(1))),
		},
		{
			ID: "conditioning-fno-overtakes", Source: "Figure 6, Section 3.5", Kind: KindDirection,
			Statement: "From M = 2 on, the FNO from scratch beats both.",
			Cases:     overtakenBy(ScratchArm),
		},
		{
			ID: "conditioning-unet-overtakes", Source: "Figure 6, Section 3.5", Kind: KindDirection,
			Statement: "From M = 2 on, the U-Net from scratch beats both.",
			Cases:     overtakenBy(UNetArm),
		},
		{
			ID: "conditioning-attention-no-better", Source: "Section 3.5", Kind: KindNoGain,
			Statement: "The Transformer does no better than FiLM.",
			Cases:     armOver(target, FiLMArm, TransformerArm, saysAtMost(1), paperSizes...),
		},
		{
			ID: "conditioning-finetuning-no-better", Source: "Sections 3.5 and 3.6", Kind: KindNoGain,
			Statement: "Pretraining on the other families and finetuning does no better than training from scratch.",
			Cases:     armOver(target, ScratchArm, FinetunedArm, saysAtMost(1), paperSizes...),
		},
		{
			ID: "conditioning-fno-beats-unet", Source: "Section 3.5", Kind: KindDirection,
			Statement: "From scratch, the FNO beats the U-Net at nearly every M (U-Net ÷ FNO, as a geometric mean over M).",
			Cases: oneCase(func(f Findings) Case {
				return Case{Paper: saysAbove(1), Ours: judgedRatio(f.overAllSizes(target, UNetArm), f.overAllSizes(target, ScratchArm))}
			}),
		},
		{
			ID: "conditioning-first-loss", Source: "Section 3.5", Kind: KindError,
			Statement: "The Transformer's loss on the sources, as its training starts.",
			Cases:     loss(paperFirstLoss, firstLossOf(TransformerArm)),
		},
		{
			ID: "conditioning-last-loss", Source: "Section 3.5", Kind: KindError,
			Statement: "That loss as its training ends.",
			Cases:     loss(paperLastLoss, lastLossOf(TransformerArm)),
		},
	}})
	explain(func(Records) string {
		return "Our figure is the mean of the first 50 updates. Our last layer starts at zero, so a new model does nothing, and its loss is already small. A loss far above the fields' mean square, as the paper's is, points to a random last layer."
	}, "conditioning-first-loss")
}
