package datasets

import "slices"

// fnoLayout adds what the names of the original FNO data imply. Its files have no x.
func fnoLayout(variables []variable) []variable {
	if len(coordinatesFor(variable{}, variables)[xAxis]) > 0 {
		return variables
	}
	a, u, input, output := find(variables, "a"), find(variables, "u"), find(variables, "input"), find(variables, "output")
	switch {
	case related(a, u, 2, 2) && slices.Equal(a.shape, u.shape) && len(coordinatesFor(variable{}, variables)[timeAxis]) == 0:
		pair := stacked("a,u", 2, a.shape, func(i int, b box) (re, im []float64, err error) { return []*variable{a, u}[i].read(b) })
		pair.axes, pair.isField = append(namedAxes("time"), asKnown(*a, namedAxes("trajectory", "x"))...), true
		pair.reversed, pair.notes = a.reversed, []string{`"a" and "u" are taken as [sample, x], the first and second snapshot of each trajectory: if they are not, give --var u`}
		return append(slices.Clip(variables), pair)
	case related(a, u, 3, 4) && slices.Equal(asKnown(*a, a.shape), asKnown(*u, u.shape)[:3]):
		u.axes, u.isField = asKnown(*u, namedAxes("trajectory", "x", "y", "time")), true
	case related(input, output, 2, 3) && input.shape[0] == output.shape[0] && input.shape[1] == output.shape[2]:
		*output = startedFrom(*input, *output)
	}
	return variables
}

// related reports whether both variables exist, have these numbers of axes, are stored alike, and name no axes.
func related(a, b *variable, aAxes, bAxes int) bool {
	return a != nil && b != nil && len(a.shape) == aAxes && len(b.shape) == bAxes && a.reversed == b.reversed && a.axes == nil && b.axes == nil
}

// startedFrom is output [sample, time, x], with input [sample, x] in place of the zeros that the generator leaves at its first time.
func startedFrom(input, output variable) variable {
	started := output
	started.axes, started.isField = asKnown(output, namedAxes("trajectory", "time", "x")), true
	started.notes = []string{`"output" is taken as [sample, time, x], and "input" replaces its first snapshot if that is zero`}
	started.read = func(b box) (re, im []float64, err error) {
		if re, im, err = output.read(b); err != nil || b[1].from > 0 {
			return re, im, err
		}
		first := box{{0, b[0].count, 1}, {0, 1, 1}, {0, b[2].count, 1}}.runs(b.shape())
		for offset, length := range first {
			if largest(re[offset:][:length]) != 0 {
				return re, im, nil
			}
		}
		starts, _, err := input.read(box{b[0], b[2]})
		for offset, length := range first {
			starts = starts[copy(re[offset:][:length], starts):]
		}
		return re, im, err
	}
	return started
}
