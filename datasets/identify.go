package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The names of the coordinates, best first. Letter case does not matter.
var (
	spaceNames = []string{"x", "xx", "xs", "x_grid", "xgrid", "x_star", "x-coordinate", "grid", "space"}
	timeNames  = []string{"t", "tt", "ts", "t_grid", "tgrid", "t_star", "t-coordinate", "time", "times", "tspan"}
)

// contents is the variables that make up a file's trajectories.
type contents struct {
	u     variable
	axes  axisOrder
	x, t  *variable // nil if the file has none
	coefs []variable
	notes []string
}

// identify finds the field, its coordinates and its axes. Whatever is missing or ambiguous is an error that names the flag.
func identify(variables []variable, opts Options) (contents, error) {
	variables = slices.DeleteFunc(variables, func(v variable) bool { return v.size() == 0 })
	xs, ts := coordinates(variables, spaceNames), coordinates(variables, timeNames)
	u, err := chooseField(variables, xs, ts, opts.Var)
	if err != nil {
		return contents{}, err
	}
	c := contents{u: u}
	if c.x, err = c.chooseCoordinate(xs); err != nil {
		return contents{}, err
	}
	if c.t, err = c.chooseCoordinate(ts); err != nil {
		return contents{}, err
	}
	var needs []string
	if c.x == nil && opts.Period == 0 {
		needs = append(needs, "there is no vector named x, so give the period with --period")
	}
	if c.t == nil && opts.Dt == 0 {
		needs = append(needs, "there is no vector named t, so give the time between snapshots with --dt")
	}
	if c.axes, err = c.orderAxes(cmp.Or(opts.Axes, u.axes)); err != nil {
		needs = append(needs, err.Error())
	}
	if needs != nil {
		return contents{}, errors.New(strings.Join(needs, "; "))
	}
	c.coefs = keep(variables, func(v variable) bool { return strings.HasPrefix(v.name, coefPrefix) && len(v.longAxes()) <= 1 })
	return c, nil
}

func keep(variables []variable, wanted func(variable) bool) []variable {
	return slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return !wanted(v) })
}

// coordinates returns the vectors that have one of the names, best first.
func coordinates(variables []variable, names []string) []variable {
	var found []variable
	for _, name := range names {
		found = append(found, keep(variables, func(v variable) bool { return strings.EqualFold(v.name, name) && len(v.longAxes()) == 1 })...)
	}
	return found
}

// along returns the vectors that are as long as some axis of u.
func along(u variable, vectors []variable) []variable {
	return keep(vectors, func(v variable) bool { return slices.Contains(u.shape, v.size()) })
}

func chooseField(variables, xs, ts []variable, name string) (variable, error) {
	if len(variables) == 0 {
		return variable{}, errors.New("there is no numeric array: save u, x and t as variables of their own, outside any struct or cell, in float32 or float64")
	}
	if name != "" {
		named := keep(variables, func(v variable) bool { return v.name == name })
		if len(named) == 0 {
			named = keep(variables, func(v variable) bool { return strings.EqualFold(v.name, name) })
		}
		if len(named) != 1 {
			return variable{}, fmt.Errorf("--var is %q, but the numeric variables are %s", name, list(variables))
		}
		variables = named
	}
	arrays := keep(variables, func(v variable) bool { return len(v.longAxes()) >= 2 })
	if len(arrays) == 0 {
		return variable{}, fmt.Errorf("u needs an axis of time and one of x, each longer than 1, but there is only %s", list(variables))
	}
	for _, plausible := range []func(variable) bool{
		func(v variable) bool { return len(along(v, xs)) > 0 },
		func(v variable) bool { return len(along(v, ts)) > 0 },
		func(v variable) bool { return !isMesh(v) },
	} {
		if narrowed := keep(arrays, plausible); len(narrowed) > 0 {
			arrays = narrowed
		}
	}
	if len(arrays) > 1 {
		return variable{}, fmt.Errorf("the field could be any of %s: choose one with --var", list(arrays))
	}
	return arrays[0], nil
}

// isMesh reports whether v is a coordinate that meshgrid has spread over a matrix. A temperature named T is not.
func isMesh(v variable) bool {
	name, axes := strings.ToLower(v.name), v.longAxes()
	if len(axes) != 2 || !slices.Contains(spaceNames, name) && !slices.Contains(timeNames, name) {
		return false
	}
	values, _, err := v.values()
	return err == nil && slices.ContainsFunc(axes, func(axis int) bool {
		stride := v.stride(axis)
		for i, value := range values {
			if i/stride%v.shape[axis] > 0 && value != values[i-stride] {
				return false
			}
		}
		return true
	})
}

func (c *contents) chooseCoordinate(candidates []variable) (*variable, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	fitting := along(c.u, candidates)
	if len(fitting) == 0 {
		return nil, fmt.Errorf("the coordinate %v is as long as no axis of %v: save it with one entry for each", candidates[0], c.u)
	}
	if len(fitting) > 1 {
		c.notes = append(c.notes, fmt.Sprintf("%v is taken as the coordinate, and not %s", fitting[0], list(fitting[1:])))
	}
	return &fitting[0], nil
}

// list names the first few variables.
func list(variables []variable) string {
	const most = 8
	var names []string
	for _, v := range variables[:min(most, len(variables))] {
		names = append(names, v.String())
	}
	if more := len(variables) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
