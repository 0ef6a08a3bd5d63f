//go:build system

package systemtest

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// formulas use each extension that a report carries, each alphabet, and the commands that typeset.js restores.
var formulas = []string{
	`\texttip{a}{b} \bbox[2px]{a} \braket{a|b} \cancel{a} \centernot\to \enclose{circle}{a} \xtwoheadrightarrow{a}`,
	`\textcolor{blue}{a} \degree \class{b}{a} \coloneqq \textpm \text{\textbf{a}} \unicode{x2200} \Upgamma \verb|a|`,
	`\newcommand{\same}[1]{#1} \same{a} \begin{CD} a @>>> b \end{CD} \begin{array}{c} \cellcolor{yellow} a \\ b \end{array}`,
	`\begin{prooftree} \AxiomC{a} \UnaryInfC{b} \end{prooftree}`,
	`\begin{numcases}{f=} a & b \end{numcases}`,
	`\begin{empheq}[left=\empheqlbrace]{align} a &= b \end{empheq}`,
	`\ce{2H2 + O2 <=>[a] 2H2O -> A\bond{~-}B} \quad \pu{3 kJ/mol}`,
	`\mathbb{R} \mathcal{L} \mathscr{F} \mathfrak{gA} \mathsf{a} \mathtt{a} \boldsymbol{\alpha} \aleph \hbar \circledS \iiint \rightsquigarrow`,
	`\models \divsymbol \centercolon \longrightleftharpoons \xLeftrightharpoons{a} \overparen{a} \underparen{a}`,
	`{\scr L} {\bbFont R} \text{\scr L} \left\\ a \right.`,
	`\require{cancel} \require{physics} \pdv{u}{t} \require{colorv2} \color{blue}{a}`,
}

func TestReportReadsOffline(t *testing.T) {
	dir := t.TempDir()
	notebook := filepath.Join(dir, "study.ipynb")
	notebooktest.Write(t, notebook,
		notebooktest.Markdown(`With $\boldsymbol{u}$ periodic, $$\int_0^{2\pi} u_x \, dx = 0$$`),
		notebooktest.Markdown("$$"+strings.Join(formulas, "$$\n\n$$")+"$$"),
		notebooktest.Code(`%%
wave := solve.RandomFields(field.Grid{N: 32, Period: 1}, 1, 3, 1, 1)[0]
curve := figure.Lines(figure.Axes{Title: "<u>"}, figure.Curve("u", wave))
show.It(equation.Burgers, curve, curve)
show.Text("<i>from $1 to $2</i>")
progress.Note(show.Context(), "<i>from $3 to $4</i>")
task := progress.Start(show.Context(), "waiting", 2)
for range 2 {
	time.Sleep(600 * time.Millisecond)
	task.Add(1)
}
task.Finish()`))
	if output, err := exec.Command(buildPdekit(t), "report", notebook, "--out", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	address := (&url.URL{Scheme: "file", Path: filepath.Join(dir, "study.html")}).String()

	b := newTab(t)
	check(t, proto.NetworkEnable{}.Call(b))
	check(t, proto.NetworkEmulateNetworkConditions{Offline: true}.Call(b))
	// The browser reports to this policy whatever a script tries to load, be it a file or a worker.
	_, err := b.EvalOnNewDocument(`window.requests = [];
		addEventListener("securitypolicyviolation", e => requests.push(e.blockedURI));
		new MutationObserver((_, observer) => {
			if (!document.head) return;
			observer.disconnect();
			document.head.append(Object.assign(document.createElement("meta"),
				{httpEquiv: "Content-Security-Policy", content: "default-src 'unsafe-inline' data:; worker-src 'none'"}));
		}).observe(document, {childList: true, subtree: true})`)
	check(t, err)
	check(t, b.Navigate(address))
	check(t, b.WaitLoad())
	b.text(`() => MathJax.startup.promise.then(() => "")`)
	const figures = `[...document.images].filter(image => image.naturalWidth > 100).length`
	const outputs = `[...document.querySelectorAll(".jp-OutputArea-output")].slice(3).map(o => o.innerText.trim()).join(" | ")`
	for _, c := range []struct{ what, expression, want string }{
		{"equations", `document.querySelectorAll("mjx-container:has(> svg)").length`, fmt.Sprint(3 + len(formulas))},
		{"equations for screen readers", `document.querySelectorAll("mjx-assistive-mml > math").length`, fmt.Sprint(3 + len(formulas))},
		{"faulty equations", `[...document.querySelectorAll("[data-mjx-error], mjx-container [fill=red]")].map(e => e.dataset.mjxError ?? e.dataset.latex ?? "red")`, ""},
		{"characters with no glyph", `[...document.querySelectorAll("mjx-container text")].map(e => e.textContent)`, ""},
		{"figures", figures, "2"},
		{"text", outputs, "<i>from $1 to $2</i> | Note: <i>from $3 to $4</i> | waiting: done"},
		{"progress bars", `document.querySelectorAll("progress").length`, "0"},
		{"requests", `requests`, ""},
		{"other files", `performance.getEntriesByType("resource").map(r => r.name).join()`, ""},
	} {
		if got := b.text("() => String(" + c.expression + ")"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}

	check(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	check(t, b.Navigate(address))
	b.await("figures with scripts off", `() => !window.MathJax && `+figures+` == 2`)
	const code = `[...document.querySelectorAll(".highlight")].filter(e => e.checkVisibility()).length`
	b.await("the code", `() => `+code+` == 1`)
	b.text(`() => document.querySelector("#code-switch").click()`)
	b.await("the code to hide, and the figures to stay", `() => `+code+` == 0 && [...document.images].every(e => e.checkVisibility())`)
}

func TestPDFCutsNothingOff(t *testing.T) {
	dir := t.TempDir()
	notebook := filepath.Join(dir, "wide #1.ipynb")
	notebooktest.Write(t, notebook,
		notebooktest.Markdown("# Wide\n$$\\frac{a}{b}$$\n```\n"+strings.Repeat("x", 300)+" proseEnd\n```"),
		notebooktest.Code(`%%
// `+strings.Repeat("y", 300)+` codeEnd
show.Text("%s %s", strings.Repeat("z", 300), "output"+"End")
wide := table.Table{Rows: make([][]string, 80)}
for i := range wide.Rows {
	for j := range 18 {
		wide.Rows[i] = append(wide.Rows[i], fmt.Sprintf("%d.%04d", i, j))
	}
}
show.It(wide, figure.Lines(figure.Axes{Title: "figure" + "End"}, figure.Series{X: []float64{0, 1}, Y: []float64{0, 1}}))`))
	if output, err := exec.Command(buildPdekit(t), "report", notebook, "--out", dir, "--pdf").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// Only what lies inside A4's right margin of 12 mm is read.
	output, err := exec.Command("pdftotext", "-x", "0", "-y", "0", "-W", "563", "-H", "842", filepath.Join(dir, "wide #1.pdf"), "-").Output()
	check(t, err)
	words, want := strings.Fields(string(output)), []string{"proseEnd", "codeEnd", "outputEnd", "figureEnd", "Provenance"}
	for row := range 80 {
		want = append(want, fmt.Sprintf("%d.0000", row), fmt.Sprintf("%d.0017", row))
	}
	if missing := slices.DeleteFunc(want, func(word string) bool { return slices.Contains(words, word) }); len(missing) > 0 {
		t.Errorf("the pages lack %v", missing)
	}
	if strings.Contains(string(output), `\frac`) || strings.Contains(string(output), "Hide the code") {
		t.Error("the pages show an equation's source, or the switch")
	}
}
