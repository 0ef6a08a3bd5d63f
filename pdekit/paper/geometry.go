package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Geometry is the experiment of Figures 9 and 10: an FNO and a CNN read a mask of obstacles beside the field, train on
// K steps, and are tested on layouts that they have not seen.
type Geometry struct {
	Scale                study.Scale
	Seeds, Width, Epochs int
	// Points is the grid's number along each side, and Modes the FNO's.
	Points, Modes int
	// Trajectories is the number that are trained on, and Obstacles the number in each layout.
	Trajectories, Obstacles int
	// Steps is K.
	Steps, Batch int
}

// The names of its arms.
const (
	OperatorArm = "FNO2d"
	LocalArm    = "CNN2d"
)

var (
	geometryArms   = []string{OperatorArm, LocalArm}
	geometryFamily = datasets.Family{Name: "obstacles", Title: "Obstacles", Form: datasets.Drift}
)

// The grids that the experiment takes. The paper's solver step is unstable on one much finer.
const fewestGeometryPoints, mostGeometryPoints = 12, 128

// GeometryAt returns the experiment at a scale. The FNO keeps the same share of the grid's waves at each.
func GeometryAt(s study.Scale) Geometry {
	return Geometry{
		Scale: s, Seeds: study.Pick(s, 2, 3, 5), Width: study.Pick(s, 4, 8, 32), Epochs: study.Pick(s, 1, 15, 200),
		Points: study.Pick(s, 16, 32, 64), Modes: study.Pick(s, 3, 6, 12), Trajectories: study.Pick(s, 4, 64, 64),
		Obstacles: 3, Steps: 4, Batch: study.Pick(s, 8, 8, 64),
	}
}

func (g Geometry) setup() Setup {
	return Setup{Scale: g.Scale, Families: []datasets.Family{geometryFamily}, Seeds: g.Seeds, Width: g.Width, Epochs: g.Epochs}
}

// String says what the scale is and how the settings differ from the paper's.
func (g Geometry) String() string {
	full := GeometryAt(study.Paper)
	return g.setup().label(full.setup(), cut("points a side", g.Points, full.Points), cut("modes", g.Modes, full.Modes),
		cut("training layouts", g.Trajectories, full.Trajectories), cut("obstacles", g.Obstacles, full.Obstacles),
		cut("K", g.Steps, full.Steps), cut("batch", g.Batch, full.Batch))
}

// Recipe returns how the experiment's data is made. Validation and test each have half as many layouts as training.
func (g Geometry) Recipe() datasets.ObstacleRecipe {
	r := datasets.GeometryRecipe(g.Points)
	r.Train, r.Validation, r.Test, r.Obstacles.Count = g.Trajectories, (g.Trajectories+1)/2, (g.Trajectories+1)/2, g.Obstacles
	return r
}

// Question returns the comparison of the two models.
func (g Geometry) Question(ctx context.Context) (study.Question, error) {
	if g.Points < fewestGeometryPoints || g.Points > mostGeometryPoints {
		return study.Question{}, fmt.Errorf("this experiment's grid has %d to %d points a side, not %d: choose a size in that range", fewestGeometryPoints, mostGeometryPoints, g.Points)
	}
	if min(g.Modes, g.Trajectories, g.Obstacles, g.Batch) < 1 {
		return study.Question{}, fmt.Errorf("there are %d modes, %d trajectories, %d obstacles and a batch of %d: give at least 1 of each", g.Modes, g.Trajectories, g.Obstacles, g.Batch)
	}
	if err := cmp.Or(g.setup().check(), checkSteps(g.Steps, g.Recipe().Recipe)); err != nil {
		return study.Question{}, err
	}
	const depth = 4
	data, err := datasets.GenerateObstacles(ctx, datasets.Drift, g.Recipe())
	q := g.setup().question(data, 1,
		study.ModelArm(OperatorArm, surrogate.FNO{Width: g.Width, Modes: g.Modes, Depth: depth}),
		study.ModelArm(LocalArm, surrogate.CNN{Width: g.Width, Depth: depth}))
	q.Training.Steps, q.Training.Batch = g.Steps, g.Batch
	return q, err
}

// GeometryResult has one condition. Its measures are each run's error after each step, and in each of the [Regions].
type GeometryResult struct {
	Geometry Geometry
	Findings
	// Truth is the first test trajectory, and Predicted has each arm's rollout of it with the first seed, unless that diverged.
	Truth     field.Trajectories
	Predicted map[string]field.Trajectories
}

// Run trains whatever the store lacks.
func (g Geometry) Run(ctx context.Context) (GeometryResult, error) {
	q, err := g.Question(ctx)
	if err != nil {
		return GeometryResult{}, err
	}
	var trials trials
	trials.add(Condition{Family: geometryFamily}, q)
	findings, err := trials.answer(ctx, g.String())
	if err != nil {
		return GeometryResult{}, err
	}
	r := GeometryResult{g, findings, q.Data.Test.Select(0, 1), map[string]field.Trajectories{}}
	for _, arm := range findings.Conditions[0].Arms {
		if err := r.examine(ctx, arm, q.Data.Test); err != nil {
			return GeometryResult{}, err
		}
	}
	return r, nil
}

// examine adds an arm's measures, and its rollout of the first trajectory. A run that diverged has infinite errors.
func (r *GeometryResult) examine(ctx context.Context, arm study.ArmResult, test field.Trajectories) error {
	byRegion := make([][]float64, len(arm.Runs))
	err := sweep.Each(ctx, len(arm.Runs), func(ctx context.Context, i int) error {
		trained, err := arm.Runs[i].Model()
		if err != nil || trained.Diverged {
			return err
		}
		predicted, err := diagnose.Rollout(ctx, trained.Step, test)
		if err != nil {
			return err
		}
		if byRegion[i] = RegionErrors(predicted, test); i == 0 {
			r.Predicted[arm.Name] = predicted.Select(0, 1)
		}
		return nil
	})
	orInfinite := func(values []float64, i int) float64 {
		if i >= len(values) {
			return math.Inf(1)
		}
		return values[i]
	}
	for i, run := range arm.Runs {
		for step := range len(test.Times) - 1 {
			r.measure(geometryFamily, horizonMeasure(arm.Name, run.Seed), float64(step+1), orInfinite(run.ByStep, step))
		}
		for k, region := range Regions {
			r.measure(geometryFamily, regionMeasure(arm.Name, region), float64(run.Seed), orInfinite(byRegion[i], k))
		}
	}
	return err
}

func horizonMeasure(arm string, seed uint64) string {
	return fmt.Sprintf("%s error by step, seed %d", arm, seed)
}

func regionMeasure(arm, region string) string {
	return fmt.Sprintf("%s error %s, by seed", arm, region)
}

// geometryRuns returns the one condition, which has no arms in an empty record.
func (f Findings) geometryRuns() Condition { return f.first(func(Condition) bool { return true }) }

// byHorizon returns an arm's errors as [step][seed].
func (f Findings) byHorizon(arm string) (errors [][]float64) {
	for _, run := range f.geometryRuns().Arm(arm).Runs {
		_, values := f.Curve(geometryFamily, horizonMeasure(arm, run.Seed))
		for step, value := range values {
			if step == len(errors) {
				errors = append(errors, nil)
			}
			errors[step] = append(errors[step], value)
		}
	}
	return errors
}

// firstAndLast returns each seed's error after the first step of a rollout, and after the last.
func (f Findings) firstAndLast(arm string) (first, last []float64) {
	if errors := f.byHorizon(arm); errors != nil {
		return errors[0], errors[len(errors)-1]
	}
	return nil, nil
}

// localWins counts the seeds in which the CNN has the lower rollout error.
func (c Condition) localWins() (n int) {
	operator := c.Arm(OperatorArm).Rollouts()
	for i, local := range c.Arm(LocalArm).Rollouts() {
		if i < len(operator) && local < operator[i] {
			n++
		}
	}
	return n
}
