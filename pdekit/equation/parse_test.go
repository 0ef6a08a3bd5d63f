package equation_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"pgregory.net/rapid"
)

func Example() {
	burgers := equation.MustParse("u_t + u*u_x = nu*u_xx")
	fmt.Println(burgers.Unbound())
	fmt.Println(burgers.With("nu", 0.02))
	fmt.Println(burgers.With("nu", 0.02).LaTeX())
	// Output:
	// [nu]
	// u_t = 0.02*u_xx - u*u_x
	// u_t = \nu\,u_{xx} - u\,u_x, \quad \nu = 0.02
}

func ExampleParse() {
	_, err := equation.Parse("u_t = -uu_x + nu*u_xx")
	fmt.Println(err)
	// Output:
	// column 8 of the equation: uu_x needs an operator: write u*u_x
	//   u_t = -uu_x + nu*u_xx
	//          ^
}

func TestMistakesGetTheirColumnAndAHint(t *testing.T) {
	for _, c := range []struct {
		text   string
		column int
		hint   string
	}{
		{"", 1, "starts with u_t"},
		{"-u*u_x + u_xx", 1, "starts with u_t"},
		{"u_t", 4, "expected ="},
		{"u_t =", 6, "must follow ="},
		{"u_t = u +", 10, "must follow +"},
		{"u_t = u_xz", 7, "three dimensions"},
		{"u_t = u_xc", 7, "u_x*c"},
		{"u_t = u_", 7, "one x or y for each derivative"},
		{"u_t = u_x_x", 7, "one x or y for each derivative"},
		{"u_t = uxx", 7, "write u_xx"},
		{"u_t = nuu_xx", 7, "write nu*u_xx"},
		{"u_t = nu_xx", 7, "write nu*u_xx"},
		{"u_t = u_xu", 7, "write u_x*u"},
		{"u_t = 2u", 8, "write 2*u"},
		{"u_t = u u_x", 9, "write u*u_x"},
		{"u_t = u(1-u)", 8, "write u*("},
		{"u_t + u u_x = 0", 9, "write u*u_x"},
		{"u_t = nu*(u_xx + u", 10, "never closed"},
		{"u_t = nu*u_xx)", 14, "closes nothing"},
		{"u_t = ν*u_xx − u", 14, "plain minus"},
		{"u_t = u²", 8, "u^2"},
		{"u_t = u_{xx}", 9, "braces"},
		{`u_t = \nu u_xx`, 7, "not LaTeX"},
		{"u_t = u.^2", 8, "no dot"},
		{"u_t = U_xx", 7, "lower-case u"},
		{"U_t = u_xx", 1, "lower-case u"},
		{"u_t = v_x", 7, "only unknown"},
		{"u_t = u^2_x", 10, "(u^2)_x"},
		{"u_t = ln(u)", 7, "no function ln"},
		{"u_t = sin u", 7, "sin(u)"},
		{"u_t = e^u", 7, "exp("},
		{"u_t == u", 6, "unexpected ="},
		{"u_t = u = 1", 9, "has one"},
		{"u_t = u * * u", 11, "unexpected *"},
		{"u_tt = u_xx", 1, "first order in time"},
		{"u_t = u_xxt", 7, "mixed derivatives"},
		{"u_t = u_t", 7, "only once"},
		{"u_t = (u)_z", 10, "three dimensions"},
		{"u_t = sin(z)", 11, "three dimensions"},
		{"u_t = u_yt", 7, "mixed derivatives"},
		{"u_t = uyy", 7, "write u_yy"},
		{"u_t = u_yu", 7, "write u_y*u"},
		{"u_t = Δu", 7, "lap(u)"},
		{"u_t = ∇²u", 7, "lap(u)"},
		{"u_t = |u|", 7, "abs(u)"},
		{"u_t = lap u", 7, "lap(u)"},
		{"u_t = div(u*grad(u))", 7, "(u*u_x)_x + (u*u_y)_y"},
		{"u_t = lap(lap(lap(lap(u_y))))", 10, "order 9"},
		{"u_t = u_xx, u(0) = 0", 13, "always periodic"},
		{"u_t = u_xx; u(0,t) = u(1,t) = 0", 13, "always periodic"},
		{"u_t = u_xx\nu_x(0, t) = 0", 12, "always periodic"},
		{"u_t = u_xx, u = 0 at x = 0", 13, "always periodic"},
		{"u_t = u_xx, u|x=0 = 0", 13, "always periodic"},
		{"u_t = lap(u) with Neumann walls", 19, "always periodic"},
		{"u_t = u_xx, u(x,0) = sin(x)", 13, "the start is not part"},
		{"u_t = v; v_t = u_xx", 10, "systems are not supported"},
		{"u_t = u_xx - u*v\nv_t - v_xx = u*v", 18, "systems are not supported"},
		{"u_t = sin(t)", 11, "may not depend on t"},
		{"u_t = u/(1-1)", 8, "no finite value"},
		{"u_t = log(-1)*u", 10, "no finite value"},
		{"u_t = 1e999*u", 7, "too large"},
		{"u_t = (u*u_xxxxx)_xxxx", 18, "order 9"},
		{"u_t = " + strings.Repeat("(", 100), 39, "nested more than 32"},
	} {
		_, err := equation.Parse(c.text)
		var syntax *equation.SyntaxError
		if !errors.As(err, &syntax) || syntax.Column != c.column || !strings.Contains(syntax.Problem, c.hint) {
			t.Errorf("%q: want column %d and %q, got %v", c.text, c.column, c.hint, err)
		}
	}
	if _, err := equation.Parse("u_t = u" + strings.Repeat("+u", equation.MaxLength)); err == nil {
		t.Error("text past the limit was accepted")
	}
}

func TestAnyRunOfTokensParsesOrFailsCleanly(t *testing.T) {
	tokens := strings.Fields(`u u_x u_t _x _y x y lap nu sin 2 0 . + - * / ^ ** ( ) = − _`)
	rapid.Check(t, func(t *rapid.T) {
		text := "u_t" + rapid.SampledFrom([]string{"", "=", "=u"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 8).Draw(t, "tokens"), "")
		e, err := equation.Parse(text)
		if (err == nil) != (e.Err() == nil) {
			t.Fatalf("%q: Parse says %v, and the equation %v", text, err, e.Err())
		}
	})
}
