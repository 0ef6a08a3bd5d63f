package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/stats"
)

// Verdict is the answer in a word or a few.
type Verdict string

// The verdicts on the physics arm or a [Prior]. To beat an arm is to have a [Result.Ratio] that [Wins].
const (
	// Helps: it beats both the generic arm and the rescaled control.
	Helps Verdict = "helps"
	// NoBetterThanRescaling: it beats the generic arm and not the rescaled control.
	NoBetterThanRescaling Verdict = "no better than rescaling"
	// Hurts: it does not beat the generic arm, and one of the two beats it. A prior is an addition to the
	// control, so it hurts whenever the control beats it.
	Hurts Verdict = "hurts"
	// Inconclusive: the intervals show none of those.
	Inconclusive Verdict = "inconclusive"
	// Diverged: one of the three has no finite run for some seed.
	Diverged Verdict = "diverged"
	// Failed: a run of one of the three panicked or met an error.
	Failed Verdict = "failed"
	// Incomplete: one of the three is missing.
	Incomplete Verdict = "incomplete"
)

// Tie is the factor within which two errors count as the same, however narrow the interval. Arms that share their
// seeds can differ by a steady hair, which a paired interval resolves and nobody would call a gain.
const Tie = 1.01

// Wins reports whether a ratio of another arm's error to an arm's own shows it to be better:
// its whole interval is above 1, and it is no [Tie].
func Wins(ratio stats.Interval) bool { return ratio.Low > 1 && ratio.Value > Tie }

// Loses reports whether it shows the other arm to be better.
func Loses(ratio stats.Interval) bool { return ratio.High < 1 && ratio.Value < 1/Tie }

// meaning puts a subject's verdict in plain words.
func (r Result) meaning(subject string) string {
	it, source := "the residual", "the equation"
	if subject != PhysicsArm {
		it, source = fmt.Sprintf("the prior %q", subject), "the prior"
	}
	start := "T" + it[1:]
	return map[Verdict]string{
		Helps:                 start + " helps: it beats both the generic arm and the rescaled control.",
		NoBetterThanRescaling: start + " beats the generic arm but not the rescaled control, so its gain cannot be credited to " + source + ".",
		Hurts:                 start + " hurts: training without " + source + " does better.",
		Inconclusive:          "The comparison is inconclusive: the intervals do not show that " + it + " helps or hurts by 1% or more. More seeds narrow them.",
		Diverged:              "There is no verdict on " + it + ", because every configuration of an arm diverged for some seed. Check that " + source + " is defined for all values of u, and that the learning rate is not too high.",
		Failed:                "There is no verdict on " + it + ", because some runs failed. The others are kept, so the next attempt trains only those.",
		Incomplete:            "There is no verdict, because one needs the " + subject + ", generic and rescaled arms.",
	}[r.VerdictOn(subject)]
}

// Verdict is [Result.VerdictOn] the first of the [Result.Subjects].
func (r Result) Verdict() Verdict { return r.VerdictOn(r.subject()) }

// VerdictOn judges an arm by its one-step error, against the generic and rescaled arms. Any others only get a ratio.
func (r Result) VerdictOn(subject string) Verdict {
	arms := []string{subject, GenericArm, RescaledArm}
	generic, rescaled := r.RatioTo(GenericArm, subject), r.RatioTo(RescaledArm, subject)
	switch {
	case slices.ContainsFunc(arms, func(arm string) bool { return r.Arm(arm).Runs == nil }):
		return Incomplete
	case slices.ContainsFunc(arms, func(arm string) bool { return r.Arm(arm).Failures() != nil }):
		return Failed
	case slices.ContainsFunc(arms, func(arm string) bool { return math.IsInf(r.Arm(arm).OneStep(), 1) }):
		return Diverged
	case Wins(generic) && Wins(rescaled):
		return Helps
	case r.Arm(subject).Prior != nil && Loses(rescaled):
		return Hurts
	case Wins(generic):
		return NoBetterThanRescaling
	case Loses(generic) || Loses(rescaled):
		return Hurts
	}
	return Inconclusive
}

// Summary gives what the audit found and then each verdict in plain words, with the evidence and whatever limits it.
// Each sentence has a line.
func (r Result) Summary() string {
	lines := r.doubts()
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	subjects, others := r.sides()
	if subjects == nil {
		say("%s", r.meaning(PhysicsArm))
	}
	for _, subject := range subjects {
		if prior := r.Arm(subject).Prior; prior != nil {
			say("%s", obedience(subject, *prior))
		}
		if r.ofModels() {
			say("This compares models, and gives no verdict on a prior.")
		} else {
			say("%s", r.meaning(subject))
		}
		for _, name := range others {
			if ratio := r.RatioTo(name, subject); !math.IsNaN(ratio.Low) {
				d := decimals(ratio)
				say("The %s arm's error is %.*f times the %s arm's (95%% interval %.*f to %.*f).", name, d, ratio.Value, subject, d, ratio.Low, d, ratio.High)
			} else if !math.IsNaN(ratio.Value) {
				say("The %s arm's error is %.2f times the %s arm's, and one seed gives no interval.", name, ratio.Value, subject)
			}
		}
	}
	if r.Audit != nil && r.Audit.SolverResidual <= diagnose.Tolerance && r.Arm(PhysicsArm).Residual == SolverConsistent && r.Training.Density == 1 && r.Training.LabelNoise == 0 {
		say("With every label observed and exact, the solver's step is nearly the label, and so this residual is nearly the control. Lower the density or add label noise to see what the equation adds.")
	}
	best := math.Inf(1)
	for _, arm := range r.Arms {
		if best = min(best, arm.OneStep()); arm.Diverged() > 0 {
			say("In the %s arm, %d of %d runs diverged.", arm.Name, arm.Diverged(), len(arm.Runs)*len(arm.Configs))
		}
		if failures := arm.Failures(); failures != nil {
			say("In the %s arm, %d of %d runs failed, so it has no mean. The first (%s): %v", arm.Name, len(failures), len(arm.Runs)*len(arm.Configs), failures[0].Config, failures[0].Err)
		}
	}
	for _, ref := range r.References {
		if ref.Name != Solver && ref.OneStep <= best {
			say("No arm does better than the reference %q.", ref.Name)
		}
	}
	if r.Forecast {
		say("This is a forecast of one trajectory: it says nothing of other initial conditions.")
	}
	if r.Scale == Smoke {
		say("Smoke scale only shows that the study runs. Draw no conclusion from it.")
	}
	return strings.Join(lines, "\n")
}

// decimals returns how many a ratio needs for its interval's ends to be told from 1: two, or up to six.
func decimals(ratio stats.Interval) int {
	nearest := min(math.Abs(ratio.Low-1), math.Abs(ratio.High-1))
	if ratio.Low <= 1 && 1 <= ratio.High {
		return 2
	}
	return int(min(max(math.Ceil(-math.Log10(nearest)), 2), 6))
}

// doubts returns what is known of whether the data obeys the equation: from the audit, and from the solver's test score.
func (r Result) doubts() []string {
	reference := map[string]float64{}
	for _, ref := range r.References {
		reference[ref.Name] = ref.OneStep
	}
	missed := reference[Solver] / reference[DoingNothing]
	switch astray := missed > 0.05; {
	case r.Audit != nil:
		lines := []string{r.Audit.Summary(), fmt.Sprintf("The physics arm trains on the %s residual.", r.Arm(PhysicsArm).Residual)}
		if astray && (r.Audit.Verdict == diagnose.Valid || r.Audit.Verdict == diagnose.CoarseStep) {
			lines = slices.Insert(lines, 1, fmt.Sprintf(
				"That is of the training split, and the test split differs: there the equation's solver has %.2f times the error of doing nothing. Audit the test data before you trust what follows.", missed))
		}
		return lines
	case r.SolverFailure != nil:
		return []string{fmt.Sprintf("Check the equation first. Its solver cannot follow this data: %v", r.SolverFailure)}
	case astray:
		return []string{fmt.Sprintf(
			"Check the equation first. Its own solver has %.2f times the error of doing nothing, so the data may be noisy, not periodic or too coarse, or may not obey this equation.", missed)}
	}
	return nil
}
