package table_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/table"
)

func ExampleTable_CSV() {
	fmt.Print(table.Table{
		Header: []string{"arm", "error", "gain"},
		Rows:   [][]string{{"=SUM(A1:A9)", "1.7e-05", "−0.5"}, {`a, "b"`, "+Inf"}},
	}.CSV())
	// Output:
	// arm,error,gain
	// '=SUM(A1:A9),1.7e-05,-0.5
	// "a, ""b""",Inf,
}

func TestCSVStartsNoFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+=@ \t\r\n",;a1]*a[-+=@",;]*`).Draw(t, "text")
		saved := table.Table{Header: []string{text, "b"}, Rows: [][]string{{"c", text}}}.CSV()
		rows, err := csv.NewReader(strings.NewReader(saved)).ReadAll()
		if err != nil || len(rows) != 2 {
			t.Fatalf("read back %q, %v", rows, err)
		}
		for _, cell := range []string{rows[0][0], rows[1][1]} {
			if strings.ReplaceAll(cell, "'", "") != strings.Join(strings.Fields(text), " ") {
				t.Fatalf("read back %q", cell)
			}
			for part := range strings.SplitSeq(cell, ";") {
				if strings.IndexAny(strings.TrimLeft(part, ` "`), "-+=@") == 0 {
					t.Fatalf("%q starts a formula", cell)
				}
			}
		}
	})
}

func TestColumnsAreNumbersOnlyIfAllTheirCellsAre(t *testing.T) {
	got := fmt.Sprint(table.Table{
		Header: []string{"a/b", "error", "error"},
		Rows:   [][]string{{"−1e-3", "0.5", "007", "+Inf"}, {"", "diverged", "1", "2"}},
	}.Columns())
	if want := "[{a_b [-0.001 NaN] []} {error [] [0.5 diverged]} {error_3 [] [007 1]} {_4 [+Inf 2] []}]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
