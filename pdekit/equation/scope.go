package equation

import "regexp"

// beyond matches what users write after an equation and pdekit cannot solve. Each pattern captures where that starts.
var beyond = []struct {
	pattern *regexp.Regexp
	reason  string
}{
	{
		regexp.MustCompile(`(?s)=.*?\b([^\Wu]\w*_t)\b.*=`),
		"systems are not supported: give one equation, for the one unknown u",
	},
	{
		regexp.MustCompile(`(?s)=.*?\b(u\s*\(\s*x\s*,\s*(?:y\s*,\s*)?(?:t\s*=\s*)?0\s*\)\s*=|u_?0\s*(?:\([^=]*\))?\s*=)`),
		"the start is not part of the equation: it comes from the data, or from the fields given to solve.Run",
	},
	{
		regexp.MustCompile(`(?is)=.*?\b(u(?:_[xyn]+)?\s*(?:\([^=]*\)\s*=|\|_?[{(]?\s*[xy]\s*=|=\s*\S+\s+(?:at|on|for)\b)|(?:dirichlet|neumann|robin|walls?|boundary|bcs?|periodic|no.flux)\b)`),
		"boundary conditions cannot be given: the domain is always periodic, because derivatives are taken by Fourier series, " +
			"so walls and other Dirichlet or Neumann boundaries are not supported; for a periodic problem write the equation alone",
	},
}

// outOfScope returns the reason why text that does not parse is a problem of another kind, or nil.
func outOfScope(text string) error {
	for _, b := range beyond {
		if at := b.pattern.FindStringSubmatchIndex(text); at != nil {
			return syntaxError(text, at[2], b.reason)
		}
	}
	return nil
}
