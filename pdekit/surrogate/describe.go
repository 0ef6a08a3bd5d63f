package surrogate

import "strings"

// Model returns the model that the layout was traced from.
// An [FNO] has its defaults filled in, so that it is the same model whatever they later become.
func (l *Layout) Model() Model {
	if _, ok := l.model.(FNO); !ok {
		return l.model
	}
	var f FNO
	for _, p := range l.Params {
		// Each block has one such parameter, whose last axes are the modes and the width twice.
		if last := len(p.Dims) - 1; strings.HasSuffix(p.Name, "/spectral/real") {
			f = FNO{Width: p.Dims[last], Modes: p.Dims[last-2], Depth: f.Depth + 1}
		}
	}
	return f
}
