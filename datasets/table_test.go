package datasets_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/datasets"
)

func ExampleReadTable() {
	table, _ := datasets.ReadTable("plots.csv", strings.NewReader("Plots;\n\nRain;Crop\n1,5;Poor\n;good\n3;fair\n"))
	rain, _ := table.Numbers("rain")
	crop, _ := table.Target("crop", "poor", "fair=good")
	fmt.Println(rain, crop.Values, table.Notes)
	// Output: {Rain [1.5 NaN 3]} [0 1 1] [What is above line 3 is taken as a title, and left out.]
}

// targetOf reads a column y, whose cells are given with bars between them.
func targetOf(cells string, order ...string) (datasets.Target, error) {
	table, err := datasets.ReadTable("t.csv", strings.NewReader("x;y\n0;"+strings.ReplaceAll(cells, "|", "\n0;")))
	if err != nil {
		return datasets.Target{}, err
	}
	return table.Target("y", order...)
}

func TestTargets(t *testing.T) {
	for _, c := range []struct{ cells, order, want string }{
		{"10|2|2.0|-0|0", "", "[0 2 10] [2 1 1 0 0]"},
		{"Yes|no|NO", "", "[no yes] [1 0 0]"},
		{"0,5|1,5", "", "[0.5 1.5] [0 1]"},
		{"0.5|1|2", "", "[] [0.5 1 2]"},
		{"1|2|3|4|5|6|7|8|9|10|11", "", "[] [1 2 3 4 5 6 7 8 9 10 11]"},
		{"5|1|3.0|4", "5 1 3=4", "[5 1 3=4] [0 1 2 2]"},
		{">=5|<5", "<5 >=5", "[<5 >=5] [1 0]"},
		{"low|high", "", `have no order: list "low", "high"`},
		{"low|high|hgih", "low high", `line 4, column "y": the class "hgih" has no place in the order`},
		{"low|high", "low hihg", `no row has the class "hihg"`},
		{"low|high", "low high Low", `the class "Low" twice`},
		{"0.5|1.5|2.5x", "", `line 4, column "y": "2.5x" is not a number`},
		{"0.5|1.5|inf", "", `line 4, column "y": "inf" is not a finite number`},
		{"1|1", "", "needs 2 to 50 classes"},
		{"1|2|Total", "", `line 4, column "y": "Total" marks a row of totals`},
	} {
		target, err := targetOf(c.cells, strings.Fields(c.order)...)
		got := fmt.Sprint(target.Classes, target.Values)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in the order %q: got %s, want %s", c.cells, c.order, got, c.want)
		}
	}
}

func TestColumnsAndGroups(t *testing.T) {
	table, err := datasets.ReadTable("t.csv", strings.NewReader("a,A,b,b,site,gap\n-0.1,1,0,0,Oak,1\n0.1,1.0,0,0,oak ,\n1.9,1,0,0,ash,2\n2,3,0,0,ash,NA\n"))
	if err != nil {
		t.Fatal(err)
	}
	having, _ := table.Having("gap")
	for _, c := range [][2]string{
		{fmt.Sprint(table.Numbers("A")), "[1 1 1 3]"},
		{fmt.Sprint(table.Numbers("b")), `two columns named "b"`},
		{fmt.Sprint(table.Numbers("stie")), `no column "stie": its columns are "a", "A"`},
		{fmt.Sprint(table.Blocks(2, "a")), "[0 1 1 2]"},
		{fmt.Sprint(table.Blocks(0, "a")), "a size above 0"},
		{fmt.Sprint(table.Blocks(1, "gap")), `line 3, column "gap": the value is missing`},
		{fmt.Sprint(table.Groups("site", "A")), "[0 0 1 2]"},
		{fmt.Sprint(having.Len(), having.Notes), `2 [Rows with no "gap" are left out: 2, the first on line 3.]`},
		{fmt.Sprint(having.Numbers("site")), `line 2, column "site": "Oak" is not a number`},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestFoldsKeepGroupsWholeAndClassesEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, seed := rapid.IntRange(2, 6).Draw(t, "folds"), rapid.Uint64().Draw(t, "seed")
		target := datasets.Target{Classes: []string{"a", "b", "c"}}
		var groups datasets.Groups
		largest := make([]float64, 3) // by class
		for class := range largest {
			for _, size := range rapid.SliceOfN(rapid.IntRange(1, 9), count, 30).Draw(t, "sizes") {
				target.Values = append(target.Values, slices.Repeat([]float64{float64(class)}, size)...)
				groups, largest[class] = append(groups, slices.Repeat([]int{groups.Count()}, size)...), max(largest[class], float64(size))
			}
		}
		if rapid.Bool().Draw(t, "rows") {
			groups, largest = nil, []float64{1, 1, 1}
		}
		folds, err := datasets.Folds(target, groups, count, seed)
		if err != nil {
			t.Fatal(err)
		}
		for row := 1; row < len(groups); row++ {
			if groups[row] == groups[row-1] && folds[row] != folds[row-1] {
				t.Fatalf("group %d is split", groups[row])
			}
		}
		for class, most := range largest {
			held := make([]float64, count)
			for row, fold := range folds {
				if int(target.Values[row]) == class {
					held[fold]++
				}
			}
			if slices.Min(held) == 0 || slices.Max(held)-slices.Min(held) > most {
				t.Fatalf("class %d is spread as %v, in groups of at most %g", class, held, most)
			}
		}
	})
}

func TestFoldsOfBlocks(t *testing.T) {
	table := datasets.SyntheticFires(4000, 0)
	heat, _ := table.Target("temperature_c")
	blocks, _ := table.Blocks(2, "lat", "lon")
	first, err := datasets.Folds(heat, blocks, 5, 0)
	if err != nil {
		t.Fatal(err)
	}
	second, _ := datasets.Folds(heat, blocks, 5, 1)
	var sizes, sums [5]float64
	var shared [5][5]float64
	for row, fold := range first {
		sizes[fold]++
		sums[fold] += heat.Values[row]
		shared[fold][second[row]]++
	}
	for fold, size := range sizes {
		if mean := sums[fold] / size; math.Abs(size-800) > 40 || math.Abs(mean-sums[0]/sizes[0]) > 0.3 || slices.Max(shared[fold][:]) > size/2 {
			t.Errorf("fold %d has %g rows of mean %.2f, which another seed deals as %v", fold, size, mean, shared[fold])
		}
	}
	rare, _ := targetOf("0|0|0|0|0|1|1")
	if _, err := datasets.Folds(rare, nil, 3, 0); err == nil || !strings.Contains(err.Error(), `the class "1" of "y" is too rare for 3 folds, being in only 2`) {
		t.Errorf("a rare class gave %v", err)
	}
}
