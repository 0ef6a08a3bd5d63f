package study

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Verdict is the answer in a word or a few.
type Verdict string

// The verdicts. To beat an arm is to have a [Result.Ratio] whose whole interval is above 1.
const (
	// Helps: the physics arm beats both the generic arm and the rescaled control.
	Helps Verdict = "helps"
	// NoBetterThanRescaling: it beats the generic arm and not the rescaled control.
	NoBetterThanRescaling Verdict = "no better than rescaling"
	// Hurts: it does not beat the generic arm, and one of the two beats it.
	Hurts Verdict = "hurts"
	// Inconclusive: the intervals show none of those.
	Inconclusive Verdict = "inconclusive"
	// Diverged: one of the three has no finite run for some seed.
	Diverged Verdict = "diverged"
	// Incomplete: one of the three standard arms is missing.
	Incomplete Verdict = "incomplete"
)

var meanings = map[Verdict]string{
	Helps:                 "The residual helps: it beats both the generic arm and the rescaled control.",
	NoBetterThanRescaling: "The residual beats the generic arm but not the rescaled control, so its gain cannot be credited to the equation.",
	Hurts:                 "The residual hurts: training without the equation does better.",
	Inconclusive:          "The comparison is inconclusive: the intervals do not show that the residual helps or hurts. More seeds narrow them.",
	Diverged:              "There is no verdict, because every configuration of an arm diverged for some seed. Check that the equation is defined for all values of u, and that the learning rate is not too high.",
	Incomplete:            "There is no verdict, because one needs the physics, generic and rescaled arms.",
}

// Verdict judges the physics arm by its one-step error, against the generic and rescaled arms. Any others only get a ratio.
func (r Result) Verdict() Verdict {
	beats := func(arm string) bool { return r.Ratio(arm).Low > 1 }
	switch {
	case slices.ContainsFunc(StandardArms, func(arm string) bool { return r.Arm(arm).Runs == nil }):
		return Incomplete
	case slices.ContainsFunc(StandardArms, func(arm string) bool { return math.IsInf(r.Arm(arm).OneStep(), 1) }):
		return Diverged
	case beats(GenericArm) && beats(RescaledArm):
		return Helps
	case beats(GenericArm):
		return NoBetterThanRescaling
	case r.Ratio(GenericArm).High < 1 || r.Ratio(RescaledArm).High < 1:
		return Hurts
	}
	return Inconclusive
}

// Summary gives the verdict in plain words, with the evidence and whatever limits it. Each sentence has a line.
func (r Result) Summary() string {
	lines := []string{meanings[r.Verdict()]}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, name := range r.Baselines() {
		if ratio := r.Ratio(name); !math.IsNaN(ratio.Low) {
			say("The %s arm's error is %.2f times the physics arm's (95%% interval %.2f to %.2f).", name, ratio.Value, ratio.Low, ratio.High)
		} else if !math.IsNaN(ratio.Value) {
			say("The %s arm's error is %.2f times the physics arm's, and one seed gives no interval.", name, ratio.Value)
		}
	}
	best := math.Inf(1)
	for _, arm := range r.Arms {
		if best = min(best, arm.OneStep()); arm.Diverged() > 0 {
			say("In the %s arm, %d of %d runs diverged.", arm.Name, arm.Diverged(), len(arm.Runs)*len(arm.Configs))
		}
	}
	reference := map[string]float64{}
	for _, ref := range r.References {
		if reference[ref.Name] = ref.OneStep; ref.Name != Solver && ref.OneStep <= best {
			say("No arm does better than the reference %q.", ref.Name)
		}
	}
	if r.SolverFailure != nil {
		lines = slices.Insert(lines, 0, fmt.Sprintf("Check the equation first. Its solver cannot follow this data: %v", r.SolverFailure))
	} else if missed := reference[Solver] / reference[DoingNothing]; missed > 0.05 {
		lines = slices.Insert(lines, 0, fmt.Sprintf(
			"Check the equation first. Its own solver has %.2f times the error of doing nothing, so the data may be noisy, not periodic or too coarse, or may not obey this equation.", missed))
	}
	if r.Forecast {
		say("This is a forecast of one trajectory: it says nothing of other initial conditions.")
	}
	if r.Scale == Smoke {
		say("Smoke scale only shows that the study runs. Draw no conclusion from it.")
	}
	return strings.Join(lines, "\n")
}
