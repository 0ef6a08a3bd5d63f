package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

// longRows prints the wave at 7 times a third apart, with a format that takes t, x and u.
func longRows(format string, xs []float64) (rows []string) {
	for _, t := range evenTimes(7, 1.0/3) {
		for _, x := range xs {
			rows = append(rows, fmt.Sprintf(format, t, x, wave(x, t)))
		}
	}
	return rows
}

func csvOf(header string, rows []string) []byte {
	return []byte(header + "\n" + strings.Join(rows, "\n") + "\n")
}

func TestLongRowsInAnyOrderAndForm(t *testing.T) {
	forms := [][2]string{
		{"t,x,u", "%v,%v,%v"}, {"U\tTime (s)\tX [m]", "%[3]v\t%.3[1]f\t%.3[2]f"}, {"t;x;T", "%.4g;%.4g;%v"},
		{"t,x,y", "%v,%v,%v"}, {"# t x u", "%e %e %v"}, {"My run\n\nt,x,u,remark", "%v,%v,%v,fine"},
	}
	rapid.Check(t, func(t *rapid.T) {
		form, n := rapid.SampledFrom(forms).Draw(t, "form"), rapid.IntRange(9, 40).Draw(t, "points")
		rows := longRows(form[1], spaced(0, 2*math.Pi, n+1)[:n+rapid.IntRange(0, 1).Draw(t, "repeated ends")])
		rows = rapid.Permutation(append(rows, rows[:rapid.IntRange(0, 3).Draw(t, "repeated rows")]...)).Draw(t, "rows")
		got, err := readBytes(csvOf(form[0], rows), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if step, err := got.Step(); err != nil || math.Abs(step-1.0/3) > 1e-4 || got.Grid.N != n || math.Abs(got.Grid.Period-2*math.Pi) > 1e-3 || got.Len() != 1 {
			t.Fatalf("got %v, step %g, %v", got, step, err)
		}
		for j, time := range evenTimes(7, 1.0/3) {
			if want := field.Circle(n).Sample(func(x float64) float64 { return wave(x, time) }); field.Distance(got.At(0, j), want) > 1e-14 {
				t.Fatalf("snapshot %d is %v", j, got.At(0, j).Values)
			}
		}
		if exact, err := readBytes(csvOf(form[0], rows), Options{Period: 2 * math.Pi, Dt: 1.0 / 3}); err != nil || math.Abs(exact.Grid.Period-2*math.Pi) > 1e-14 {
			t.Fatalf("with the true period and step: %v, %v", exact, err)
		}
	})
}

func TestPandasLabelsAreNotValues(t *testing.T) {
	for _, text := range []string{",0,1,2,3,4\n0,3,1,-2,-1,2\n1,4,2,-1,0,3\n", "0,1,2,3,4\n3,1,-2,-1,2\n4,2,-1,0,3\n", "t\\x,5,6,7,8,9\n1,3,1,-2,-1,2\n2,4,2,-1,0,3\n"} {
		got, err := readBytes([]byte(text), Options{Axes: "t,x", Period: 5, Dt: 1})
		if err != nil || !slices.Equal(got.Values, []float64{3, 1, -2, -1, 2, 4, 2, -1, 0, 3}) {
			t.Errorf("%q: got %v, %v", text, got.Values, err)
		}
	}
}

func TestUnevenPrintedTimesStayUneven(t *testing.T) {
	for _, times := range [][]float64{{0, 0.1, 0.2, 0.4}, {0, 0.1, 0.2, 0.31}, {0, 100, 200, 301.5}} {
		if got, err := printedCoordinate("t", times).all(); err != nil || !slices.Equal(got, times) {
			t.Errorf("%v became %v, %v", times, got, err)
		}
	}
}

func TestCSVRefusals(t *testing.T) {
	rows := longRows("%.2f,%v,%.3f", spaced(0, 5, 6))
	edited := func(i int, with ...string) []byte {
		return csvOf("t,x,u", slices.Replace(slices.Clone(rows), i, i+1, with...))
	}
	for want, content := range map[string][]byte{
		`no row has t = "0.33", x = "2"`:                      edited(8),
		`no row has t = "2.00", x = "5"`:                      edited(41),
		`lines 2 and 3 give different values at t = "0.00"`:   edited(0, "0.00,0,1", "0.00,0,2"),
		`line 10, column "u": "NaN" is missing or not finite`: edited(8, "0.33,2,NaN"),
		`line 10, column "x": "two" is not a number`:          edited(8, "0.33,two,1"),
		"line 43 has 2 cells":                                 edited(41, "2.00,5"),
		`the header is ["when" "where" "u"]`:                  csvOf("when,where,u", rows),
		"there is no header":                                  csvOf("", rows),
		`two columns are named "t"`:                           csvOf("t,t,u", rows),
		"choose it with --var":                                []byte("t,x,a,b\n0,0,1,2\n"),
		`"coef_nu" differs between lines 2 and 3`:             []byte("t,x,u,coef_nu\n0,0,1,2\n0,1,1,3\n"),
		`its cell 3 is "n/a"`:                                 []byte("t,1,n/a,2,3\n0,3,1,2,1\n1,3,2,1,5\n"),
		`the first cell is "n/a"`:                             []byte("n/a,1,3,2,1\n4,3,1,2,1\n1,3,2,1,5\n"),
		"rises evenly":                                        []byte("0,1,1.5,2,2.5\n0,3,1,2,1\n1,3,2,1,5\n"),
	} {
		_, err := readBytes(content, Options{})
		wantError(t, err, want)
	}
}

func FuzzCSV(f *testing.F) {
	f.Add(string(csvOf("t,x,u", longRows("%.2f,%v,%.1f", spaced(0, 4, 5))[:10])), false)
	f.Add("run;t;x;y;u;coef_a\na;0;0;0;1,5;2\nb;0;0;0;2;3\n", false)
	f.Add("t,5,6,7,8,9\n1,3,1,-2,-1,2\n2,4,2,-1,0,3\n", false)
	f.Add(",0,1,2,3,4\n0,3,1,-2,-1,2\n1,4,2,-1,0,3\n", true)
	f.Fuzz(func(t *testing.T, text string, bare bool) {
		var opts Options
		if bare {
			opts = Options{Period: 1, Dt: 1, Axes: "t,x", Var: "u"}
		}
		if file, err := readBytes([]byte(text), opts); err == nil && file.Validate() != nil {
			t.Fatalf("the file opens, but %v", file.Validate())
		}
	})
}
