package datasets

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/equation"
)

// coefPrefix starts the name of a vector that holds a coefficient's value for each trajectory.
const coefPrefix = "coef_"

// coefficients reads the vectors named coef_NAME, and whatever else could be a coefficient.
func (p *part) coefficients() (coefs, parameters map[string][]float64, err error) {
	coefs, parameters = map[string][]float64{}, map[string][]float64{}
	// Those of u's own group come last, and so stand in place of the root's.
	inRoot := func(v variable) bool { return path.Dir(v.name) == "." }
	for _, v := range append(keep(p.others, inRoot), keep(p.others, func(v variable) bool { return !inRoot(v) })...) {
		name, declared := strings.CutPrefix(path.Base(v.name), coefPrefix)
		if declared && len(v.longAxes()) <= 1 {
			if coefs[name], err = p.forEachTrajectory(v); err != nil {
				return nil, nil, err
			}
		} else if v.size() == 1 || p.runsAlongTrajectories(v) {
			if values, err := p.forEachTrajectory(v); err == nil { // What is complex, say, is no coefficient.
				parameters[name] = values
			}
		}
	}
	return coefs, parameters, nil
}

// runsAlongTrajectories reports whether v is a vector that can only have an entry for each trajectory.
func (p *part) runsAlongTrajectories(v variable) bool {
	long := v.longAxes()
	if len(long) != 1 || v.size() != p.length(trajectoryAxis) {
		return false
	}
	if name := v.axis(long[0]).name; name != "" {
		return name == p.u.axis(p.axis[trajectoryAxis]).name
	}
	return !slices.Contains([]int{p.length(timeAxis), p.length(xAxis), p.length(yAxis)}, v.size())
}

func (p *part) forEachTrajectory(v variable) ([]float64, error) {
	chosen := p.spans[trajectoryAxis]
	if v.size() == 1 {
		values, err := v.all()
		return slices.Repeat(values, chosen.count), err
	}
	if v.size() != p.length(trajectoryAxis) {
		return nil, fmt.Errorf("%v does not have one value for each of the %d trajectories: save it so, or as one number", v, p.length(trajectoryAxis))
	}
	b := whole(v.shape)
	b[v.longAxes()[0]] = chosen
	values, _, err := v.values(b)
	return values, err
}

// ErrNoValue is the cause of an error from [File.For].
var ErrNoValue = errors.New("has no value")

// For returns the file with Coefs that are exactly the names that eq leaves unbound. It takes from Parameters those
// that Coefs lacks, and notes what it took and what it left. Letter case matters.
func (f File) For(eq equation.Equation) (File, error) {
	stated, unbound := f.Coefs, eq.Unbound()
	f.Coefs, f.Notes = map[string][]float64{}, slices.Clip(f.Notes)
	for _, name := range unbound {
		if f.Coefs[name] = stated[name]; stated[name] != nil {
			continue
		}
		if f.Coefs[name] = f.Parameters[name]; f.Parameters[name] == nil {
			return File{}, fmt.Errorf("the equation's %s %w: give --coef %[1]s=VALUE%[3]s", name, ErrNoValue, offer(stated, f.Parameters))
		}
		f.Notes = append(f.Notes, describeValues(name, f.Coefs[name])+" is taken from the file")
	}
	for _, name := range slices.Sorted(maps.Keys(stated)) {
		if !slices.Contains(unbound, name) {
			f.Notes = append(f.Notes, fmt.Sprintf("its values of %q are not used, since the equation does not leave that name open", name))
		}
	}
	return f, f.Validate()
}

func offer(sets ...map[string][]float64) string {
	const most = 8
	var offers []string
	for _, set := range sets {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			offers = append(offers, describeValues(fmt.Sprintf("%q", name), set[name]))
		}
	}
	if offers == nil {
		return ""
	}
	return ", or use a name from the file, which has " + strings.Join(offers[:min(most, len(offers))], ", ")
}

func describeValues(name string, values []float64) string {
	if low, high := slices.Min(values), slices.Max(values); low < high {
		return fmt.Sprintf("%s = %.7g to %.7g", name, low, high)
	}
	return fmt.Sprintf("%s = %.7g", name, values[0])
}
