package datasets

import (
	"context"
	"fmt"
	"strings"

	"github.com/pdekit/lab/pdekit/equation"
)

// Family is one of the paper's benchmark equations, with the settings of its Appendix A.
type Family struct {
	// Name is the family's name on the command line, and Title its name in figures.
	Name, Title string
	// Form is the equation with its coefficients unbound.
	Form equation.Equation

	coefs                      []coefficient
	amplitude                  float64
	headlineStep, transferStep float64
}

type coefficient struct {
	name     string
	headline float64
	transfer Range
}

// The paper's five families.
var (
	Heat = Family{
		Name: "heat", Title: "Heat", Form: equation.Heat,
		coefs:     []coefficient{{"nu", 0.05, Range{0.02, 0.08}}},
		amplitude: 1, headlineStep: 1e-3, transferStep: 2e-3,
	}
	AdvDiff = Family{
		Name: "advdiff", Title: "Advection–diffusion", Form: equation.AdvDiff,
		coefs:     []coefficient{{"c", 1, Range{0.5, 1.5}}, {"nu", 0.03, Range{0.01, 0.05}}},
		amplitude: 1, headlineStep: 1e-3, transferStep: 1e-3,
	}
	Burgers = Family{
		Name: "burgers", Title: "Burgers", Form: equation.Burgers,
		coefs:     []coefficient{{"nu", 0.02, Range{0.01, 0.05}}},
		amplitude: 1, headlineStep: 1e-3, transferStep: 1e-3,
	}
	KdV = Family{
		Name: "kdv", Title: "KdV", Form: equation.KdV,
		coefs:     []coefficient{{"delta", 0.01, Range{0.002, 0.02}}},
		amplitude: 1, headlineStep: 2e-4, transferStep: 2e-4,
	}
	AllenCahn = Family{
		Name: "allencahn", Title: "Allen–Cahn", Form: equation.AllenCahn,
		coefs:     []coefficient{{"eps", 0.002, Range{0.0005, 0.005}}},
		amplitude: 0.3, headlineStep: 1e-3, transferStep: 1e-3,
	}
)

// Families lists the five families in the paper's order.
var Families = []Family{Heat, AdvDiff, Burgers, KdV, AllenCahn}

// FamilyNamed returns the family with this name or title, in any letter case.
func FamilyNamed(name string) (Family, error) {
	var names []string
	for _, f := range Families {
		if strings.EqualFold(name, f.Name) || strings.EqualFold(name, f.Title) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Family{}, fmt.Errorf("there is no family %q: choose from %s", name, strings.Join(names, ", "))
}

// String returns the family's title.
func (f Family) String() string { return f.Title }

// Equation returns the family's equation with the headline coefficients bound.
func (f Family) Equation() equation.Equation {
	eq := f.Form
	for _, c := range f.coefs {
		eq = eq.With(c.name, c.headline)
	}
	return eq
}

// HeadlineRecipe returns the recipe of the headline regime, for the family's Equation.
func (f Family) HeadlineRecipe() Recipe {
	r := headline()
	r.Amplitude, r.Step = f.amplitude, f.headlineStep
	return r
}

// TransferRecipe returns the recipe of the transfer regime, for the family's Form.
func (f Family) TransferRecipe() Recipe {
	r := headline()
	r.Amplitude, r.Step, r.Dt = f.amplitude, f.transferStep, 0.05
	r.Ranges = map[string]Range{}
	for _, c := range f.coefs {
		r.Ranges[c.name] = c.transfer
	}
	return r
}

// Headline generates the regime with fixed coefficients and Δt = 0.005.
func (f Family) Headline(ctx context.Context) (Splits, error) {
	return f.generate(ctx, f.Equation(), f.HeadlineRecipe())
}

// Transfer generates the regime with Δt = 0.05, in which each trajectory draws its own coefficients.
func (f Family) Transfer(ctx context.Context) (Splits, error) {
	return f.generate(ctx, f.Form, f.TransferRecipe())
}

func (f Family) generate(ctx context.Context, eq equation.Equation, r Recipe) (Splits, error) {
	splits, err := Generate(ctx, eq, r)
	if err != nil {
		return Splits{}, fmt.Errorf("generating %s: %w", f.Name, err)
	}
	splits.Name = f.Name
	return splits, nil
}
