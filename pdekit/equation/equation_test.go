package equation_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// wave is u = 2 + sin x.
var wave = field.Circle(64).Sample(func(x float64) float64 { return 2 + math.Sin(x) })

func rate(t rapid.TB, e equation.Equation, u field.Field) []float64 {
	t.Helper()
	f, err := e.Rate(u)
	if err != nil {
		t.Fatal(err)
	}
	return f.Values
}

func TestRateMatchesTheFormula(t *testing.T) {
	for text, formula := range map[string]func(x, u, ux, uxx float64) float64{
		"u_t = -u*u_x + 0.1*u_xx":     func(_, u, ux, uxx float64) float64 { return -u*ux + 0.1*uxx },
		"u_t + u*u_x - u_xx = 0":      func(_, u, ux, uxx float64) float64 { return -u*ux + uxx },
		"u_t - u = x":                 func(x, u, _, _ float64) float64 { return x + u },
		"u_t = 1 + 2*u^3 - u**2":      func(_, u, _, _ float64) float64 { return 1 + 2*u*u*u - u*u },
		"u_t = -u^2 + u^-1 + 2^3^2":   func(_, u, _, _ float64) float64 { return -u*u + 1/u + 512 },
		"u_t = u/2/u_xx^0 - u - u":    func(_, u, _, _ float64) float64 { return -1.5 * u },
		"u_t = (u^2/2)_x + (3)_x":     func(_, u, ux, _ float64) float64 { return u * ux },
		"u_t = sin(u)_x + u_x^2":      func(_, u, ux, _ float64) float64 { return math.Cos(u)*ux + ux*ux },
		"u_t = 2^u*cos(pi*x)":         func(x, u, _, _ float64) float64 { return math.Exp2(u) * math.Cos(math.Pi*x) },
		"u_t = sinh(u_x) + 2*cosh(u)": func(_, u, ux, _ float64) float64 { return math.Sinh(ux) + 2*math.Cosh(u) },
		"u_t = tan(u_x) + 2*sech(u)":  func(_, u, ux, _ float64) float64 { return math.Tan(ux) + 2/math.Cosh(u) },
		"u_t = sqrt(u)*abs(u_x)":      func(_, u, ux, _ float64) float64 { return math.Sqrt(u) * math.Abs(ux) },
		"u_t = exp(u)*log(u)/tanh(u)": func(_, u, _, _ float64) float64 { return math.Exp(u) * math.Log(u) / math.Tanh(u) },
	} {
		want := wave.Grid.Sample(func(x float64) float64 { return formula(x, 2+math.Sin(x), math.Cos(x), -math.Sin(x)) })
		if !floats.EqualApprox(rate(t, equation.MustParse(text), wave), want.Values, 1e-11) {
			t.Errorf("%s has the wrong rate", text)
		}
	}
}

func TestLinearTermsBecomeTheSymbolHoweverTheyAreBracketed(t *testing.T) {
	for _, c := range []struct {
		text      string
		atThree   complex128
		nonlinear bool
	}{
		{"nu*(u_xx+u)", -4, false},
		{"(u_x)_x", -9, false},
		{"u_xx/50", -0.18, false},
		{"-(nu*(u + u_x)_x/2)_x", 2.25 + 6.75i, false},
		{"sqrt(nu/2)*u_xxx*2", -27i, false},
		{"u^1 + 0*u^2 + 0", 1, false},
		{"u*(1-u)", 1, true},
		{"u*(1-u)*(u-nu)", -0.5, true},
		{"(2+u)^3", 12, true},
		{"((2+u)*u_x)_x", -18, true},
		{"(2+sin(x))*u_xx", -18, true},
		{"u_xx + 1", -9, true},
		{"sin(u) + u/u_x + x*u", 0, true},
	} {
		e := bound(equation.MustParse("u_t = " + c.text))
		symbol, err := e.Symbol(field.Circle(8))
		if _, nonlinear := e.Remainder(); err != nil || cmplx.Abs(symbol[3]-c.atThree) > 1e-14 || nonlinear != c.nonlinear {
			t.Errorf("%s: symbol %v, nonlinear %v, error %v", c.text, symbol, nonlinear, err)
		}
	}
}

// bound sets every coefficient to a half.
func bound(e equation.Equation) equation.Equation {
	for _, name := range e.Names() {
		e = e.With(name, 0.5)
	}
	return e
}

func TestAdvectionBecomesAFlux(t *testing.T) {
	for _, text := range []string{"u*u_x", "-6*u_x*u", "(2*u)*(u_x/3)", "u_y*u"} {
		if rest, _ := equation.MustParse("u_t = " + text).Remainder(); !strings.Contains(rest.String(), "*(u^2)_") {
			t.Errorf("%s leaves %s", text, rest)
		}
	}
}

// expression draws a polynomial in u and its derivatives, whose waves all fit on the grid.
func expression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"u", "u", "u_x", "u_xx", "u_y", "nu", "2", "0", "cos(x)", "sin(y/2)"}).Draw(t, "leaf")
	}
	forms := []string{"(%[1]s)+(%[2]s)", "(%[1]s)-(%[2]s)", "(%[1]s)*(%[2]s)", "%[1]s*%[2]s", "%[1]s-%[2]s", "-(%[1]s)", "(%[1]s)/(3*nu)", "(%[1]s)^2", "(%[1]s)_x", "(%[1]s)_y", "lap(%[1]s)/100"}
	return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), expression(t, depth-1), expression(t, rapid.IntRange(0, depth-1).Draw(t, "depth")))
}

func TestSymbolPlusRemainderIsTheRateAndTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := bound(equation.MustParse("u_t = " + expression(t, 3)))
		u := sheet
		if e.Fits(wave.Grid) == nil && rapid.Bool().Draw(t, "line") {
			u = wave
		}
		want := rate(t, e, u)
		if again := rate(t, equation.MustParse(e.String()), u); !floats.EqualApprox(again, want, 1e-6) {
			t.Fatalf("%s reads back as another equation", e)
		}
		symbol, err := e.Symbol(u.Grid)
		if err != nil {
			t.Fatal(err)
		}
		bins := u.Spectrum()
		for bin := range bins {
			bins[bin] *= symbol[bin]
		}
		got := field.FromSpectrum(u.Grid, bins).Values
		if rest, ok := e.Remainder(); ok {
			floats.Add(got, rate(t, rest, u))
		}
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Fatalf("the parts of %s do not add up", e)
		}
	})
}

func TestWarningsAreForIllPosedEquationsOnly(t *testing.T) {
	for text, want := range map[string]string{
		"-u_xx":                   "is ill-posed: with a coefficient of -1, u_xx",
		"-u*u_x - (nu*u_x)_x":     "is ill-posed: with a coefficient of -0.5, u_xx",
		"u_xx + u_xxxx + u_xxx":   "is ill-posed: with a coefficient of 1, u_xxxx",
		"-u_xx + u_xxxx - u_xxxx": "is ill-posed: with a coefficient of -1, u_xx",
		"(u^3 - u)_xx":            "is ill-posed unless",
		"-u*u_x - u_xx - u_xxxx":  "",
		"(u^3 - u - u_xx)_xx":     "",
		"5*u + u_xx - u_xxx":      "",
		"u_xxxxxx":                "",
	} {
		got := strings.Join(bound(equation.MustParse("u_t = "+text)).Warnings(), "")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if got := equation.Heat.Warnings(); got != nil {
		t.Errorf("heat with no value for nu gets %q", got)
	}
}

func TestCoefficientMistakesAreErrors(t *testing.T) {
	for want, e := range map[string]equation.Equation{
		`no coefficient "mu": it has nu`: equation.Burgers.With("mu", 1).With("nu", 1),
		"no named coefficients":          equation.MustParse("u_t = u").With("nu", 1),
		"nu is NaN":                      equation.Heat.With("nu", math.NaN()),
		"no finite value when Re = 0":    equation.MustParse("u_t = u_xx/Re").With("Re", 0),
		"no value for c":                 equation.AdvDiff.With("nu", 1),
		"there is no equation":           {},
		"undefined for this u":           equation.MustParse("u_t = log(-u)"),
	} {
		if _, err := e.Rate(wave); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(equation.Burgers.With("mu", 1).Warnings()) != 1 {
		t.Error("a name that the equation lacks gets no warning")
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	first := equation.Heat.With("nu", 1)
	second := first.With("nu", 2)
	if got := fmt.Sprint(equation.Heat, "; ", first, "; ", second); got != "u_t = nu*u_xx; u_t = 1*u_xx; u_t = 2*u_xx" {
		t.Error(got)
	}
}
