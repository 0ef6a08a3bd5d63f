package equation

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// LaTeX returns the equation for math mode, with no delimiters. Coefficients keep their names, and their values follow.
func (e Equation) LaTeX() string {
	if e.rate == nil {
		return `\text{` + e.String() + `}`
	}
	parts := []string{"u_t = " + format(e.rate, nil, latex)}
	for _, name := range slices.Sorted(maps.Keys(e.values)) {
		parts = append(parts, latexName(name)+" = "+format(constant(e.values[name]), nil, latex))
	}
	return strings.Join(parts, `, \quad `)
}

var latex = notation{`\left(`, `\right)`, func(s notation, n *node, a, b piece) piece {
	switch n.kind {
	case number:
		return latexNumber(n.value)
	case pi:
		return piece{`\pi`, atomLevel}
	case product:
		right, between := s.following(b, productLevel), `\,`
		// Side by side, 2 and 3 would read as 23, and 2 and a fraction as a mixed number.
		if right[0] >= '0' && right[0] <= '9' || strings.HasPrefix(right, `\frac`) && n.a.kind == number {
			between = ` \cdot `
		}
		return piece{s.leading(a, productLevel) + between + right, productLevel}
	case quotient:
		if a.signed() && a.level > sumLevel {
			return piece{`-\frac{` + a.text[1:] + "}{" + b.text + "}", productLevel}
		}
		return piece{`\frac{` + a.text + "}{" + b.text + "}", powerLevel}
	case power:
		return piece{s.leading(a, atomLevel) + "^{" + b.text + "}", powerLevel}
	case call:
		switch n.name {
		case "abs":
			return piece{`\left|` + a.text + `\right|`, atomLevel}
		case "sqrt":
			return piece{`\sqrt{` + a.text + "}", powerLevel}
		case "sech":
			return piece{`\operatorname{sech}` + s.open + a.text + s.close, atomLevel}
		}
		return piece{`\` + n.name + s.open + a.text + s.close, atomLevel}
	case derivative:
		if n.a.kind != unknown {
			a.text = s.open + a.text + s.close
		}
		if index := letters(n.order); index != "" {
			a.text = subscripted(a.text, index)
		}
		if n.order.Laplacians > 0 {
			return piece{`\nabla^{` + strconv.Itoa(2*n.order.Laplacians) + "} " + a.text, powerLevel}
		}
		return piece{a.text, atomLevel}
	}
	return piece{latexName(n.name), atomLevel}
}}

func latexNumber(value float64) piece {
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(value, 'g', -1, 64), "e")
	if !scientific {
		return piece{digits, atomLevel}
	}
	tens := "10^{" + strings.Trim(exponent[:1], "+") + strings.TrimLeft(exponent[1:], "0") + "}"
	if digits == "1" {
		return piece{tens, powerLevel}
	}
	return piece{digits + ` \times ` + tens, productLevel}
}

var (
	greek = strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon
		phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega`)
	// indexed captures the stem and the index of names such as c1 and k_on.
	indexed = regexp.MustCompile(`^(\pL+)(?:_(.+)|(\d+))$`)
)

func latexName(name string) string {
	if m := indexed.FindStringSubmatch(name); m != nil {
		return subscripted(latexWord(m[1]), latexWord(m[2]+m[3]))
	}
	return latexWord(name)
}

func latexWord(word string) string {
	switch {
	case word == "eps":
		return `\varepsilon`
	case slices.Contains(greek, word):
		return `\` + word
	case utf8.RuneCountInString(word) == 1 && word != "_" || strings.Trim(word, "0123456789") == "":
		return word
	}
	return `\mathrm{` + strings.ReplaceAll(word, "_", `\_`) + "}"
}

func subscripted(stem, index string) string {
	if len(index) == 1 {
		return stem + "_" + index
	}
	return stem + "_{" + index + "}"
}
