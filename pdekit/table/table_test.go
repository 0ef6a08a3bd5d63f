package table_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/table"
)

func Example() {
	fmt.Println(table.Table{
		Caption: "One-step error",
		Header:  []string{"arm", "ρ", "error", "remark"},
		Rows: [][]string{
			{"physics", "0.03", "1.7e-05", "λ = 0.1"},
			{"generic", "1", "diverged"},
		},
	})
	// Output:
	// One-step error
	// arm         ρ     error  remark
	// -------  ----  --------  -------
	// physics  0.03   1.7e-05  λ = 0.1
	// generic     1  diverged
}

func TestLongRowsAndLineBreaks(t *testing.T) {
	got := table.Table{Header: []string{"a"}, Rows: [][]string{{"b\nc", "d"}}}.String()
	if want := "a\n---  -\nb c  d"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`(<b>|</td>|&amp;|["'<>&aν])+`), 3, 3).Draw(t, "texts")
		page := table.Table{Caption: texts[0], Header: texts[1:2], Rows: [][]string{texts[2:]}}.HTML()
		var parsed struct {
			Caption string `xml:"caption"`
			Header  string `xml:"thead>tr>th"`
			Cell    string `xml:"tbody>tr>td"`
		}
		if err := xml.NewDecoder(strings.NewReader(page)).Decode(&parsed); err != nil {
			t.Fatal(err)
		}
		if got := []string{parsed.Caption, parsed.Header, parsed.Cell}; !slices.Equal(got, texts) {
			t.Fatalf("read back %q from %q", got, texts)
		}
	})
}
