package datasets

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// contents is the variables that make up a file's trajectories.
type contents struct {
	u variable
	reading
	others []variable // which may hold coefficients
	notes  []string
}

// identify finds the field, its coordinates and its axes. Whatever is missing or ambiguous is an error that names the flag.
func identify(variables []variable, opts Options) (contents, error) {
	variables = keep(variables, func(v variable) bool { return v.size() > 0 })
	u, err := chooseField(variables, opts.Var)
	if err != nil {
		return contents{}, err
	}
	if err := checkScalarField(u); err != nil {
		return contents{}, err
	}
	c := contents{u: u, others: keep(variables, func(v variable) bool { return path.Dir(v.name) == "." || path.Dir(v.name) == path.Dir(u.name) })}
	vectors := coordinatesFor(u, variables)
	c.reading, err = chooseReading(u, vectors, opts.Axes)
	lacks := func(r role) bool {
		return len(vectors[r]) == 0 && (err == nil && c.coordinate[r] == nil || err != nil && u.axes == nil)
	}
	var needs []string
	if lacks(xAxis) && opts.Period == 0 {
		needs = append(needs, "there is no vector named x, so give the period with --period")
	}
	if err == nil && c.lacksY(opts) && c.length(xAxis) != c.length(yAxis) {
		needs = append(needs, "there is no vector named y, so give its period with --period-y")
	}
	if lacks(timeAxis) && opts.Dt == 0 {
		needs = append(needs, "there is no vector named t, so give the time between snapshots with --dt")
	}
	if err != nil {
		needs = append(needs, err.Error())
	}
	if needs != nil {
		return contents{}, errors.New(strings.Join(needs, "; "))
	}
	for r := timeAxis; r < roles; r++ {
		if chosen := c.coordinate[r]; chosen != nil && u.axis(c.axis[r]).coordinate == nil {
			if rivals := keep(vectors[r], func(v variable) bool { return v.size() == chosen.size() && v.name != chosen.name }); len(rivals) > 0 {
				c.notes = append(c.notes, fmt.Sprintf("%v is taken as the coordinate, and not %s", chosen, list(rivals)))
			}
		}
	}
	if opts.Axes == "" && c.has(trajectoryAxis) && u.axis(c.axis[trajectoryAxis]).name == "" {
		err = c.doubtTrajectories(variables)
	}
	return c, err
}

// length is the number of entries along a role's axis.
func (c contents) length(r role) int {
	if !c.has(r) {
		return 1
	}
	return c.u.shape[c.axis[r]]
}

func (c contents) lacksY(opts Options) bool {
	return c.has(yAxis) && c.coordinate[yAxis] == nil && opts.PeriodY == 0
}

// doubtTrajectories asks whether an axis that counts trajectories only by elimination is a direction in space.
func (c *contents) doubtTrajectories(variables []variable) error {
	if z := trajectoryAxis.fitting(vectorsNamed(depthNames, c.u, variables), c.length(trajectoryAxis)); z != nil {
		remedy := "give --axes " + strings.Replace(c.spell(c.u), "trajectory", "y", 1) + " and its --period-y"
		if c.has(yAxis) {
			remedy = "only one and two dimensions are supported"
		}
		return fmt.Errorf("%v seems to vary along %v, so %s; if that axis counts trajectories, give --axes %s", c.u, z, remedy, c.spell(c.u))
	}
	spelled := c.spell(c.u)
	isY := func(v variable) bool {
		return among(roleNames[yAxis], path.Base(v.name)) && v.name != c.u.name && slices.Contains(v.shape, c.length(trajectoryAxis)) && isMesh(v)
	}
	if i := slices.IndexFunc(variables, isY); i >= 0 && !c.has(yAxis) {
		return fmt.Errorf("%v seems to vary along the mesh %v: save y as a vector, or give --axes %s and its --period-y; if that axis counts trajectories, give --axes %s",
			c.u, variables[i], strings.Replace(spelled, "trajectory", "y", 1), spelled)
	}
	// Only in the usual order could the axis not be y.
	if !c.has(yAxis) && (strings.Contains(spelled, "x,trajectory") || strings.Contains(spelled, "trajectory,x")) {
		c.notes = append(c.notes, fmt.Sprintf("the axes of %v are taken as %s, since there is no vector named y", c.u, spelled))
	}
	return nil
}

// checkScalarField refuses what is out of scope, with the reason.
func checkScalarField(u variable) error {
	space := 0
	for _, axis := range u.longAxes() {
		name := u.axis(axis).name
		if among(channelNames, name) {
			return fmt.Errorf("%v has %d %ss, and only a scalar field is supported: if one obeys an equation of its own, save it alone", u, u.shape[axis], name)
		}
		if !trajectoryAxis.suits(name) && xAxis.suits(name) {
			space++
		}
	}
	if space > 2 || len(u.longAxes()) > int(roles) {
		return fmt.Errorf("%v has more axes than trajectory, time, x and y: only a scalar field in one or two dimensions is supported", u)
	}
	return u.refusal
}

// coordinatesFor returns the vectors whose names make them coordinates.
func coordinatesFor(u variable, variables []variable) (vectors [roles][]variable) {
	for r := timeAxis; r < roles; r++ {
		vectors[r] = vectorsNamed(roleNames[r], u, variables)
	}
	return vectors
}

// vectorsNamed returns the vectors that have one of the names, best first. Those in u's group hide any others.
func vectorsNamed(names []string, u variable, variables []variable) []variable {
	var found []variable
	for _, name := range names {
		for _, v := range variables {
			if strings.EqualFold(path.Base(v.name), name) && (len(v.longAxes()) == 1 || v.perTrajectory) {
				found = append(found, v)
			}
		}
	}
	group := path.Dir(u.name) + "/"
	return preferring(found, func(v variable) bool { return path.Dir(v.name)+"/" == group || strings.HasPrefix(v.name, group) })
}

func chooseField(variables []variable, name string) (variable, error) {
	if len(variables) == 0 {
		return variable{}, errors.New("there is no numeric array: save u, x and t as variables of their own, outside any struct or cell, in float32 or float64")
	}
	candidates := variables
	if name != "" {
		wanted := strings.TrimPrefix(name, "/")
		candidates = preferring(
			keep(variables, func(v variable) bool {
				return strings.EqualFold(v.name, wanted) || strings.EqualFold(path.Base(v.name), wanted)
			}),
			func(v variable) bool { return v.name == wanted }, func(v variable) bool { return path.Base(v.name) == wanted })
		if len(candidates) == 0 {
			return variable{}, fmt.Errorf("--var is %q, but the numeric variables are %s", name, list(variables))
		}
	}
	arrays := keep(candidates, func(v variable) bool { return len(v.longAxes()) >= 2 && !v.perTrajectory })
	if len(arrays) == 0 {
		return variable{}, fmt.Errorf("u needs an axis of time and one of x, each longer than 1, but there is only %s", list(candidates))
	}
	vectors := coordinatesFor(variable{}, variables)
	arrays = preferring(arrays,
		func(v variable) bool { return !namesMask(v.name) },
		func(v variable) bool { return v.isField },
		func(v variable) bool { return xAxis.fitsSomeAxis(vectors[xAxis], v) },
		func(v variable) bool { return timeAxis.fitsSomeAxis(vectors[timeAxis], v) },
		func(v variable) bool { return len(readings(v, vectors)) > 0 },
		func(v variable) bool { return !isMesh(v) },
	)
	if len(arrays) > 1 {
		return variable{}, fmt.Errorf("the field could be any of %s: choose one with --var", list(arrays))
	}
	return arrays[0], nil
}

// isMesh reports whether v is a coordinate that meshgrid has spread over an array. A temperature named T is not.
func isMesh(v variable) bool {
	if r, known := roleOf(path.Base(v.name)); !known || r == trajectoryAxis || v.size() > wholeFile {
		return false
	}
	values, err := v.all()
	return err == nil && slices.ContainsFunc(v.longAxes(), func(axis int) bool {
		stride := sizeOf(v.shape[axis+1:])
		for i, value := range values {
			if i/stride%v.shape[axis] > 0 && value != values[i-stride] {
				return false
			}
		}
		return true
	})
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
