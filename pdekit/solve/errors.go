package solve

import (
	"errors"
	"fmt"
)

// ErrNotConverged is in the error from [Run] when it was given no step and found none.
var ErrNotConverged = errors.New("no converged step was found")

// BlowUpError says that a trajectory stopped being finite.
type BlowUpError struct {
	Trajectory int
	// Time is when it did, with steps of Step.
	Time, Step float64
	// Suggested is a step at which it stayed finite, or 0 if none was found.
	Suggested float64
	// Singular says that it blows up at the same time with shorter steps, so the step is not to blame.
	Singular bool
	// IllPosed is the equation's warning, if it has one.
	IllPosed string
}

// Error names the time, and the step to try or the reason why none helps.
func (e *BlowUpError) Error() string {
	what := fmt.Sprintf("trajectory %d blew up at t = %.4g with step %.3g", e.Trajectory, e.Time, e.Step)
	switch {
	case e.Suggested > 0:
		return fmt.Sprintf("%s: try a step of %.3g, or give none and a converged one is found", what, e.Suggested)
	case e.IllPosed != "":
		return fmt.Sprintf("%s, and a shorter step does not help, because %s", what, e.IllPosed)
	case e.Singular:
		return what + ", and shorter steps do not help: the solution itself seems to become infinite or undefined, " +
			"so check the equation's signs, use a finer grid, or stop before that time"
	}
	return what + ", and no step within the search's limit stays finite: check the equation's signs, and if a high " +
		"derivative has a factor that holds u, x or y, use a coarser grid or give a far shorter step"
}

func (p *problem) blowUp(a attempt, step float64, singular bool) *BlowUpError {
	return &BlowUpError{Trajectory: a.trajectory, Time: a.brokeAt, Step: step, Singular: singular, IllPosed: p.illPosed[a.trajectory]}
}
