package price

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/study"
)

// Driver is a feature with the sign that the prior gives it.
type Driver struct {
	datasets.Column
	Sign boost.Sign
}

// Protocol is one rung of the validation ladder.
type Protocol struct {
	Name string
	// Groups are kept whole within a fold. With nil, rows are dealt one by one.
	Groups datasets.Groups
	// Folds, if given, has each row's test fold. Such a protocol is never folded again.
	Folds datasets.Groups
}

// Study is a table, a prior on it, and how to validate. A zero field takes the default in its comment.
type Study struct {
	// Name, if any, heads the study's reports of progress.
	Name    string
	Target  datasets.Target
	Drivers []Driver
	// Free are the features that no arm constrains.
	Free      []datasets.Column
	Auxiliary Auxiliary
	// Arms are [Free], [Constrained] and [Ablated]. The first priced arm is the one that the screen and the verdict are about.
	Arms Arms
	// Protocols are one, "iid".
	Protocols []Protocol
	// Clusters are what intervals resample under every protocol: single rows.
	Clusters datasets.Groups
	// Learner has the paper's settings, with smaller leaves under 800 rows. The study sets its Signs and Workers.
	Learner boost.Settings
	// Folds is the number of folds, 5, and Foldings how many times the screen deals them, 5.
	Folds, Foldings int
	// Resamples is the number behind each interval of a score, 2000.
	Resamples int
	// Seed decides the folds and the resamples.
	Seed uint64
	// Replicate, if not 0, has every model fitted afresh, whatever other replicates have stored. It alters no result.
	Replicate int
	// Notes are passed on to the result.
	Notes []string

	scale study.Scale
}

// At returns the study at a scale. Only smoke scale cuts anything, and the result's notes then say so.
func (s Study) At(scale study.Scale) Study {
	if s.scale = scale; scale == study.Smoke {
		s.Learner.Trees, s.Learner.Rate, s.Foldings, s.Resamples = 12, 0.4, 2, 100
		s.Notes = append(slices.Clone(s.Notes), "Scale smoke: too few trees, foldings and resamples for more than a trial.")
	}
	return s
}

func (s Study) rows() int { return len(s.Target.Values) }

// usualLeaf is the fewest rows of a leaf in the paper.
const usualLeaf = 40

// complete fills in the defaults, and checks the study.
func (s Study) complete() (Study, error) {
	s.Folds, s.Foldings, s.Resamples = cmp.Or(s.Folds, 5), cmp.Or(s.Foldings, 5), cmp.Or(s.Resamples, 2000)
	s.Learner.Signs, s.Learner.Workers = nil, 1
	if s.Learner.MinLeaf == 0 {
		if s.Learner.MinLeaf = min(usualLeaf, max(3, s.rows()/20)); s.Learner.MinLeaf < usualLeaf {
			s.Notes = append(slices.Clone(s.Notes), fmt.Sprintf("The table is small, so a leaf may hold as few as %d rows, not %d.", s.Learner.MinLeaf, usualLeaf))
		}
	}
	if len(s.Arms) == 0 {
		s.Arms = Arms{Free, Constrained, Ablated}
	}
	if len(s.Protocols) == 0 {
		s.Protocols = []Protocol{{Name: "iid"}}
	}
	if s.Clusters == nil {
		s.Clusters = datasets.GroupsOf(s.rows(), func(i int) int { return i })
	}
	if s.Folds < 2 || s.Foldings < 1 || max(s.Folds, s.Foldings) > MaxFolds || s.Resamples < 1 {
		return s, fmt.Errorf("a study needs 2 to %d folds, 1 to %[1]d foldings and at least 1 resample, not %d, %d and %d", MaxFolds, s.Folds, s.Foldings, s.Resamples)
	}
	if err := cmp.Or(s.checkColumns(), s.checkArms()); err != nil {
		return s, err
	}
	if err := cmp.Or(s.checkTarget(), s.checkGroups()); err != nil {
		return s, err
	}
	s.record()
	return s, nil
}

func (s Study) checkColumns() error {
	if len(s.Drivers) == 0 {
		return errors.New("the prior has no driver: give at least one column with its sign")
	}
	columns := append([]datasets.Column{s.Target.Column}, s.Free...)
	for _, d := range s.Drivers {
		if d.Sign != boost.Rising && d.Sign != boost.Falling {
			return fmt.Errorf("the driver %q has no sign: make it rising or falling, or list it as free", d.Name)
		}
		columns = append(columns, d.Column)
	}
	if s.Auxiliary.Values != nil {
		columns = append(columns, s.Auxiliary.Column)
		if len(s.Drivers) > maxResidualDrivers {
			return fmt.Errorf("an auxiliary channel takes at most %d drivers, not %d: list it as free", maxResidualDrivers, len(s.Drivers))
		}
	}
	for i, c := range columns {
		switch {
		case len(c.Values) != s.rows():
			return fmt.Errorf("the column %q has %d rows and the target %d: take them from one table", c.Name, len(c.Values), s.rows())
		case slices.ContainsFunc(columns[:i], func(other datasets.Column) bool { return other.Name == c.Name }):
			return fmt.Errorf("the column %q is named twice: give it one part, as the target, a driver, a free feature or the auxiliary channel", c.Name)
		}
	}
	return nil
}

func (s Study) checkTarget() error {
	t := s.Target
	for i, v := range t.Values {
		if math.IsNaN(v) || math.IsInf(v, 0) || t.Classes != nil && (v != math.Floor(v) || v < 0 || v >= float64(len(t.Classes))) {
			return fmt.Errorf("value %d of the target %q is %g: each must be finite, and a class's number from 0 if there are classes", i, t.Name, v)
		}
	}
	if !slices.ContainsFunc(t.Values, func(v float64) bool { return v != t.Values[0] }) {
		return fmt.Errorf("the target %q never changes, so there is nothing to predict: name another column", t.Name)
	}
	return nil
}

func (s Study) checkGroups() error {
	all := []datasets.Groups{s.Clusters}
	for i, p := range s.Protocols {
		if slices.ContainsFunc(s.Protocols[:i], func(other Protocol) bool { return other.Name == p.Name }) {
			return fmt.Errorf("two protocols are named %q: rename one", p.Name)
		}
		all = append(all, p.Groups, p.Folds)
	}
	for _, g := range all {
		if g != nil && (len(g) != s.rows() || slices.Min(g) < 0 || g.Count() > len(g)) {
			return fmt.Errorf("groups, folds and clusters need a number from 0 for each of the %d rows: make them with datasets.GroupsOf", s.rows())
		}
	}
	return nil
}

func (s Study) checkArms() error {
	for i, a := range s.Arms {
		switch {
		case s.Arms.Named(a.Name) != i:
			return fmt.Errorf("two arms are named %q: rename one", a.Name)
		case a.Drivers < Absent || a.Drivers > Screened || !slices.Contains([]Use{Absent, Unconstrained, Rising, Falling}, a.Auxiliary):
			return fmt.Errorf("the arm %q needs Drivers that are Absent, Unconstrained, Declared or Screened, and an Auxiliary that is Absent, Unconstrained, Rising or Falling", a.Name)
		case a.Priced() && (s.Arms.Reference(a) < 0 || s.Arms.Ablation(a) < 0):
			return fmt.Errorf("the arm %q cannot be priced alone: add one with the drivers Unconstrained and one with them Absent, shielded as it is", a.Name)
		}
	}
	if !slices.ContainsFunc(s.Arms, Arm.Priced) {
		return errors.New("no arm has a price: add one whose drivers are Declared or Screened")
	}
	return nil
}

// screens reports whether any arm needs screened signs.
func (s Study) screens() bool {
	return slices.ContainsFunc(s.Arms, func(a Arm) bool { return a.Drivers == Screened })
}

// declared returns the prior's signs.
func (s Study) declared() []boost.Sign {
	signs := make([]boost.Sign, len(s.Drivers))
	for j, d := range s.Drivers {
		signs[j] = d.Sign
	}
	return signs
}

// titled puts the study's name before a report of progress.
func (s Study) titled(text string) string {
	if s.Name == "" {
		return text
	}
	return s.Name + ". " + text
}
