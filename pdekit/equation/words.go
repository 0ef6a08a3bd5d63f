package equation

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

var (
	// differentiated matches a word that is meant as a derivative, and captures its stem and subscript.
	differentiated = regexp.MustCompile(`^(.+?)_([xyzt_]*)$`)
	// bare matches a derivative of u that lacks its underscore.
	bare = regexp.MustCompile(`^u([xy]+|t)$`)
	// joined matches a derivative of u that runs into the next factor.
	joined = regexp.MustCompile(`^(u_[xy]+)([^xyzt_].*)$`)
)

const noThirdDimension = "x and y are the only coordinates, since three dimensions are not supported"

// laplacians are the names of the Laplacian.
var laplacians = []string{"lap", "laplace", "laplacian", "Laplacian", "Δ"}

// callable reports whether a word takes an argument in brackets.
func callable(word string) bool {
	_, ok := functions[word]
	return ok || slices.Contains(laplacians, word)
}

// meaning returns what a word stands for, unless it calls a function.
func meaning(word string) (*node, error) {
	switch word {
	case "u":
		return theUnknown, nil
	case "x", "y":
		return &node{kind: position, name: word, varies: true}, nil
	case "pi", "π":
		return &node{kind: pi}, nil
	case "t":
		return nil, errors.New("the right side may not depend on t, since a surrogate steps from u alone: use u, x, y and constants")
	case "z":
		return nil, errors.New(noThirdDimension + ": if z is a coefficient, rename it")
	case "Δu", "lapu":
		return nil, errors.New("write the Laplacian as lap(u)")
	case "uu":
		return nil, errors.New("uu needs an operator: write u*u or u^2")
	}
	if callable(word) {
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
	return fmt.Errorf("%s_%s reads as a derivative of %s, but u is the only unknown, and systems are not supported: write u_%s, or rename the coefficient", stem, letters, stem, letters)
}

// derivativeOrder reads the letters after an underscore.
func derivativeOrder(letters string) (field.Order, error) {
	order := field.Order{X: strings.Count(letters, "x"), Y: strings.Count(letters, "y")}
	switch {
	case letters == "" || strings.Trim(letters, "xyzt") != "":
		return order, errors.New("a subscript is one x or y for each derivative, as in u_x, u_xx and u_xy")
	case order.Total() == len(letters):
		return order, nil
	case strings.Contains(letters, "z"):
		return order, errors.New(noThirdDimension)
	case letters == "t":
		return order, errors.New("the time derivative must come first and only once, as in u_t = u_xx")
	case order.Total() > 0:
		return order, errors.New("mixed derivatives in space and time are not supported, since the equation must give u_t by itself")
	}
	return order, errors.New("the equation must be first order in time, since one snapshot of u is the whole state")
}
