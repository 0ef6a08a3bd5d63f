package datasets

import (
	"fmt"
	"slices"
	"strings"
)

// axisOrder says which axis of a variable is which. The trajectory axis is -1 if there is none.
type axisOrder struct{ trajectory, time, x int }

// orderAxes returns the order that text gives or, with no text, the only one that fits the coordinates' lengths.
func (c contents) orderAxes(text string) (axisOrder, error) {
	long := c.u.longAxes()
	if len(long) > 3 {
		return axisOrder{}, fmt.Errorf("%v has more axes than trajectory, time and x: only a scalar field in one dimension is supported", c.u)
	}
	var fitting []axisOrder
	var spellings []string
	for _, time := range long {
		for _, x := range long {
			if time == x || c.t != nil && c.t.size() != c.u.shape[time] || c.x != nil && c.x.size() != c.u.shape[x] {
				continue
			}
			order := axisOrder{trajectory: -1, time: time, x: x}
			if other := slices.IndexFunc(long, func(axis int) bool { return axis != time && axis != x }); other >= 0 {
				order.trajectory = long[other]
			}
			fitting, spellings = append(fitting, order), append(spellings, order.spell(long))
		}
	}
	choices := "--axes " + strings.Join(spellings, " or --axes ")
	switch {
	case len(fitting) == 0:
		return axisOrder{}, fmt.Errorf("%v and %v fit only one and the same axis of %v: save an entry for each point and each time", c.x, c.t, c.u)
	case text != "":
		if i := slices.Index(spellings, normalAxes(text, c.u)); i >= 0 {
			return fitting[i], nil
		}
		return axisOrder{}, fmt.Errorf("--axes %q does not fit %v and its coordinates: give %s", text, c.u, choices)
	case len(fitting) > 1:
		return axisOrder{}, fmt.Errorf("lengths do not tell the axes of %v apart, so give %s", c.u, choices)
	}
	return fitting[0], nil
}

func (o axisOrder) spell(axes []int) string {
	names := map[int]string{o.trajectory: "trajectory", o.time: "time", o.x: "x"}
	words := make([]string, len(axes))
	for i, axis := range axes {
		words[i] = names[axis]
	}
	return strings.Join(words, ",")
}

var axisAliases = map[string]string{"t": "time", "n": "trajectory", "sample": "trajectory"}

// normalAxes rewrites a user's list of axes as spell would. The list may name or leave out u's axes of length 1.
func normalAxes(text string, u variable) string {
	words := strings.Split(strings.ToLower(text), ",")
	var normal []string
	for i, word := range words {
		if len(words) == len(u.shape) && u.shape[i] == 1 {
			continue
		}
		word = strings.TrimSpace(word)
		if alias, ok := axisAliases[word]; ok {
			word = alias
		}
		normal = append(normal, word)
	}
	return strings.Join(normal, ",")
}
