package paper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/table"
)

// Pushforward is the experiment of Figure 1: one-step against K-step training on Burgers' equation, with no physics.
// Both arms take the updates that the K-step arm needs for its epochs.
type Pushforward struct {
	Scale                study.Scale
	Viscosities          []float64
	Seeds, Width, Epochs int
	// Steps is K.
	Steps int
	// StopGradient keeps the K-step arm's gradient from passing back through earlier steps.
	StopGradient bool
}

// The names of its arms.
const (
	OneStepArm = "one-step"
	KStepArm   = "k-step"
)

// pushforwardGains holds the paper's reduction of the rollout error, in percent, by viscosity. The paper calls its
// three regimes mild, sharp and steep, and does not give their viscosities.
var pushforwardGains = map[float64]float64{0.05: 34, 0.02: 41, 0.01: 30}

// PushforwardAt returns the experiment at a scale.
func PushforwardAt(s study.Scale) Pushforward {
	all := []float64{0.05, 0.02, 0.01}
	return Pushforward{
		Scale: s, Viscosities: study.Pick(s, all[1:2], all, all), Steps: 4,
		Seeds: study.Pick(s, 2, 3, 5), Width: study.Pick(s, 4, 12, 32), Epochs: study.Pick(s, 1, 200, 200),
	}
}

func (p Pushforward) setup() Setup {
	return Setup{Scale: p.Scale, Families: []datasets.Family{datasets.Burgers}, Seeds: p.Seeds, Width: p.Width, Epochs: p.Epochs}
}

// String says what the scale is and how the settings differ from the paper's.
func (p Pushforward) String() string {
	full := PushforwardAt(study.Paper)
	return p.setup().label(full.setup(), cutList("viscosities", p.Viscosities, full.Viscosities), cut("K", p.Steps, full.Steps), cut("gradient stopped", p.StopGradient, false))
}

// Question returns the comparison at one viscosity, on snapshots that are 0.05 apart.
func (p Pushforward) Question(ctx context.Context, viscosity float64) (study.Question, error) {
	recipe := datasets.Burgers.HeadlineRecipe()
	if recipe.Dt = 0.05; p.Steps < 2 || p.Steps >= recipe.Snapshots {
		return study.Question{}, fmt.Errorf("training on K steps takes 2 to %d steps, not %d", recipe.Snapshots-1, p.Steps)
	}
	data, err := datasets.Generate(ctx, equation.Burgers.With("nu", viscosity), recipe)
	q := p.setup().question(data, 1, study.Arm{Name: OneStepArm, Configs: []study.Config{{Steps: 1}}}, study.Arm{Name: KStepArm, Configs: []study.Config{{Steps: p.Steps}}})
	q.Training.Updates, q.Training.StopGradient = updatesIn(p.Epochs, recipe.Train*(recipe.Snapshots-p.Steps)), p.StopGradient
	return q, err
}

// updatesIn counts the updates in some epochs, at the paper's batch of 64.
func updatesIn(epochs, samples int) int { return (epochs*samples + 63) / 64 }

// PushforwardResult holds a condition for each viscosity, from the largest down.
type PushforwardResult struct {
	Pushforward Pushforward
	Findings
}

// Run trains whatever the store lacks.
func (p Pushforward) Run(ctx context.Context) (PushforwardResult, error) {
	viscosities, err := rising("viscosities", p.Viscosities)
	if err = cmp.Or(err, p.setup().check()); err != nil {
		return PushforwardResult{}, err
	}
	var trials trials
	for _, viscosity := range slices.Backward(viscosities) {
		q, err := p.Question(ctx, viscosity)
		if err != nil {
			return PushforwardResult{}, err
		}
		trials.add(Condition{Family: datasets.Burgers, Viscosity: viscosity}, q)
	}
	findings, err := trials.answer(ctx, p.String())
	return PushforwardResult{p, findings}, err
}

// rolloutGain is the one-step arm's rollout error over the K-step arm's.
func rolloutGain(c Condition) stats.Interval {
	return study.Ratio(c.Arm(OneStepArm).Rollouts(), c.Arm(KStepArm).Rollouts())
}

// Figure1 draws both arms' rollout errors against viscosity, and their ratio.
func (r PushforwardResult) Figure1() figure.Figure {
	viscosity := axis{long: "viscosity ν", of: func(c Condition) float64 { return c.Viscosity }}
	var errors []figure.Series
	for _, arm := range []string{OneStepArm, KStepArm} {
		errors = append(errors, viscosity.series(arm, r.Conditions, func(c Condition) stats.Interval { return typical(c.Arm(arm).Rollouts()) }))
	}
	ours, theirs := viscosity.series("ours", r.Conditions, rolloutGain), figure.Series{Name: "the paper's", ColourOf: "truth", Dashed: true, Markers: true}
	ours.ColourOf = datasets.Burgers.Name
	for _, nu := range PushforwardAt(study.Paper).Viscosities {
		theirs.X, theirs.Y = append(theirs.X, nu), append(theirs.Y, 100/(100-pushforwardGains[nu]))
	}
	return figure.Row(
		figure.Lines(figure.Axes{Title: "Rollout error", X: viscosity.long, Y: "mean error over the rollout", LogX: true, LogY: true}, errors...),
		figure.Lines(figure.Axes{Title: "Advantage of K steps", X: viscosity.long, Y: "one-step arm ÷ K-step arm", LogX: true, LogY: true, Parity: true}, ours, theirs),
	).Captioned(barsCaption + r.Settings)
}

// Horizon draws the error after each number of steps.
func (r PushforwardResult) Horizon() figure.Figure {
	var panels []figure.Figure
	for _, c := range r.Conditions {
		var series []figure.Series
		for _, arm := range c.Arms {
			var steps []float64
			var errors []stats.Interval
			for step := 0; arm.Diverged() == 0 && step < len(arm.Runs[0].ByStep); step++ {
				var seeds []float64
				for _, run := range arm.Runs {
					seeds = append(seeds, run.ByStep[step])
				}
				steps, errors = append(steps, float64(step+1)), append(errors, typical(seeds))
			}
			s := withBars(arm.Name, steps, errors)
			s.Markers = false
			series = append(series, s)
		}
		panels = append(panels, figure.Lines(figure.Axes{Title: fmt.Sprint("ν = ", c.Viscosity), X: "steps ahead", Y: "relative L2 error", LogY: true}, series...))
	}
	return figure.Grid(min(len(panels), 3), panels...).SharedRange().Captioned("Geometric means over the seeds, with 95% t intervals. An arm with a diverged run has no curve. " + r.Settings)
}

// Table sets our reduction of the rollout error beside the paper's.
func (r PushforwardResult) Table() table.Table {
	t := table.Table{
		Caption: "Test errors of the one-step and K-step arms. The paper does not give its viscosities, so its three regimes are matched to ours by order. " + r.Settings,
		Header:  []string{"ν", "one step: one-step arm", "K-step arm", "rollout: one-step arm", "K-step arm", "ratio of rollouts", "reduction", "paper's"},
	}
	for _, c := range r.Conditions {
		gain := rolloutGain(c)
		t.Rows = append(t.Rows, slices.Concat([]string{fmt.Sprint(c.Viscosity)}, c.errorCells(OneStepArm, KStepArm), []string{
			study.FormatError(c.Arm(OneStepArm).Rollout()), study.FormatError(c.Arm(KStepArm).Rollout()),
			formatRatio(gain), format("%.0f%%", 100-100/gain.Value), format("%.0f%%", reported(pushforwardGains, c.Viscosity)),
		}))
	}
	return t
}

// Summary says at which viscosities K-step training helps.
func (r PushforwardResult) Summary() string {
	var lines []string
	for _, c := range r.Conditions {
		lines = append(lines, fmt.Sprintf("At ν = %g, training on %d steps %s the rollout error.", c.Viscosity, r.Pushforward.Steps, side(rolloutGain(c), "lowers", "raises", "is not shown to change")))
	}
	return strings.Join(append(lines, r.Pushforward.setup().caveat(PushforwardAt(study.Paper).setup())...), "\n")
}

// Parts returns what a notebook shows.
func (r PushforwardResult) Parts() []fmt.Stringer {
	return []fmt.Stringer{r.Figure1(), r.Horizon(), r.Table(), study.Text(r.Summary()), r.Count}
}

func (r PushforwardResult) String() string { return asText(r.Parts()) }
