package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
	"github.com/pdekit/lab/pdekit/table"
)

// Rival checks that FiLM and attention can read a support set at all, without which their failure in Figure 6 would say
// nothing. Its tasks are advection–diffusion at several speeds. A speed only shifts a state, so no state tells its task,
// and the support set is the one clue. Each trained model is scored on test trajectories twice: given the training
// trajectories of their own task, and given those of the next. An FNO, which has no support set, stands beside them.
//
// The paper has no such check.
type Rival struct {
	Scale study.Scale
	// Speeds has one for each task. The task after the last is the first.
	Speeds                []float64
	Seeds, Width, Updates int
}

// rivalBlind names the arm that has no support set.
const rivalBlind = "fno"

// RivalAt returns the experiment at a scale.
func RivalAt(s study.Scale) Rival {
	return Rival{
		Scale: s, Speeds: []float64{-1, -0.5, 0.5, 1},
		Seeds: study.Pick(s, 2, 3, 5), Width: study.Pick(s, 4, 8, 32), Updates: study.Pick(s, 20, 2000, 5000),
	}
}

// String says what the scale is and how the settings differ from those of paper scale.
func (r Rival) String() string {
	full := RivalAt(study.Paper)
	return label(r.Scale, cut("speeds", fmt.Sprint(r.Speeds), fmt.Sprint(full.Speeds)),
		cut("seeds", r.Seeds, full.Seeds), cut("width", r.Width, full.Width), cut("updates", r.Updates, full.Updates))
}

// Question returns the comparison of the three models on all the tasks at once. Each task has the same initial fields:
// 32 to train on, 8 to validate and 16 to test, with 9 snapshots that are 0.05 apart.
func (r Rival) Question(ctx context.Context) (study.Question, error) {
	if distinct := slices.Compact(slices.Sorted(slices.Values(r.Speeds))); len(distinct) < max(2, len(r.Speeds)) || r.Width < 1 || r.Updates < 1 {
		return study.Question{}, fmt.Errorf("the experiment has the speeds %v, width %d and %d updates: give two or more speeds that all differ, and the others above 0", r.Speeds, r.Width, r.Updates)
	}
	recipe := datasets.AdvDiff.HeadlineRecipe()
	recipe.Train, recipe.Validation, recipe.Test, recipe.Snapshots, recipe.Dt = 32, 8, 16, 9, 0.05
	tasks := make([]datasets.Splits, len(r.Speeds))
	for i, speed := range r.Speeds {
		var err error
		if tasks[i], err = datasets.Generate(ctx, datasets.AdvDiff.Equation().With("c", speed), recipe); err != nil {
			return study.Question{}, err
		}
	}
	data, err := datasets.JoinTasks(tasks...)
	return study.Question{
		Data: data, Scale: r.Scale, Seeds: r.Seeds, Training: fit.Settings{Updates: r.Updates, Density: 1}, DataUnits: true,
		Arms: []study.Arm{
			study.ModelArm(rivalBlind, surrogate.FNO{Width: r.Width}),
			study.ModelArm(FiLMArm, surrogate.FiLM{Width: r.Width}),
			study.ModelArm(TransformerArm, surrogate.Transformer{Width: r.Width}),
		},
	}, err
}

// RivalResult has one condition, whose arms are "fno", [FiLMArm] and [TransformerArm], each scored with the right
// support set. The errors with the wrong one are measures, at each seed.
type RivalResult struct {
	Rival Rival
	Findings
}

// Run trains whatever the store lacks.
func (r Rival) Run(ctx context.Context) (RivalResult, error) {
	q, err := r.Question(ctx)
	if err != nil {
		return RivalResult{}, err
	}
	var trials trials
	trials.add(Condition{Family: datasets.AdvDiff, Width: r.Width}, q)
	findings, err := trials.answer(ctx, r.String())
	if err != nil {
		return RivalResult{}, err
	}
	wrong := q.Data.Train
	wrong.Tasks = slices.Clone(wrong.Tasks)
	for i, task := range wrong.Tasks {
		wrong.Tasks[i] = (task + len(r.Speeds) - 1) % len(r.Speeds)
	}
	for _, name := range inContext {
		runs, errors := findings.Conditions[0].Arm(name).Runs, make([]float64, r.Seeds)
		err := sweep.Each(ctx, len(runs), func(ctx context.Context, i int) (err error) {
			errors[i], err = errorGiven(ctx, runs[i], wrong, q.Data.Test)
			return err
		})
		if err != nil {
			return RivalResult{}, err
		}
		for i, run := range runs {
			findings.measure(datasets.AdvDiff, shuffledQuantity(name), float64(run.Seed), errors[i])
		}
	}
	return RivalResult{r, findings}, nil
}

// errorGiven returns a run's one-step error with another support set, which is +Inf if the run diverged.
func errorGiven(ctx context.Context, run study.Run, support, test field.Trajectories) (float64, error) {
	if run.Diverged > 0 {
		return math.Inf(1), nil
	}
	trained, err := run.Model()
	if err != nil {
		return 0, err
	}
	predictor, err := trained.Predictor().Given(support)
	if err != nil {
		return 0, err
	}
	return diagnose.OneStep(ctx, predictor.Step, test, 0)
}

func shuffledQuantity(arm string) string { return arm + " one-step error, shuffled support" }

// Shuffled returns each seed's one-step error of [FiLMArm] or [TransformerArm], given the next task's support set.
func (r RivalResult) Shuffled(arm string) []float64 {
	_, errors := r.Curve(datasets.AdvDiff, shuffledQuantity(arm))
	return errors
}

// Gain is an arm's error with the shuffled support set over that with the right one.
func (r RivalResult) Gain(arm string) stats.Interval {
	return study.Ratio(r.Shuffled(arm), r.Conditions[0].Arm(arm).Errors())
}

// Figure draws each model's error with the right support set, the wrong one and none.
func (r RivalResult) Figure() figure.Figure {
	dot := func(arm, support string, errors []float64) figure.Dot {
		return figure.Dot{Name: arm + ", " + support + " support", ColourOf: arm, Interval: typical(errors), Samples: errors}
	}
	var dots []figure.Dot
	for _, arm := range inContext {
		dots = append(dots, dot(arm, "right", r.Conditions[0].Arm(arm).Errors()), dot(arm, "shuffled", r.Shuffled(arm)))
	}
	blind := dot(rivalBlind, "no", r.Conditions[0].Arm(rivalBlind).Errors())
	blind.ColourOf = ScratchArm
	dots = append(dots, blind)
	return figure.Dots(figure.Axes{Title: "When only the support set tells the speed", X: "one-step test error", LogX: true}, dots...).Captioned(barsCaption + r.Settings)
}

// Table lists the errors and their ratios.
func (r RivalResult) Table() table.Table {
	c := r.Conditions[0]
	t := table.Table{
		Caption: fmt.Sprintf("One-step test errors on advection–diffusion at the speeds %v. A ratio is the geometric mean over seeds, with its 95%% paired t interval. %s", r.Rival.Speeds, r.Settings),
		Header:  []string{"model", "right support", "shuffled support", "shuffled ÷ right", "FNO, no support", "FNO ÷ right"},
	}
	for _, arm := range inContext {
		t.Rows = append(t.Rows, []string{
			arm, study.FormatError(c.Arm(arm).OneStep()), study.FormatError(stat.Mean(r.Shuffled(arm), nil)), formatRatio(r.Gain(arm)),
			study.FormatError(c.Arm(rivalBlind).OneStep()), formatRatio(c.RatioTo(rivalBlind, arm)),
		})
	}
	return t
}

// Summary says whether each model reads its support set.
func (r RivalResult) Summary() string {
	var lines []string
	for _, arm := range inContext {
		lines = append(lines, fmt.Sprintf("With the right support set in place of a shuffled one, %s %s.", arm,
			side(r.Gain(arm), "does better, so it reads its support set", "does worse", "is not shown to do better")))
	}
	return strings.Join(lines, "\n")
}

// Parts returns what a notebook shows.
func (r RivalResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r RivalResult) String() string { return asText(r.Parts()) }
