package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

func Example() {
	s, _ := sheet.Read(strings.NewReader("Station 4;;\n\nt;x;u\n0;0,5;1.250,75\n"))
	u, _ := s.Number(s.Rows[0][2])
	fmt.Println(s.Header, s.Lines, u)
	// Output: [t x u] [4] 1250.75
}

func TestEverySavedFormGivesTheSameNumbers(t *testing.T) {
	const clean = "a,b,c\n1,2.5,-3\n4,5,6e2\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":          utf16,
		"decimal comma":   "a;b;c\n1;2,5;−3\n4;5;6e2",
		"hint":            "sep=;\na;b;c\n1;2.5;-3\n4;5;600\n",
		"spaces":          "  a  b\tc \n  1  2.5 -3\n  4  5   600 \n",
		"padded":          "a, b, \"c\"\n1, 2.5, -3\n4, 5, 600\n",
		"title":           "My nice table\n\n" + clean,
		"padded title":    "Fires,,\n,,\n" + clean + ",,\n   \n",
		"comments":        "# made by \"me\n" + clean + "# end\n",
		"savetxt":         "# a b c\n1 2.5 -3\n4 5 600\n",
		"unnamed columns": ",a,b,c,\n,1,2.5,-3,\n,4,5,600,\n",
	} {
		s, err := sheet.Read(strings.NewReader(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var got []float64
		for _, row := range s.Rows {
			for _, cell := range row {
				value, err := s.Number(cell)
				if err != nil {
					t.Errorf("%s: %v", name, err)
				}
				got = append(got, value)
			}
		}
		if diff := cmp.Diff([]float64{1, 2.5, -3, 4, 5, 600}, got) + cmp.Diff([]string{"a", "b", "c"}, s.Header); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestRowsAndTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n\n3 4\n":                       `[] [["1" "2"] ["3" "4"]] [1 3]`,
		"oak,2\nash,4\n":                     `[] [["oak" "2"] ["ash" "4"]] [1 2]`,
		"t,0.1,0.2\n0,1,2\n":                 `["t" "0.1" "0.2"] [["0" "1" "2"]] [2]`,
		"a\tb\tc\n1\t\t3\n":                  `["a" "b" "c"] [["1" "" "3"]] [2]`,
		"a,b\n#N/A,1\n\"x\ny\",2\n5\" x,3\n": `["a" "b"] [["#N/A" "1"] ["x\ny" "2"] ["5\" x" "3"]] [2 3 5]`,
		"u\n1\n2\n":                          `["u"] [["1"] ["2"]] [2 3]`,
	} {
		s, err := sheet.Read(strings.NewReader(text))
		if got := fmt.Sprintf("%q %q %d", s.Header, s.Rows, s.Lines); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "no rows",
		"a,b\n":                    "no rows under it",
		"PK\x03\x04\x00":           "not plain text",
		"a,b\n1,2\n3\n4,5\n":       "line 3 has 1 cells",
		"1\n2,3\n4,5\n":            "line 1 has 1 cells",
		"a,b\n1,2\n3,4,5\n":        "line 3 has 3 cells",
		"a,b\n1,2\n3,\"x\n4,5\n":   "line 3 opens a quote",
		"a;b\n1,234;2\n":           "decimal or a count of thousands",
		"a;b\n1.234;2\n":           "decimal or a count of thousands",
		"a;b\n1.5;2,5\n3,5;4\n":    "decimal mark ','",
		"a,b\n\"1,5\",2.5\n3.5,4,": "decimal mark '.'",
		"a,b\n12 kg,2\n":           `"12 kg" is not a number`,
	} {
		s, err := sheet.Read(strings.NewReader(text))
		if err == nil {
			_, err = s.Number(s.Rows[0][0])
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
