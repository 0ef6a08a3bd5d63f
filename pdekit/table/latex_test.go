package table_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/table"
)

func ExampleTable_LaTeX() {
	fmt.Print(table.Table{
		Caption: "Error at ρ = 3%",
		Header:  []string{"arm", "error"},
		Rows:    [][]string{{"MONO_sc", "1.7e-05"}, {"[a] & b", "-0.5"}},
	}.LaTeX())
	// Output:
	// % Needs \usepackage{graphicx}.
	// \begin{table}[htbp]
	// \centering
	// \renewcommand{\arraystretch}{1.15}
	// \caption{Error at $\rho$ = 3\%}
	// \smallskip
	// \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{lr}
	// \hline
	// arm & error \\
	// \hline
	// MONO\_sc & $1.7\times10^{-5}$ \\
	// {}[a] \& b & $-$0.5 \\
	// \hline
	// \end{tabular}}
	// \end{table}
}

// inLaTeX returns what a table makes of one cell.
func inLaTeX(text string) string {
	_, rest, _ := strings.Cut(table.Table{Rows: [][]string{{text}}}.LaTeX(), "\\hline\n")
	cell, _, _ := strings.Cut(rest, " \\\\\n")
	return cell
}

func TestLaTeXOfText(t *testing.T) {
	for text, want := range map[string]string{
		"Δt² u₀₁ 10⁻³":      `$\Delta$t\textsuperscript{2} u\textsubscript{01} 10\textsuperscript{$-$3}`,
		"2 [-1e+03, 2e-10]": `2 [$-1\times10^{3}$, $2\times10^{-10}$]`,
		"--set a-1 3e-4x":   `-{}-set a-1 3e-4x`,
		"Łódź û u\u0302 ≠":  `\L{}\'{o}d\'{z} \^{u} \^{u} $\neq$`,
		`\input{a}$x^2$`:    `\textbackslash{}input\{a\}\$x\textasciicircum{}2\$`,
		"火\x00":             `\unicodetext{火}{U+706B}`,
		"τ\u0302 ''":        `$\hat{\tau}$ '{}'{}`,
		"*":                 `{}*`,
	} {
		if got := inLaTeX(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	escaped := regexp.MustCompile(`\\[#$%&_{}]|\\text(backslash|asciicircum|asciitilde)\{\}`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[#$%&_{}\\^~ab\n]+`).Draw(t, "text")
		if rest := escaped.ReplaceAllString(inLaTeX(text), ""); strings.Trim(rest, "ab ") != "" {
			t.Fatalf("%q is left unescaped in %s", rest, inLaTeX(text))
		}
	})
}

func TestLongTableContinuesInFurtherFloats(t *testing.T) {
	tex := table.Table{Caption: "Long", Header: []string{"head"}, Rows: slices.Repeat([][]string{{"row"}}, 100)}.LaTeX()
	for part, want := range map[string]int{`\begin{table}`: 4, `\caption`: 1, "continued": 3, "head ": 4, "row ": 100} {
		if got := strings.Count(tex, part); got != want {
			t.Errorf("%s comes %d times, want %d", part, got, want)
		}
	}
}

func TestSave(t *testing.T) {
	dir, scores := t.TempDir(), table.Table{Header: []string{"ρ"}, Rows: [][]string{{"1"}}}
	for name, want := range map[string]string{"a.csv": "ρ\n1\n", "a.TEX": scores.LaTeX()} {
		err := scores.Save(filepath.Join(dir, name))
		if got, _ := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if err := scores.Save(filepath.Join(dir, "a.xlsx")); err == nil || !strings.Contains(err.Error(), ".csv or .tex") {
		t.Errorf("got %v, want the formats named", err)
	}
}
