package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// crops is a table in which the yield falls with frost, rises with rain, and differs by place.
func crops() string {
	random := rand.New(rand.NewPCG(1, 2))
	text := "frost,rain,east,north,fold,yield,grade\n"
	for row := range 600 {
		frost, rain, east, north := random.Float64(), random.Float64(), 10*random.Float64(), 10*random.Float64()
		yield := 2*rain - 2*frost + east/10 + 0.1*random.NormFloat64()
		text += fmt.Sprintf("%.2f,%.2f,%.2f,%.2f,%d,%.4f,%s\n", frost, rain, east, north, row%3, yield, []string{"poor", "fair", "good"}[int(min(2, max(0, yield+1)))])
	}
	return text
}

func priceOf(t *testing.T, text, args string) outcome {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crops.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return outcomeOf(t.Context(), append([]string{"price", path, "--scale", "smoke"}, strings.Fields(args)...)...)
}

type pricedProtocols map[string]struct {
	Free, Constrained, Ablated, Price, Gap, Floor float64
	Interpretable                                 bool
}

func protocolsOf(t *testing.T, got outcome) pricedProtocols {
	t.Helper()
	var result struct{ Protocols pricedProtocols }
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.code != 0 {
		t.Fatalf("got %+v, %v", got, err)
	}
	return result.Protocols
}

func TestPriceOfRightAndWrongSigns(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for _, target := range []string{"yield", "grade --order poor,fair,good"} {
		args := "--json --free east,north --blocks east,north:1.5 --point east --fold-column fold --target " + target
		right := protocolsOf(t, priceOf(t, crops(), args+" --monotone frost=-,rain=+"))
		wrong := protocolsOf(t, priceOf(t, crops(), args+" --monotone frost=+,rain=-"))
		screen := protocolsOf(t, priceOf(t, crops(), args+" --monotone frost=+,rain=- --screen"))
		for _, name := range []string{"iid", "point", "spatial", "given"} {
			r, w := right[name], wrong[name]
			if r.Gap < 0.3 || math.Abs(r.Price) > 0.05 || w.Price < 0.9*w.Gap || !w.Interpretable || screen[name].Gap != w.Gap ||
				w.Price != w.Free-w.Constrained || w.Gap != w.Free-w.Ablated {
				t.Errorf("%s, %s: the right signs gave %+v, and the wrong ones %+v", target, name, r, w)
			}
		}
	}
}

func TestPriceReadsASpreadsheetsFile(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	const args = "--json --target grade --order poor,fair,good --monotone frost=-,rain=+ --free east"
	saved := "\ufeffCrops of 2020;;;;;;\r\n;;;;;;\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(strings.ToUpper(crops())) + ";;;;;;\r\n"
	if got, want := protocolsOf(t, priceOf(t, saved, args))["iid"], protocolsOf(t, priceOf(t, crops(), args))["iid"]; got != want || got.Gap == 0 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPriceNamesMistakes(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	const prior = " --monotone frost=-,rain=+"
	for _, c := range []struct {
		row, args string
		code      int
		says      string
	}{
		{"", "--target yeild" + prior, exitFailure, `no column "yeild": its columns are "frost"`},
		{"", "--target grade" + prior, exitFailure, "--order"},
		{"0,0,0,0,0,0,best", "--target grade --order poor,fair,good" + prior, exitFailure, `line 602, column "grade": the class "best" has no place`},
		{"0,0,0,0,0,0,best", "--target grade --order poor,fair,good,best" + prior, exitFailure, `the class "best" of "grade" is too rare for 5 folds`},
		{"0,dry,0,0,0,0,poor", "--target yield" + prior, exitFailure, `line 602, column "rain": "dry" is not a number`},
		{"0,0,0,0,0,,poor", "--target yield" + prior, 0, "left out: 1, the first on line 602"},
		{"", "--target yield --free yield" + prior, exitFailure, "named twice"},
		{"", "--target yield --fold-column east" + prior, exitFailure, "2 to 100 folds"},
		{"", "--target yield --blocks east,north:50" + prior, exitFailure, "too few for 5 folds"},
		{"", "--target yield --blocks east,north" + prior, exitUsage, "lat,lon:2"},
		{"", "--target yield --monotone rain", exitUsage, "NAME=+"},
		{"", prior, exitUsage, "--target"},
	} {
		if got := priceOf(t, crops()+c.row, c.args); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%s: got %+v, want exit %d and %q", c.args, got, c.code, c.says)
		}
	}
}

func TestRunWildfire(t *testing.T) {
	if os.Getenv("PDEKIT_DATA") == "" {
		t.Skip("set PDEKIT_DATA to a folder that holds wildfire/FiresRu.csv")
	}
	t.Setenv("PDEKIT_STORE", t.TempDir())
	for _, fresh := range []bool{true, false} {
		got := outcomeOf(t.Context(), strings.Fields("run wildfire --scale smoke --json --set config=closed,k5 --set folds=paper --set arms=phys")...)
		var result struct {
			Rows []struct {
				Config, Protocol, Arm string
				Score                 float64
			}
			Trained int
		}
		if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || len(result.Rows) != 2*3*3 || (result.Trained > 0) != fresh {
			t.Fatalf("got %+v, %v", got, err)
		}
		if first := fmt.Sprintf("%.3v", result.Rows[0]); first != "{clo iid MAJ 0.313}" {
			t.Errorf("the first row is %s", first)
		}
	}
	for _, set := range []string{"config=b3", "folds=mine", "arms=mono", "protocol=time"} {
		if got := outcomeOf(t.Context(), "run", "wildfire", "--set", set); got.code != exitUsage {
			t.Errorf("%s: got %+v", set, got)
		}
	}
}
