package paper

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/study"
)

// Transfer is what [Conditioning] and [Relevance] have in common. Each of the setup's families is a target: models
// learn from the other families, and then meet M of the target's trajectories. The setup's epochs are those on the target.
type Transfer struct {
	Setup
	// Sizes are the values of M. The trajectories of one are the first of the next.
	Sizes []int
	// Draws is the number of sets of target trajectories. Every seed and arm meets each.
	Draws int
	// Steps is K.
	Steps int
	// SourceTrajectories is their number in each source family, and SourceEpochs the passes over them.
	SourceTrajectories, SourceEpochs int
	// Test is the number of the target's test trajectories.
	Test int
}

// ScratchArm is the FNO that has seen only the target. It is trained whichever arms are asked for.
const ScratchArm = "scratch"

// The series of a transfer experiment's conditions. The family of each is the target.
const (
	// SourceSeries has the runs on the sources, with their errors on the sources' test data.
	SourceSeries = "source"
	// TargetSeries has a condition for each M and draw.
	TargetSeries = "target"
)

const (
	mostDraws = 100
	// mostTrajectories bounds M, the test trajectories and those of each source.
	mostTrajectories = 4096
	// unjudged is the number of trajectories in a split on which nothing is chosen or concluded.
	unjudged = 2
)

func transferAt(s study.Scale) Transfer {
	all := slices.Clone(paperSizes)
	t := Transfer{
		Setup: setupAt(s, datasets.Burgers), Sizes: study.Pick(s, all[:2], all, all), Draws: study.Pick(s, 1, 1, 3), Steps: 5,
		SourceTrajectories: study.Pick(s, 2, 16, 32), SourceEpochs: study.Pick(s, 1, 150, 150), Test: study.Pick(s, 2, 32, 32),
	}
	t.Families, t.Untuned = []datasets.Family{datasets.Burgers}, false
	return t
}

func (t Transfer) cuts(full Transfer) []string {
	return []string{
		cutList("M", t.Sizes, full.Sizes), cut("draws", t.Draws, full.Draws), cut("K", t.Steps, full.Steps),
		cut("source trajectories", t.SourceTrajectories, full.SourceTrajectories), cut("source epochs", t.SourceEpochs, full.SourceEpochs), cut("test trajectories", t.Test, full.Test),
	}
}

// caveat is [Setup.caveat], which also minds the sources and the draws.
func (t Transfer) caveat(full Transfer) []string {
	lines := t.Setup.caveat(full.Setup)
	if lines == nil && (t.SourceTrajectories != full.SourceTrajectories || t.SourceEpochs != full.SourceEpochs || t.Steps != full.Steps || t.Draws < full.Draws || t.Test < full.Test) {
		lines = []string{"The pretraining, K, draws or test data are not the paper's, so this neither reproduces nor contradicts it."}
	}
	return lines
}

// checked returns the experiment with its sizes in order, or why it cannot run.
func (t Transfer) checked(arms []string) (Transfer, error) {
	var err error
	t.Sizes, err = rising("numbers of target trajectories", t.Sizes)
	if err = cmp.Or(t.check(arms...), err, checkSteps(t.Steps, datasets.Headline)); err != nil {
		return t, err
	}
	if t.Draws < 1 || t.Draws > mostDraws {
		return t, fmt.Errorf("the experiment takes 1 to %d draws of the target's trajectories, not %d", mostDraws, t.Draws)
	}
	if most := max(slices.Max(t.Sizes), t.SourceTrajectories, t.Test); most > mostTrajectories {
		return t, fmt.Errorf("the experiment takes at most %d trajectories of a family in a split, not %d", mostTrajectories, most)
	}
	if min(t.SourceTrajectories, t.SourceEpochs, t.Test) < 1 {
		return t, fmt.Errorf("there are %d source trajectories, %d source epochs and %d test trajectories: give at least 1 of each", t.SourceTrajectories, t.SourceEpochs, t.Test)
	}
	return t, nil
}

// Sources returns the paper's families other than the target.
func Sources(target datasets.Family) []datasets.Family {
	return slices.DeleteFunc(slices.Clone(datasets.Families), func(f datasets.Family) bool { return f.Name == target.Name })
}

// seedNamed returns a seed for data that no recipe of the paper has, and that differs with the name.
func seedNamed(format string, args ...any) uint64 {
	return 1<<32 | uint64(crc32.ChecksumIEEE(fmt.Appendf(nil, format, args...)))
}

// SourceData returns the target's [Sources] in the transfer regime, each a task. The families' recipes share their
// seeds, so each source takes others: it then has none of the target's initial fields.
func (t Transfer) SourceData(ctx context.Context, target datasets.Family) (datasets.Splits, error) {
	var sets []datasets.Splits
	for _, family := range Sources(target) {
		recipe := family.TransferRecipe()
		recipe.Train, recipe.Validation, recipe.Test = t.SourceTrajectories, unjudged, unjudged
		for split := range recipe.Seeds {
			recipe.Seeds[split] = seedNamed("source %s %d", family.Name, split)
		}
		data, err := generate(ctx, family, recipe)
		if err != nil {
			return datasets.Splits{}, err
		}
		sets = append(sets, data)
	}
	return datasets.JoinTasks(sets...)
}

// TargetData returns a draw of so many training trajectories, in the transfer regime. Draws count from 0, and share their test split.
func (t Transfer) TargetData(ctx context.Context, target datasets.Family, draw, size int) (datasets.Splits, error) {
	recipe := target.TransferRecipe()
	recipe.Train, recipe.Validation, recipe.Test, recipe.Seeds[0] = size, unjudged, t.Test, seedNamed("target %d", draw)
	return generate(ctx, target, recipe)
}

func generate(ctx context.Context, family datasets.Family, recipe datasets.Recipe) (datasets.Splits, error) {
	data, err := datasets.Generate(progress.With(ctx, nil), family.Form, recipe)
	data.Name = family.Name
	return data, err
}

// OnSource returns the training of the arms on a source, with so many steps in a sample.
func (t Transfer) OnSource(data datasets.Splits, steps int, arms ...study.Arm) study.Question {
	q := study.Question{Data: data, Model: t.Model(), Arms: arms, Protocol: t.Protocol(1)}
	q.Training.Epochs, q.Training.Steps = t.SourceEpochs, steps
	return q
}

// OnTarget returns the training on a draw of the target: from scratch, and by each of the other arms.
func (t Transfer) OnTarget(data datasets.Splits, others ...study.Arm) study.Question {
	q := study.Question{Data: data, Model: t.Model(), Arms: append([]study.Arm{study.ModelArm(ScratchArm, t.Model())}, others...), Protocol: t.Protocol(1)}
	q.Training.Steps = t.Steps
	return q
}

// asks says whether the setup asks for an arm.
func (t Transfer) asks(arm string) bool { return len(t.Arms) == 0 || slices.Contains(t.Arms, arm) }

// finetuning returns an arm for each of the named ones that has runs on a target's sources. It starts from those.
func finetuning(sources Findings, target datasets.Family, names ...string) ([]study.Arm, error) {
	var arms []study.Arm
	for _, c := range sources.Of(target) {
		for _, arm := range c.Arms {
			if !slices.Contains(names, arm.Name) {
				continue
			}
			body, err := arm.Pretrained()
			if err != nil {
				return nil, fmt.Errorf("%s, the %s arm: %w", target, arm.Name, err)
			}
			arms = append(arms, study.ModelArm(arm.Name, body))
		}
	}
	return arms, nil
}

// addTarget adds a series' conditions for one target, one for each draw and size.
func (t Transfer) addTarget(ctx context.Context, to *trials, target datasets.Family, series string, others []study.Arm) error {
	for draw := range t.Draws {
		all, err := t.TargetData(ctx, target, draw, slices.Max(t.Sizes))
		if err != nil {
			return err
		}
		for _, size := range t.Sizes {
			data := all
			data.Train = all.Train.Select(0, size)
			to.add(Condition{Family: target, Series: series, Draw: draw}, t.OnTarget(data, others...))
		}
	}
	return nil
}

// answerAfter trains on the targets as one sweep, and returns the sources' findings followed by theirs.
func (t Transfer) answerAfter(ctx context.Context, sources Findings, targets trials) (TransferFindings, error) {
	later, err := targets.answer(ctx, sources.Settings)
	if err != nil {
		return TransferFindings{}, err
	}
	f := TransferFindings{sources}
	f.Conditions, f.Count = slices.Concat(f.Conditions, later.Conditions), f.Plus(later.Count)
	for _, target := range t.Families {
		i := slices.IndexFunc(later.Conditions, func(c Condition) bool { return c.Family.Name == target.Name })
		f.measure(target, rolloutOfNothing, 0, later.Conditions[i].reference(study.DoingNothing).Rollout)
		audit, err := diagnose.Audit(ctx, target.Form, targets.questions[i].Data.Test)
		if err != nil {
			return TransferFindings{}, fmt.Errorf("auditing %s: %w", target, err)
		}
		if audit.Verdict == diagnose.UnderResolved {
			f.measure(target, foundUnderResolved, 0, 1)
		}
	}
	return f, nil
}
