package equation_test

import (
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
)

func TestTextAndLaTeXHaveOnlyTheBracketsTheyNeed(t *testing.T) {
	for _, c := range []struct{ in, text, latex string }{
		{"-(u*u_x) + ((nu)*u_xx)", "-u*u_x + nu*u_xx", `-u\,u_x + \nu\,u_{xx}`},
		{"eps*u_xx+u-u**3", "eps*u_xx + u - u^3", `\varepsilon\,u_{xx} + u - u^{3}`},
		{"-(u^2/2)_x", "-(u^2/2)_x", `-\left(\frac{u^{2}}{2}\right)_x`},
		{"u - (u_x - u) + -u/2", "u - (u_x - u) - u/2", `u - \left(u_x - u\right) - \frac{u}{2}`},
		{"(-u)^2 - -u^2", "(-u)^2 + u^2", `\left(-u\right)^{2} + u^{2}`},
		{"(u^2)^3*(u/2)^2", "(u^2)^3*(u/2)^2", `\left(u^{2}\right)^{3}\,\left(\frac{u}{2}\right)^{2}`},
		{"(u_x)_x/(2*pi)", "u_xx/(2*pi)", `\frac{u_{xx}}{2\,\pi}`},
		{"u_yx + (y*u)_y", "u_xy + (y*u)_y", `u_{xy} + \left(y\,u\right)_y`},
		{"lap(u_x)^2 - laplacian(lap(u+1))", "lap(u)_x^2 - lap(lap(u + 1))", `\left(\nabla^{2} u_x\right)^{2} - \nabla^{4} \left(u + 1\right)`},
		{"2.5e-7*u*3 + 1e-5", "2.5e-07*u*3 + 1e-05", `2.5 \times 10^{-7}\,u \cdot 3 + 10^{-5}`},
		{"c1*k_on*Re*nu_0*a_b_c", "c1*k_on*Re*nu_0*a_b_c", `c_1\,k_{\mathrm{on}}\,\mathrm{Re}\,\nu_0\,a_{\mathrm{b\_c}}`},
		{"abs(u)*sqrt(sech(x))", "abs(u)*sqrt(sech(x))", `\left|u\right|\,\sqrt{\operatorname{sech}\left(x\right)}`},
	} {
		e := equation.MustParse("u_t = " + c.in)
		if got := e.String(); got != "u_t = "+c.text {
			t.Errorf("%s: text is %s", c.in, got)
		}
		if got := e.LaTeX(); got != "u_t = "+c.latex {
			t.Errorf("%s: LaTeX is %s", c.in, got)
		}
	}
}

func TestNegativeValuesAreWrittenSafely(t *testing.T) {
	if got, want := equation.MustParse("u_t = -c*u_x + c*u + c^2").With("c", -2).String(), "u_t = 2*u_x - 2*u + (-2)^2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
