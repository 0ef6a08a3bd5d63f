package price

import (
	"fmt"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/boost"
)

// Question gives each part of a study by the names of a table's columns.
type Question struct {
	Target string
	// Order lists the target's classes from lowest to highest, as [datasets.Table.Target] takes them.
	Order []string
	// Regression takes a target of a few whole numbers as a quantity, and not as classes.
	Regression bool
	// Monotone has the drivers with their signs, such as "heat=+" and "rain=-".
	Monotone []string
	// Free has the features that stay unconstrained.
	Free []string
	// Point adds the protocol "point", which keeps together the rows that agree in these columns.
	Point []string
	// Blocks adds the protocol "spatial", which keeps together the rows in one square of BlockSize in these columns.
	Blocks    []string
	BlockSize float64
	// Folds adds the protocol "given", whose test folds are the values of this column.
	Folds string
	// ScreenSigns adds the arm "screened".
	ScreenSigns bool
	// Auxiliary adds three constrained arms that also see what the drivers do not explain of this column: freely, rising and falling.
	Auxiliary string
}

// Study reads the columns. It leaves out rows that have no target. Intervals resample the blocks, or else the points, or else the rows.
func (q Question) Study(t datasets.Table) (Study, error) {
	t, err := t.Having(q.Target)
	if err != nil {
		return Study{}, err
	}
	s := Study{Notes: t.Notes, Arms: q.arms(), Protocols: []Protocol{{Name: "iid"}}}
	for _, read := range []func(datasets.Table, *Study) error{q.readTarget, q.readFeatures, q.readLadder} {
		if err := read(t, &s); err != nil {
			return Study{}, err
		}
	}
	return s, nil
}

func (q Question) arms() Arms {
	arms := Arms{Free, Constrained, Ablated}
	if q.ScreenSigns {
		arms = append(arms, Arm{Name: "screened", Drivers: Screened, Shielded: true})
	}
	if q.Auxiliary != "" {
		for _, use := range []Use{Unconstrained, Rising, Falling} {
			arms = append(arms, Arm{Name: "auxiliary-" + use.String(), Drivers: Declared, Shielded: true, Auxiliary: use})
		}
	}
	return arms
}

func (q Question) readTarget(t datasets.Table, s *Study) (err error) {
	switch {
	case q.Regression && len(q.Order) > 0:
		return fmt.Errorf("the target %q is given both an order of classes and regression: keep one", q.Target)
	case q.Regression:
		s.Target.Column, err = t.Numbers(q.Target)
	default:
		s.Target, err = t.Target(q.Target, q.Order...)
	}
	return err
}

func (q Question) readFeatures(t datasets.Table, s *Study) (err error) {
	for _, text := range q.Monotone {
		var d Driver
		name, sign, err := ParseSign(text)
		if err != nil {
			return err
		}
		if d.Column, err = t.Numbers(name); err != nil {
			return err
		}
		d.Sign = sign
		s.Drivers = append(s.Drivers, d)
	}
	s.Free = make([]datasets.Column, len(q.Free))
	for j, name := range q.Free {
		if s.Free[j], err = t.Numbers(name); err != nil {
			return err
		}
	}
	if q.Auxiliary != "" {
		s.Auxiliary.Column, err = t.Numbers(q.Auxiliary)
	}
	return err
}

func (q Question) readLadder(t datasets.Table, s *Study) (err error) {
	if len(q.Point) > 0 {
		if s.Clusters, err = t.Groups(q.Point...); err != nil {
			return err
		}
		s.Protocols = append(s.Protocols, Protocol{Name: "point", Groups: s.Clusters})
	}
	if len(q.Blocks) > 0 {
		if s.Clusters, err = t.Blocks(q.BlockSize, q.Blocks...); err != nil {
			return err
		}
		s.Protocols = append(s.Protocols, Protocol{Name: "spatial", Groups: s.Clusters})
	}
	if q.Folds != "" {
		folds, err := t.Groups(q.Folds)
		if err != nil {
			return err
		}
		s.Protocols = append(s.Protocols, Protocol{Name: "given", Folds: folds})
	}
	return nil
}

// ParseSign reads a driver as "name=+" or "name=-".
func ParseSign(text string) (name string, sign boost.Sign, err error) {
	name, mark, _ := strings.CutLast(text, "=")
	switch strings.TrimSpace(mark) {
	case "+", "+1", "1":
		return strings.TrimSpace(name), boost.Rising, nil
	case "-", "−", "-1":
		return strings.TrimSpace(name), boost.Falling, nil
	}
	return "", boost.Free, fmt.Errorf("%q has no sign: write NAME=+ if the target rises with it, or NAME=- if it falls", text)
}
