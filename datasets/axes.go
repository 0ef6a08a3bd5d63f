package datasets

import (
	"fmt"
	"slices"
	"strings"
)

// role is what an axis of the field counts, in the order of [field.Trajectories].
type role int

const (
	trajectoryAxis role = iota
	timeAxis
	xAxis
	yAxis
	roles
)

// roleNames are the names of each role's axis or coordinate, best first. Letter case does not matter.
var roleNames = [roles][]string{
	{"trajectory", "trajectories", "traj", "sample", "samples", "n", "run", "member", "ensemble", "realization", "realisation", "batch", "case", "sim", "simulation", "seed", "ic", "id"},
	{"time", "t", "tt", "ts", "t_grid", "tgrid", "t_star", "t-coordinate", "times", "tspan"},
	{"x", "xx", "xs", "x_grid", "xgrid", "x_star", "x-coordinate", "grid", "space", "lon", "longitude"},
	{"y", "yy", "ys", "y_grid", "ygrid", "y_star", "y-coordinate", "lat", "latitude"},
}

var (
	depthNames   = []string{"z", "zz", "zs", "z_grid", "zgrid", "z_star", "z-coordinate"}
	channelNames = []string{"channel", "component"}
)

func (r role) String() string { return roleNames[r][0] }

func among(names []string, name string) bool { return slices.Contains(names, strings.ToLower(name)) }

// roleOf returns the role that a name stands for.
func roleOf(name string) (r role, known bool) {
	i := slices.IndexFunc(roleNames[:], func(names []string) bool { return among(names, name) })
	return role(i), i >= 0
}

// suits reports whether an axis with this name may have the role. A line along y or z is as good as one along x.
func (r role) suits(name string) bool {
	named, known := roleOf(name)
	if named == yAxis || among(depthNames, name) {
		return r >= xAxis
	}
	return named == r || !known
}

// reading gives each role its axis of the field and its coordinate. They are -1 and nil where there is none.
type reading struct {
	axis       [roles]int
	coordinate [roles]*variable
}

func (r reading) has(role role) bool { return r.axis[role] >= 0 }

// spell names the axes as --axes does.
func (r reading) spell(u variable) string {
	var words []string
	for _, axis := range u.longAxes() {
		words = append(words, role(slices.Index(r.axis[:], axis)).String())
	}
	return strings.Join(words, ",")
}

// entries is how many a coordinate has.
func (v variable) entries() int {
	if v.perTrajectory {
		return sizeOf(v.shape[1:])
	}
	return v.size()
}

// fitting returns the first vector with an entry for each of n. Failing that, times may have one to spare.
func (r role) fitting(vectors []variable, n int) *variable {
	for _, entries := range []int{n, n + 1} {
		if i := slices.IndexFunc(vectors, func(v variable) bool { return v.entries() == entries }); i >= 0 && (entries == n || r == timeAxis) {
			return &vectors[i]
		}
	}
	return nil
}

// readings lists every way to give u's long axes their roles that fits their names and the vectors' lengths.
func readings(u variable, vectors [roles][]variable) []reading {
	partial := []reading{{axis: [roles]int{-1, -1, -1, -1}}}
	for _, axis := range u.longAxes() {
		var longer []reading
		for _, r := range partial {
			for role := range roles {
				next, declared := r, u.axis(axis)
				next.axis[role] = axis
				candidates := vectors[role]
				if declared.coordinate != nil && role != trajectoryAxis {
					candidates = []variable{*declared.coordinate}
				}
				next.coordinate[role] = role.fitting(candidates, u.shape[axis])
				if !r.has(role) && role.suits(declared.name) && (len(candidates) == 0 || next.coordinate[role] != nil) {
					longer = append(longer, next)
				}
			}
		}
		partial = longer
	}
	return slices.DeleteFunc(partial, func(r reading) bool { return !r.has(timeAxis) || !r.has(xAxis) })
}

// preferring applies each test in turn, unless nothing passes it.
func preferring[T variable | reading](candidates []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if passed := keep(candidates, test); len(passed) > 0 {
			candidates = passed
		}
	}
	return candidates
}

func keep[T variable | reading](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}

// chooseReading returns the reading that text spells or, with no text, the only likely one.
func chooseReading(u variable, vectors [roles][]variable, text string) (reading, error) {
	possible := readings(u, vectors)
	if len(possible) == 0 && text != "" { // The file's names may mean something else to its author.
		u.axes = slices.Clone(u.axes)
		for i := range u.axes {
			u.axes[i].name = ""
		}
		possible = readings(u, vectors)
	}
	likely := preferring(possible,
		func(r reading) bool { // A time to spare is the last resort.
			t := r.coordinate[timeAxis]
			return t == nil || t.entries() == u.shape[r.axis[timeAxis]]
		},
		func(r reading) bool { // A vector named y makes a plane.
			return r.coordinate[yAxis] != nil && u.axis(r.axis[yAxis]).coordinate == nil
		},
		func(r reading) bool { return !r.has(yAxis) || r.coordinate[yAxis] != nil },
	)
	switch {
	case len(possible) == 0:
		return reading{}, noReading(u, vectors)
	case text != "":
		if i := slices.IndexFunc(possible, func(r reading) bool { return r.spell(u) == normalAxes(text, u) }); i >= 0 {
			return possible[i], nil
		}
		return reading{}, fmt.Errorf("--axes %q does not fit %v and its coordinates: give %s", text, u, choices(u, likely, possible))
	case len(likely) > 1:
		return reading{}, fmt.Errorf("neither names nor lengths tell the axes of %v apart, so give %s", u, choices(u, likely, possible))
	}
	return likely[0], nil
}

func choices(u variable, likely, possible []reading) string {
	const most = 6
	var spellings []string
	for _, r := range likely[:min(most, len(likely))] {
		spellings = append(spellings, "--axes "+r.spell(u))
	}
	text := strings.Join(spellings, " or ")
	if len(likely) > most {
		return text + ", or another order"
	}
	if i := slices.IndexFunc(possible, func(r reading) bool { return r.has(yAxis) }); i >= 0 && !likely[0].has(yAxis) {
		return fmt.Sprintf("%s, or in two dimensions an order such as --axes %s", text, possible[i].spell(u))
	}
	return text
}

func noReading(u variable, vectors [roles][]variable) error {
	var names []string
	for _, axis := range u.longAxes() {
		declared := u.axis(axis)
		if names = append(names, declared.name); declared.coordinate != nil && declared.coordinate.entries() != u.shape[axis] {
			return fmt.Errorf("the coordinate %v is not as long as its axis of %v: save it with one entry for each", declared.coordinate, u)
		}
	}
	for _, role := range []role{xAxis, timeAxis} {
		if len(vectors[role]) > 0 && !role.fitsSomeAxis(vectors[role], u) {
			return fmt.Errorf("the coordinate %v is as long as no axis of %v: save it with one entry for each", vectors[role][0], u)
		}
	}
	if !slices.Contains(names, "") {
		return fmt.Errorf("the axes of %v are %q: a field needs more than one time, one or two directions in space and perhaps trajectories; if it has those, name them with --axes", u, names)
	}
	return fmt.Errorf("%s do not fit separate axes of %v: save an entry for each point and each time", list(slices.Concat(vectors[:]...)), u)
}

func (r role) fitsSomeAxis(vectors []variable, u variable) bool {
	return slices.ContainsFunc(u.shape, func(n int) bool { return n > 1 && r.fitting(vectors, n) != nil })
}

// normalAxes rewrites a user's list of axes as spell would. The list may name or leave out u's axes of length 1.
func normalAxes(text string, u variable) string {
	words, shape := strings.Split(text, ","), asKnown(u, u.shape)
	var normal []string
	for i, word := range words {
		if len(words) != len(shape) || shape[i] > 1 {
			if r, known := roleOf(strings.TrimSpace(word)); known {
				word = r.String()
			}
			normal = append(normal, word)
		}
	}
	return strings.Join(normal, ",")
}
