package datasets

import (
	"fmt"
	"math"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// Splits is data divided for training, for selecting among trained models, and for the final score.
type Splits struct {
	Name                    string
	Train, Validation, Test field.Trajectories
	// Forecast says that one trajectory was cut along time, so that a score speaks of that trajectory's future alone.
	Forecast bool
	// Notes are what the user should know about how the data was divided.
	Notes []string
}

// String describes the splits in a line, with a further line for each note.
func (s Splits) String() string {
	size := func(t field.Trajectories) string { return fmt.Sprintf("%d × %d", t.Len(), len(t.Times)) }
	line := fmt.Sprintf("%s training, %s validation and %s test snapshots (trajectories × times) of %s points",
		size(s.Train), size(s.Validation), size(s.Test), s.Train.Grid.Size())
	if s.Name != "" {
		line = s.Name + ": " + line
	}
	return strings.Join(append([]string{line}, s.Notes...), "\n")
}

// Validate checks splits that may have been put together by hand: each is sound, all have one grid and time step,
// and no test trajectory repeats one that is trained or selected on.
func (s Splits) Validate() error {
	names, parts := []string{"training", "validation", "test"}, []field.Trajectories{s.Train, s.Validation, s.Test}
	steps := make([]float64, len(parts))
	for i, part := range parts {
		var err error
		if steps[i], err = evenStep(part); err != nil {
			return fmt.Errorf("the %s data: %w", names[i], err)
		}
		if part.Channels != 1 {
			return fmt.Errorf("the %s data has %d channels, and pdekit compares scalar fields: choose one", names[i], part.Channels)
		}
		if g, h := s.Train.Grid, part.Grid; !sameCircle(g, h) || !sameCircle(g.Y.Grid(), h.Y.Grid()) {
			return fmt.Errorf("the %s data has %s, but the training data has %s: give both on one grid", names[i], describeGrid(h), describeGrid(g))
		}
		if (part.Masks == nil) != (s.Train.Masks == nil) {
			return fmt.Errorf("only one of the %s data and the training data has masks of obstacles: give them to both, as zeros where there are no obstacles", names[i])
		}
		if (part.Tasks == nil) != (s.Train.Tasks == nil) {
			return fmt.Errorf("only one of the %s data and the training data has tasks: give them to both or neither", names[i])
		}
		if !agree(steps[0], steps[i]) {
			return fmt.Errorf("the %s data has time step %.8g, but the training data has %.8g: a model learns one step, so give both the same", names[i], steps[i], steps[0])
		}
	}
	for k := 0; k < 2 && !s.Forecast; k++ {
		if i, j, found := firstRepeat(parts[k], s.Test, func(int, int) bool { return true }); found {
			return fmt.Errorf("test trajectory %d repeats %s trajectory %d, so its error would say nothing about new data: give a test set of other trajectories, or none", j, names[k], i)
		}
	}
	return nil
}

// minCut is the fewest snapshots whose 15% makes a pair.
const minCut = 10

// heldOut is 15% of n, and at least one.
func heldOut(n int) int { return max(1, (15*n+50)/100) }

// Split divides trajectories 70/15/15 into training, validation and test, whole and in their own order.
// A single trajectory is cut the same way along time, with no shared snapshot. Of two, the second is the test split.
// Each task is divided by itself. The times must be even, and no held-out trajectory may repeat another split's.
func Split(t field.Trajectories) (Splits, error) {
	if _, err := evenStep(t); err != nil {
		return Splits{}, err
	}
	n := t.Len()
	if n == 1 {
		return forecast(t)
	}
	if err := distinct(t); err != nil {
		return Splits{}, err
	}
	if n == 2 {
		return withValidation(t.Select(0, 1), t.Select(1, 2))
	}
	cut, notes := holdOut(t, 2)
	return Splits{Train: cut[0], Validation: cut[1], Test: cut[2], Notes: notes}, nil
}

// SplitWithTest divides t 85/15 into training and validation, along time if it is a single trajectory.
// The test trajectories must have t's grid and time step, and may not repeat t's.
func SplitWithTest(t, test field.Trajectories) (Splits, error) {
	if _, err := evenStep(t); err != nil {
		return Splits{}, err
	}
	if err := (Splits{Train: t, Validation: t, Test: test}).Validate(); err != nil {
		return Splits{}, err
	}
	test.Grid = t.Grid
	if t.Len() > 1 {
		if err := distinct(t); err != nil {
			return Splits{}, err
		}
	}
	return withValidation(t, test)
}

func describeGrid(g field.Grid) string {
	text := fmt.Sprintf("%s points on [%.8g, %.8g)", g.Size(), g.Origin, g.Origin+g.Period)
	if g.Planar() {
		text += fmt.Sprintf(" × [%.8g, %.8g)", g.Y.Origin, g.Y.Origin+g.Y.Period)
	}
	return text
}

func sameCircle(g, h field.Grid) bool {
	return g.N == h.N && agree(g.Period, h.Period) && math.Abs(g.Origin-h.Origin) <= agreement*g.Period
}

func evenStep(t field.Trajectories) (float64, error) {
	if err := t.Validate(); err != nil {
		return 0, err
	}
	return t.Step()
}

// distinct refuses a set in which one of the last trajectories, which may be held out, repeats an earlier one.
func distinct(t field.Trajectories) error {
	firstHeld := t.Len() - 2*heldOut(t.Len())
	if t.Tasks != nil {
		firstHeld = 0 // Each task holds out its own last ones.
	}
	if i, j, found := firstRepeat(t, t, func(i, j int) bool { return i < j && j >= firstHeld }); found {
		return fmt.Errorf("trajectory %d repeats trajectory %d, so held-out errors would not be on new data: remove the repeats", j, i)
	}
	return nil
}

// withValidation takes the last trajectories of t for validation, or the last snapshots of a single one.
func withValidation(t, test field.Trajectories) (Splits, error) {
	if t.Len() > 1 {
		cut, notes := holdOut(t, 1)
		return Splits{Train: cut[0], Validation: cut[1], Test: test, Notes: notes}, nil
	}
	times := len(t.Times)
	if times < minCut {
		return Splits{}, errTooShort(times)
	}
	cut := times - heldOut(times)
	note := fmt.Sprintf("one trajectory is left for training, so it is cut along time: its first %d snapshots train and its last %d validate", cut, times-cut)
	return Splits{Train: t.Window(0, cut), Validation: t.Window(cut, times), Test: test, Notes: []string{note}}, nil
}

func forecast(t field.Trajectories) (Splits, error) {
	times := len(t.Times)
	if times < minCut {
		return Splits{}, errTooShort(times)
	}
	held := heldOut(times)
	cut := times - 2*held
	note := fmt.Sprintf("there is one trajectory, so it is cut along time: %d snapshots train, the next %d validate and the last %[2]d test", cut, held)
	return Splits{
		Train: t.Window(0, cut), Validation: t.Window(cut, cut+held), Test: t.Window(cut+held, times),
		Forecast: true, Notes: []string{note},
	}, nil
}

func errTooShort(times int) error {
	return fmt.Errorf("a trajectory of %d snapshots is too short to cut along time: give at least %d snapshots, or at least 3 trajectories", times, minCut)
}
