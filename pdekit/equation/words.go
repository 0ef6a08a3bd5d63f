package equation

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// differentiated matches a word that is meant as a derivative, and captures its stem and subscript.
	differentiated = regexp.MustCompile(`^(.+?)_([xyzt_]*)$`)
	// bare matches a derivative of u that lacks its underscore.
	bare = regexp.MustCompile(`^u(x+|t)$`)
	// joined matches a derivative of u that runs into the next factor.
	joined = regexp.MustCompile(`^(u_x+)([^xyzt_].*)$`)
)

// meaning returns what a word stands for, unless it calls a function.
func meaning(word string) (*node, error) {
	switch word {
	case "u":
		return theUnknown, nil
	case "x":
		return thePosition, nil
	case "pi", "π":
		return &node{kind: pi}, nil
	case "t":
		return nil, errors.New("the right side may not depend on t, since a surrogate steps from u alone: use x, u and constants")
	case "y", "z":
		return nil, fmt.Errorf("x is the only coordinate: if %s is a coefficient, rename it", word)
	case "uu":
		return nil, errors.New("uu needs an operator: write u*u or u^2")
	}
	if _, ok := functions[word]; ok {
		return nil, fmt.Errorf("%s is a function: put its argument in brackets, as in %s(u)", word, word)
	}
	if m := bare.FindStringSubmatch(word); m != nil {
		return nil, fmt.Errorf("%s lacks its underscore: write u_%s", word, m[1])
	}
	if m := joined.FindStringSubmatch(word); m != nil {
		return nil, fmt.Errorf("%s needs an operator: write %s*%s", word, m[1], m[2])
	}
	if letters, ok := strings.CutPrefix(word, "u_"); ok {
		order, err := derivativeOrder(letters)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		return differentiate(theUnknown, order), nil
	}
	if m := differentiated.FindStringSubmatch(word); m != nil {
		return nil, notOfU(m[1], m[2])
	}
	return &node{kind: coefficient, name: word}, nil
}

// notOfU explains a derivative whose stem is not u.
func notOfU(stem, letters string) error {
	if stem == "U" {
		return fmt.Errorf("the unknown is a lower-case u: write u_%s", letters)
	}
	if factor, ok := strings.CutSuffix(stem, "u"); ok {
		if factor == "n" || factor == "m" {
			factor = stem // nu_xx has lost a u, and not only an operator.
		}
		return fmt.Errorf("%s_%s needs an operator: write %s*u_%s", stem, letters, factor, letters)
	}
	return fmt.Errorf("%s_%s reads as a derivative of %s, but u is the only unknown: write u_%s, or rename the coefficient", stem, letters, stem, letters)
}

// derivativeOrder reads the letters after an underscore.
func derivativeOrder(letters string) (int, error) {
	switch other := strings.Trim(letters, "x"); {
	case letters != "" && other == "":
		return len(letters), nil
	case letters == "t":
		return 0, errors.New("the time derivative must come first and only once, as in u_t = u_xx")
	case strings.Trim(other, "t") != "" || other == "":
		if strings.ContainsAny(other, "yz") && strings.Trim(other, "xyz") == "" {
			return 0, errors.New("x is the only coordinate, so write u_x, u_xx and so on")
		}
		return 0, errors.New("a subscript is one x for each derivative, as in u_x and u_xx")
	case strings.Contains(letters, "x"):
		return 0, errors.New("mixed derivatives in x and t are not supported, since the equation must give u_t by itself")
	}
	return 0, errors.New("the equation must be first order in time, since one snapshot of u is the whole state")
}
