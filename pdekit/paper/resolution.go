package paper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/solve"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Resolution is the experiment of Figure 8: an FNO is trained on K steps on one grid, and then run on others as it is.
// Its one arm is [KStepArm].
type Resolution struct {
	Setup
	// Points is the grid that it trains on, and Grids are the others.
	Points int
	Grids  []int
	// Steps is K.
	Steps int
}

// TruthGap is the measure of how far a grid's test data lies from the training grid's, on the waves that both hold.
// It is a relative error, averaged as a rollout's is.
const TruthGap = "distance from the training grid's truth"

// OwnChange is the measure of a grid's rollout error over that on the training grid, when the truth is held fixed:
// it is the training grid's, interpolated. So it leaves out the change in the truth.
const OwnChange = "change against the training grid's truth"

// The grids that the experiment takes.
const (
	fewestResolutionPoints = 16
	mostResolutionPoints   = 4096
)

// paperResolutionChanges holds the paper's change in the rollout error, in percent. Its text gives the two as a range.
var paperResolutionChanges = [2]float64{-2.9, -1.2}

// ResolutionAt returns the experiment at a scale.
func ResolutionAt(s study.Scale) Resolution {
	r := Resolution{Setup: setupAt(s, datasets.Burgers), Points: 128, Grids: study.Pick(s, []int{256}, []int{256, 512}, []int{256, 512}), Steps: 4}
	r.Families, r.Untuned = []datasets.Family{datasets.Burgers}, false
	r.Width, r.Epochs = study.Pick(s, 4, 16, 32), study.Pick(s, 1, 150, 300)
	return r
}

// String says what the scale is and how the settings differ from the paper's.
func (r Resolution) String() string {
	full := ResolutionAt(study.Paper)
	return r.label(full.Setup, cut("training points", r.Points, full.Points), cutList("grids", r.Grids, full.Grids), cut("K", r.Steps, full.Steps))
}

// checkSteps refuses a number of steps that a recipe's trajectories do not have.
func checkSteps(steps int, recipe datasets.Recipe) error {
	if steps < 1 || steps >= recipe.Snapshots {
		return fmt.Errorf("training on K steps takes 1 to %d steps, not %d", recipe.Snapshots-1, steps)
	}
	return nil
}

func checkResolution(points int) error {
	if points < fewestResolutionPoints || points > mostResolutionPoints {
		return fmt.Errorf("a grid of this experiment has %d to %d points, not %d: choose a size in that range", fewestResolutionPoints, mostResolutionPoints, points)
	}
	return nil
}

// Question returns the training on one family, with its headline coefficients and snapshots that are 0.05 apart.
func (r Resolution) Question(ctx context.Context, family datasets.Family) (study.Question, error) {
	recipe := family.HeadlineRecipe()
	if err := cmp.Or(checkResolution(r.Points), checkSteps(r.Steps, recipe)); err != nil {
		return study.Question{}, err
	}
	recipe.Grid, recipe.Dt, recipe.Step = field.Circle(r.Points), 0.05, stableStep(family, r.Points)
	data, err := datasets.Generate(ctx, family.Equation(), recipe)
	return r.question(data, 1, study.Arm{Name: KStepArm, Configs: []study.Config{{Steps: r.Steps}}}), err
}

// Resolve solves a family again on so many points, from the same initial functions as some of its trajectories.
func Resolve(ctx context.Context, family datasets.Family, t field.Trajectories, points int) (field.Trajectories, error) {
	if err := checkResolution(points); err != nil {
		return field.Trajectories{}, err
	}
	starts := t.Starts()
	for i, start := range starts {
		starts[i] = start.Resample(field.Circle(points))
	}
	solution, err := solve.Run(ctx, family.Equation(), starts, t.Times, solve.Options{Step: stableStep(family, points)})
	return solution.Trajectories, err
}

// ResolutionResult has, for each family, a condition for the training grid and then one for each other grid.
// They hold the same runs, each with its errors on that grid.
type ResolutionResult struct {
	Resolution Resolution
	Findings
}

// Run trains whatever the store lacks.
func (r Resolution) Run(ctx context.Context) (ResolutionResult, error) {
	r.Families = distinct(r.Families)
	grids, err := rising("grids", r.Grids)
	if grids = slices.DeleteFunc(grids, func(n int) bool { return n == r.Points }); err == nil && len(grids) == 0 {
		err = fmt.Errorf("the only grid to run on is the training grid: add another, such as %d", 2*r.Points)
	}
	for _, n := range grids {
		err = cmp.Or(err, checkResolution(n))
	}
	if err = cmp.Or(err, r.check(KStepArm)); err != nil {
		return ResolutionResult{}, err
	}
	var trials trials
	for _, family := range r.Families {
		q, err := r.Question(ctx, family)
		if err != nil {
			return ResolutionResult{}, err
		}
		trials.add(Condition{Family: family}, q)
	}
	findings, err := trials.answer(ctx, r.String())
	if err != nil {
		return ResolutionResult{}, err
	}
	result := ResolutionResult{r, findings}
	result.Conditions = nil
	for i, c := range findings.Conditions {
		result.Conditions = append(result.Conditions, c)
		for _, n := range grids {
			if err := result.runOn(ctx, c, trials.questions[i].Data.Test, n); err != nil {
				return ResolutionResult{}, err
			}
		}
	}
	return result, nil
}

// runOn adds the condition of another grid.
func (r *ResolutionResult) runOn(ctx context.Context, c Condition, test field.Trajectories, points int) error {
	truth, err := Resolve(ctx, c.Family, test, points)
	if err != nil {
		return err
	}
	arm, err := rescored(ctx, c.Arm(KStepArm), truth, nil)
	if err != nil {
		return err
	}
	held := field.NewTrajectories(truth.Grid, test.Times, test.Len())
	for i := range test.Len() {
		for t := range test.Times {
			copy(held.At(i, t).Values, test.At(i, t).Resample(truth.Grid).Values)
		}
	}
	own, err := rescored(ctx, arm, held, nil)
	if err != nil {
		return err
	}
	r.measure(c.Family, OwnChange, float64(points), study.Ratio(own.Rollouts(), c.Arm(KStepArm).Rollouts()).Value)
	nothing, err := diagnose.Measure(ctx, diagnose.Persistence, truth, 0)
	c.Points, c.Arms, c.References = points, []study.ArmResult{arm}, []study.Reference{{Name: study.DoingNothing, Score: nothing}}
	r.Conditions = append(r.Conditions, c)

	coarse := field.Circle(min(points, test.Grid.N))
	_, ours, _ := test.Pairs()
	_, theirs, _ := truth.Pairs()
	gap := 0.0
	for i := range ours {
		gap += field.Distance(ours[i].Truncate(coarse), theirs[i].Truncate(coarse)) / float64(len(ours))
	}
	r.measure(c.Family, TruthGap, float64(points), gap)
	return err
}

// Change returns a condition's rollout error over that of the same runs on the training grid.
func (r ResolutionResult) Change(c Condition) stats.Interval {
	return study.Ratio(c.Arm(KStepArm).Rollouts(), r.Of(c.Family)[0].Arm(KStepArm).Rollouts())
}

// percentChange turns a ratio into the change that it stands for.
func percentChange(ratio stats.Interval) stats.Interval {
	return stats.Interval{Value: 100 * (ratio.Value - 1), Low: 100 * (ratio.Low - 1), High: 100 * (ratio.High - 1)}
}

// Figure8 draws the rollout error on each grid, and its ratio to that on the training grid.
func (r ResolutionResult) Figure8() figure.Figure {
	var errors, changes []figure.Dot
	for _, c := range r.Conditions {
		name, rollouts := fmt.Sprintf("%s, %d points", c.Family, c.Points), c.Arm(KStepArm).Rollouts()
		errors = append(errors, dot(name, c.Family.Name, typical(rollouts), rollouts))
		if c.Points != r.Resolution.Points {
			changes = append(changes, dot(name, c.Family.Name, r.Change(c), nil))
		}
	}
	changes = append(changes, dot("the paper's range", "truth", stats.Interval{}, []float64{1 + paperResolutionChanges[0]/100, 1 + paperResolutionChanges[1]/100}))
	return figure.Row(
		figure.Dots(figure.Axes{Title: "Rollout error", X: "mean error over the rollout", LogX: true}, errors...),
		figure.Dots(figure.Axes{Title: "Change with the grid", X: fmt.Sprintf("error ÷ error on %d points", r.Resolution.Points), Parity: true}, changes...),
	).Captioned(barsCaption + r.Settings)
}

// Table sets our changes beside the paper's.
func (r ResolutionResult) Table() table.Table {
	t := table.Table{
		Caption: fmt.Sprintf("Test errors of models trained on %d points. The change is in the rollout error, with its 95%% paired t interval; the paper's is %.1f%% to %.1f%%. "+
			"The truth's gap is the distance between the solver's answers on that grid and on the training grid. With the truth held, every grid is scored against the training grid's, interpolated. %s",
			r.Resolution.Points, paperResolutionChanges[1], paperResolutionChanges[0], r.Settings),
		Header: []string{"family", "N", "one step", "rollout", "change, %", "truth's gap", "change with the truth held, %", "rollout of doing nothing", "diverged", "blown up"},
	}
	for _, c := range r.Conditions {
		arm, change, gap, own := c.Arm(KStepArm), "", "", ""
		at, gaps := r.Curve(c.Family, TruthGap)
		if i := slices.Index(at, float64(c.Points)); i >= 0 {
			change, gap = formatInterval("%+.2f", percentChange(r.Change(c))), study.FormatError(gaps[i])
			own = format("%+.2f", 100*(r.valueAt(c.Family, OwnChange, at[i])-1))
		}
		t.Rows = append(t.Rows, byPoints.cells(c, study.FormatError(arm.OneStep()), study.FormatError(arm.Rollout()), change, gap, own,
			study.FormatError(c.reference(study.DoingNothing).Rollout), c.divergedCell(), fmt.Sprint(blownUp(arm))))
	}
	return t
}

// Summary says how the error changes on each grid.
func (r ResolutionResult) Summary() string {
	var lines []string
	for _, c := range r.Conditions {
		arm := c.Arm(KStepArm)
		if change := r.Change(c); c.Points != r.Resolution.Points {
			lines = append(lines, fmt.Sprintf("%s on %d points: the rollout error is %s times that on %d, so it %s. With the truth held, it is %s times.", c.Family, c.Points,
				formatInterval("%.4f", change), r.Resolution.Points, side(change, "rises", "falls", "is not shown to change by 1% or more"),
				format("%.4f", r.valueAt(c.Family, OwnChange, float64(c.Points)))))
		} else if !(arm.Rollout() < c.reference(study.DoingNothing).Rollout/2) {
			lines = append(lines, fmt.Sprintf("%s: the models do not halve the error of doing nothing, which does not depend on the grid either. A flat error then shows little.", c.Family))
		}
		lines = append(lines, mishaps(fmt.Sprintf("%s on %d points", c.Family, c.Points), arm)...)
	}
	return strings.Join(append(lines, r.Resolution.caveat(ResolutionAt(study.Paper).Setup)...), "\n")
}

// Parts returns what a notebook shows.
func (r ResolutionResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure8(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r ResolutionResult) String() string { return asText(r.Parts()) }
