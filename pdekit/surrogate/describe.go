package surrogate

import "strings"

// Model returns the model that the layout was traced from.
// An [FNO] has its defaults filled in, so that it is the same model whatever they later become.
func (l *Layout) Model() Model {
	f, ok := l.model.(FNO)
	if !ok {
		return l.model
	}
	f.Depth = 0
	for _, p := range l.Params {
		// Each block has one such parameter, whose last axes are the modes and the width twice.
		if last := len(p.Dims) - 1; strings.HasPrefix(p.Name, "/block") && strings.HasSuffix(p.Name, "/spectral/real") {
			f.Width, f.Modes, f.Depth = p.Dims[last], p.Dims[last-2], f.Depth+1
		}
	}
	return f
}
