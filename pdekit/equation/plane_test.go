package equation_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
)

// sheet is u = 2 + sin x·cos(y/2), on unequal periods and sizes.
var sheet = field.Grid{N: 24, Period: 2 * math.Pi, Y: field.Axis{N: 21, Period: 4 * math.Pi, Origin: -1}}.
	SampleXY(func(x, y float64) float64 { return 2 + math.Sin(x)*math.Cos(y/2) })

func TestRateInThePlaneMatchesTheFormula(t *testing.T) {
	type point struct{ x, y, u, ux, uy, uxy float64 }
	for text, formula := range map[string]func(point) float64{
		"u_xy + 2*u_yx + (u_x)_y":       func(p point) float64 { return 4 * p.uxy },
		"-(u^2/2)_y + y*x":              func(p point) float64 { return -p.u*p.uy + p.x*p.y },
		"lap(u) + laplacian(lap(u))":    func(p point) float64 { return (-1.25 + 1.25*1.25) * (p.u - 2) },
		"lap(u)_y - lap(u_x)":           func(p point) float64 { return -1.25 * (p.uy - p.ux) },
		"lap(u^2) + lap(3)":             func(p point) float64 { return 2*(p.ux*p.ux+p.uy*p.uy) - 2.5*p.u*(p.u-2) },
		"(sin(y)*u_x)_y + sin(x)_y*u_x": func(p point) float64 { return math.Cos(p.y)*p.ux + math.Sin(p.y)*p.uxy },
	} {
		got, err := equation.MustParse("u_t = " + text).Rate(sheet)
		want := sheet.Grid.SampleXY(func(x, y float64) float64 {
			sx, cx := math.Sincos(x)
			sy, cy := math.Sincos(y / 2)
			return formula(point{x, y, 2 + sx*cy, cx * cy, -sx * sy / 2, -cx * sy / 2})
		})
		if err != nil || field.Distance(got, want) > 1e-9 {
			t.Errorf("%s has the wrong rate: %v", text, err)
		}
	}
}

func TestAnEquationMeetsAGridOfOtherDimensions(t *testing.T) {
	for _, text := range []string{"u_t = u_xx + u_yy", "u_t = sin(y)", "u_t = (u^2)_xy"} {
		e := equation.MustParse(text)
		_, rateErr := e.Rate(wave)
		_, symbolErr := e.Symbol(wave.Grid)
		for _, err := range []error{rateErr, symbolErr} {
			if err == nil || !strings.Contains(err.Error(), "the grid has only x") {
				t.Errorf("%s on a line: got %v", text, err)
			}
		}
	}
	if got, err := equation.MustParse("u_t = lap(u^2) - (u^2)_xx").Rate(wave); err != nil || got.Peak() != 0 {
		t.Errorf("on a line lap is not the second derivative: %v", err)
	}
	for text, want := range map[string]string{
		"u_xx": "acts along x alone", "lap(u) - u*u_x": "", "u - u^3": "", "2*u_xx - lap(u)": "ill-posed",
		"u_xx - u_yy": "-1, u_yy", "u_xx + u_yy + 3*u_xy": "3, u_xy", "u_xx + u_yy + 2*u_xy": "", "-u_xxxx - u_yy": "-1, u_yy",
		"-lap(u) - lap(lap(u))": "", "lap(lap(u))": "1, lap(lap(u))",
		"lap(u) + sin(x - u)*cos(y/2) + c": "", "(c*sin(x/2)^2*u_y)_y": "", "lap(u) + x*u": "not periodic in x: it jumps where x = 6.28319 meets 0",
		"((2 + sin(x)*cos(y/3))*u_y)_y": "sin(2*pi*y/12.5664)",
	} {
		got := strings.Join(equation.MustParse("u_t = "+text).WarningsOn(sheet.Grid), "")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
