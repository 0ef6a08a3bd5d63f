package study

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Result is the answer to a [Question]. All its errors are on the test split.
type Result struct {
	// Data is the name of the data.
	Data string
	Protocol
	// Audit is what the audit found on the training split. It is nil with no physics arm, or with DataUnits.
	Audit      *diagnose.Findings
	Arms       []ArmResult
	References []Reference
	// SolverFailure is why the solver is not among the references, if there is a physics arm and it is not.
	SolverFailure error
	// Forecast says that the test split is the future of the one trajectory that was trained on.
	Forecast bool
	Notes    []string
	sweep.Count
}

// ArmResult is one arm's chosen run for each seed.
type ArmResult struct {
	Name string
	// Configs are those that were tried.
	Configs []Config
	Runs    []Run
	// Residual is the kind that an arm with an equation trained on.
	Residual ResidualKind
	// Prior is the gauge of an arm from [Prior], and nil for any other.
	Prior *fit.Gauge
	// ownModel says that the arm brought its model.
	ownModel bool
}

// Run is the run that validation data chose. Its errors are +Inf if every configuration diverged.
// They are NaN if any failed, since a choice among the rest would not be fair to the arm.
type Run struct {
	Seed   uint64
	Config Config
	diagnose.Score
	// Validation holds the one-step validation error of each of the arm's configurations, with this seed.
	Validation []float64
	// Diverged counts the configurations that diverged with this seed.
	Diverged int
	// Failures are the configurations whose training panicked or met an error with this seed.
	Failures []Failure
	job      fit.Job
	store    store.Store
}

// Failure is why one configuration has no result. The store keeps none, so it is tried again the next time.
type Failure struct {
	Config Config
	Err    error
}

// Model loads the run's trained model.
func (r Run) Model() (fit.Trained, error) {
	if r.Failures != nil {
		return fit.Trained{}, fmt.Errorf("seed %d has no model, because a run failed: %w", r.Seed, r.Failures[0].Err)
	}
	return sweep.Load(r.store, r.job)
}

// Winner is the run with the least validation error, of any arm and seed.
type Winner struct {
	Arm string
	Run
}

func (w Winner) String() string {
	return fmt.Sprintf("the %s arm's run with seed %d (%s)", w.Arm, w.Seed, w.Config)
}

// Winner returns the best run, as judged without the test split. Its Model can be saved.
func (r Result) Winner() (Winner, error) {
	best, least := Winner{}, math.Inf(1)
	for _, arm := range r.Arms {
		for _, run := range arm.Runs {
			for _, e := range run.Validation {
				if e < least && run.Failures == nil {
					best, least = Winner{arm.Name, run}, e
				}
			}
		}
	}
	if math.IsInf(least, 1) {
		return best, errors.New("there is no winner, because every run diverged or failed")
	}
	return best, nil
}

// Reference is a way to take a step that needs no network.
type Reference struct {
	Name string
	diagnose.Score
}

// The names of the references.
const (
	DoingNothing = "doing nothing"
	LinearFilter = "best linear filter"
	Solver       = "solver"
)

// Arm returns the arm with this name, which has no runs if there is none.
func (r Result) Arm(name string) ArmResult {
	if i := slices.IndexFunc(r.Arms, func(a ArmResult) bool { return a.Name == name }); i >= 0 {
		return r.Arms[i]
	}
	return ArmResult{Name: name}
}

func (a ArmResult) each(of func(Run) float64) []float64 {
	values := make([]float64, len(a.Runs))
	for i, run := range a.Runs {
		values[i] = of(run)
	}
	return values
}

// Errors returns each seed's one-step error.
func (a ArmResult) Errors() []float64 { return a.each(func(r Run) float64 { return r.OneStep }) }

// OneStep is the mean of the seeds' one-step errors.
func (a ArmResult) OneStep() float64 { return stat.Mean(a.Errors(), nil) }

// Rollouts returns each seed's rollout error.
func (a ArmResult) Rollouts() []float64 { return a.each(func(r Run) float64 { return r.Rollout }) }

// Rollout is the mean of the seeds' rollout errors.
func (a ArmResult) Rollout() float64 { return stat.Mean(a.Rollouts(), nil) }

// Cost is the mean time that one step of one state took.
func (a ArmResult) Cost() time.Duration {
	return time.Duration(stat.Mean(a.each(func(r Run) float64 { return float64(r.Cost) }), nil))
}

// Diverged counts the runs that diverged, chosen or not.
func (a ArmResult) Diverged() int {
	n := 0
	for _, run := range a.Runs {
		n += run.Diverged
	}
	return n
}

// Failures returns those of every seed.
func (a ArmResult) Failures() (all []Failure) {
	for _, run := range a.Runs {
		all = append(all, run.Failures...)
	}
	return all
}

// Subjects returns the names of the arms that get a verdict: the physics arm, if there is one, and then each [Prior].
func (r Result) Subjects() []string {
	var names []string
	for _, arm := range r.Arms {
		if arm.Name == PhysicsArm {
			names = slices.Insert(names, 0, arm.Name)
		} else if arm.Prior != nil {
			names = append(names, arm.Name)
		}
	}
	return names
}

// subject is the first of the subjects, or the physics arm if there are none.
func (r Result) subject() string { return append(r.Subjects(), PhysicsArm)[0] }

// ofModels says whether the comparison is of models and of no prior. The other arms are then set against the first.
func (r Result) ofModels() bool {
	return r.Subjects() == nil && slices.ContainsFunc(r.Arms, func(a ArmResult) bool { return a.ownModel })
}

// sides returns the arms that ratios are taken to, and those that they are taken of.
func (r Result) sides() (subjects, others []string) {
	if !r.ofModels() {
		return r.Subjects(), r.Baselines()
	}
	for _, arm := range r.Arms[1:] {
		others = append(others, arm.Name)
	}
	return []string{r.Arms[0].Name}, others
}

// Ratio returns an arm's one-step error over that of the first of the [Result.Subjects], so that above 1 favours the subject.
func (r Result) Ratio(arm string) stats.Interval { return r.RatioTo(arm, r.subject()) }

// RatioTo is [Result.Ratio] for any subject.
func (r Result) RatioTo(arm, subject string) stats.Interval {
	return Ratio(r.Arm(arm).Errors(), r.Arm(subject).Errors())
}

// Ratio returns the geometric mean over the seeds of theirs/ours, with its 95% paired t interval.
// What cannot be computed is NaN, as the interval is for one seed.
func Ratio(theirs, ours []float64) stats.Interval {
	interval, err := stats.PairedRatio(theirs, ours)
	if err == nil {
		return interval
	}
	interval = stats.Interval{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	if len(theirs) == 1 && len(ours) == 1 && !math.IsInf(theirs[0]+ours[0], 0) {
		interval.Value = theirs[0] / ours[0]
	}
	return interval
}

// Baselines returns the names of the arms that the subjects are set against, which are none if there is no subject.
func (r Result) Baselines() []string {
	var names []string
	for _, arm := range r.Arms {
		if subjects := r.Subjects(); subjects != nil && !slices.Contains(subjects, arm.Name) {
			names = append(names, arm.Name)
		}
	}
	return names
}
