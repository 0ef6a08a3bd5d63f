package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// scratchNotebook writes code cells to a notebook whose path would trouble a shell or a glob.
func scratchNotebook(t testing.TB, sources ...string) string {
	var cells []notebooktest.Cell
	for _, source := range sources {
		cells = append(cells, notebooktest.Code(source))
	}
	path := filepath.Join(t.TempDir(), "my study [1].ipynb")
	notebooktest.Write(t, path, cells...)
	return path
}

// reportOf runs a notebook, checks that this leaves it as it was, and returns its report.
func reportOf(t testing.TB, notebook string) string {
	t.Helper()
	before := fileContents(t, notebook)
	got := outcomeOf(t.Context(), "report", notebook, "--out", filepath.Join(t.TempDir(), "new folder"), "--json")
	var result reportResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || len(result.Reports) != 1 {
		t.Fatalf("exit %d: %s%s", got.code, got.stdout, got.stderr)
	}
	if !bytes.Equal(fileContents(t, notebook), before) {
		t.Errorf("%s was changed", notebook)
	}
	return string(fileContents(t, result.Reports[0]))
}

func fileContents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReportHoldsEveryOutputInOrder(t *testing.T) {
	page := reportOf(t, scratchNotebook(t,
		"var heat = equation.MustParse(\"u_t = 0.25*u_xx\")\nfunc mine(_ *model.Scope, u *graph.Node) *graph.Node { return graph.Sin(u) }",
		"%%\nfor i := range must.M1(strconv.Atoi(\"50\")) { show.Text(\"<b>%d\", i) }\nshow.It(heat)"))
	var got, want []string
	for _, match := range regexp.MustCompile(`&lt;b&gt;(\d+)`).FindAllStringSubmatch(page, -1) {
		got = append(got, match[1])
	}
	for i := range 50 {
		want = append(want, fmt.Sprint(i))
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the lines are %v, want 0 to 49", got)
	}
	if !regexp.MustCompile(`\$\$[^$]*0\.25[^$]*\$\$`).MatchString(page) {
		t.Error("the cell's last output, an equation, is missing")
	}
}

func TestCellUsesUsersOwnModule(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	page := reportOf(t, scratchNotebook(t,
		"!mkdir mine && cd mine && go mod init example.com/mine && echo 'package mine; const Width = 6 * 7' > mine.go",
		`!*go work use "$GONB_DIR/mine"`,
		"import \"example.com/mine\"\n%%\nshow.Text(\"width %d\", mine.Width)"))
	if !strings.Contains(page, "width 42") {
		t.Error("the module's value is not in the report")
	}
}

func TestFailingCellFailsReport(t *testing.T) {
	for name, c := range map[string]struct{ source, says string }{
		"error":         {"%%\nshow.Check(fmt.Errorf(\"seed %d diverged\", 7))", "Error: seed 7 diverged"},
		"compile error": {"%%\nshow.It(burgers)", "undefined: burgers"},
		"panic":         {"%%\nvar a []int\nprintln(a[2])", "index out of range"},
		"shell command": {"!exit 3", "exit status 3"},
		"forgotten %%":  {`show.Text("hello")`, "Statements go after a line %%"},
		"dead kernel":   {"!kill -9 $PPID", "Kernel died"},
		"unknown magic": {"%matplotlib inline", "unknown or not implemented"},
	} {
		t.Run(name, func(t *testing.T) {
			notebook := scratchNotebook(t, "const fine = 1", c.source, "!touch went-on")
			dir := filepath.Dir(notebook)
			got := outcomeOf(t.Context(), "report", notebook, "--out", dir)
			if got.code != exitFailure || !strings.Contains(got.stderr, "cell 2 of 3") || !strings.Contains(got.stderr, c.says) || strings.Contains(got.stderr, "Traceback") {
				t.Errorf("got exit %d and\n%s\nwant a failure that names cell 2 and says %q", got.code, got.stderr, c.says)
			}
			if left, err := os.ReadDir(dir); err != nil || len(left) != 1 {
				t.Errorf("the folder holds %v, %v; want only the notebook", left, err)
			}
		})
	}
}

func TestInterruptEndsReportAndItsCell(t *testing.T) {
	notebook := scratchNotebook(t, `%%
ctx := show.Context()
show.Check(os.WriteFile("started", nil, 0o600))
<-ctx.Done()
show.Check(os.WriteFile("stopped", nil, 0o600))`)
	dir := filepath.Dir(notebook)
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for ctx.Err() == nil && !exists("started") {
			time.Sleep(50 * time.Millisecond)
		}
	}()
	got := outcomeOf(ctx, "report", notebook, "--out", dir)
	if got.code != exitFailure || !strings.HasSuffix(got.stderr, "pdekit: interrupted\n") || !exists("stopped") {
		t.Errorf("got %+v; the cell was told to stop: %t", got, exists("stopped"))
	}
}

func TestReportsAreRefusedBeforeAnyCellRuns(t *testing.T) {
	notebook, out := scratchNotebook(t, "!touch ran"), t.TempDir()
	index, other := filepath.Join(out, "Index.ipynb"), filepath.Join(out, "other.ipynb")
	notebooktest.Write(t, index, notebooktest.Code("!true"))
	notebooktest.Write(t, other, notebooktest.Code("!true"))
	if err := os.WriteFile(filepath.Join(out, "index.html"), []byte("my home page"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PDEKIT_BROWSER", "no-such-browser")
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{scratchNotebook(t, "!true")}, exitUsage, "would both be written"},
		{[]string{index}, exitUsage, "and the index page"},
		{[]string{other}, exitFailure, "would replace"},
		{[]string{"--scale", "huge"}, exitUsage, "smoke, quick or paper"},
		{[]string{"--pdf"}, exitFailure, "PDEKIT_BROWSER names no program"},
	} {
		got := outcomeOf(t.Context(), append([]string{"report", notebook, "--out", out}, c.args...)...)
		if _, err := os.Stat(filepath.Join(filepath.Dir(notebook), "ran")); got.code != c.code || !strings.Contains(got.stderr, c.says) || err == nil {
			t.Errorf("%v: got %+v, want exit %d and %q with no cell run", c.args, got, c.code, c.says)
		}
	}
}

// bothStudies runs a study of each paper, at a scale and with seeds that only the cell knows.
const bothStudies = `%%
ctx, recipe := show.Context(), datasets.Headline
recipe.Train, recipe.Validation, recipe.Test, recipe.Snapshots, recipe.Seeds = 4, 2, 2, 4, [3]uint64{71, 81, 91}
data := show.Must(datasets.Generate(ctx, equation.MustParse("u_t = 0.1*u_xx"), recipe))
protocol := study.Smoke.Protocol(data)
protocol.Seeds, protocol.Training.Seed = 3, 40
result := show.Must(protocol.Compare(ctx, data, study.Smoke.FNO(), study.Arm{Name: "mine", Configs: []study.Config{{}}}))
s := show.Must(price.Question{Target: "y", Monotone: []string{"x=+"}}.Study(show.Must(datasets.OpenTable("rows.csv")))).At(study.Smoke)
s.Seed = 60
priced := show.Must(s.Run(ctx))
show.Text("Trained now: %t, %t.", result.Trained > 0, priced.Trained > 0)
show.It(figure.Lines(figure.Axes{}, figure.Curve("u", data.Train.At(0, 0))), result.Table(), table.Table{Rows: [][]string{{"ρ", "5%"}}})`

func TestSeveralReportsWithProvenanceAndExports(t *testing.T) {
	notebooktest.Smoke(t)
	dir, rows := t.TempDir(), "x,y\n"
	for i := range 100 {
		rows += fmt.Sprintf("%d,%d.5\n", i, i+i%7)
	}
	first, second, exports := filepath.Join(dir, "a #1.ipynb"), filepath.Join(dir, "b.ipynb"), filepath.Join(dir, "b-exports")
	notebooktest.Write(t, first, notebooktest.Markdown("# Is `<b>` & co?\n![map](absent.png) [Next](b.ipynb)"), notebooktest.Code(bothStudies))
	notebooktest.Write(t, second, notebooktest.Code(bothStudies))
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "rows.csv"), []byte(rows), 0o644),
		os.CopyFS(exports, fstest.MapFS{"figure-09.svg": {}, "notes.txt": {}})); err != nil {
		t.Fatal(err)
	}
	got := outcomeOf(t.Context(), "report", first, second, "--out", dir, "--scale", "paper", "--export", "--hide-code", "--json")
	var result reportResult
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || len(result.Reports) != 2 {
		t.Fatalf("exit %d: %s%s", got.code, got.stdout, got.stderr)
	}
	info, err := backend.Describe()
	if err != nil {
		t.Fatal(err)
	}
	hash := sha256.Sum256([]byte(rows))
	var steps [2]string
	for i, trained := range []string{"true, true", "false, false"} {
		cells, ending, _ := strings.Cut(string(fileContents(t, result.Reports[i])), `<section id="provenance"`)
		wantAll(t, cells, "Trained now: "+trained, "Saved as table-02")
		if strings.Contains(cells, ">recipe<") {
			t.Error("the code is in the report")
		}
		ending = strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(ending, " ")), " ")
		wantAll(t, ending, "pdekit "+version(), "Backend "+info.Name+" on "+info.Instructions+"; boosted trees", fmt.Sprint(runtime.NumCPU(), " cores"),
			"Scale smoke", "points 71, 81, 91 ", "smoke 40 to 42 ", fmt.Sprintf("rows.csv %x ", hash[:8]), "y on 100 rows smoke 60, 61 ")
		_, steps[i], _ = strings.Cut(ending, "What the cells ran")
	}
	if steps[0] != steps[1] {
		t.Errorf("trained now, the provenance is\n%s\nand from the store\n%s", steps[0], steps[1])
	}
	wantAll(t, string(fileContents(t, result.Reports[0])), `<a href="b.html">Next</a>`, "&amp; co?</title>")
	wantAll(t, got.stderr, "the image absent.png is not in the report")
	wantAll(t, string(fileContents(t, result.Index)), `href="./a%20%231.html">Is `+"`&lt;b&gt;`"+` &amp; co?<`, `href="./b.html">b<`)
	if names, err := fs.Glob(os.DirFS(exports), "*"); err != nil ||
		fmt.Sprint(names) != "[figure-01.pdf figure-01.png figure-01.svg notes.txt table-01.csv table-01.tex table-02.csv table-02.tex]" {
		t.Errorf("the exports are %v, %v", names, err)
	}
	wantAll(t, string(fileContents(t, filepath.Join(exports, "table-02.tex"))), `$\rho$ & 5\%`)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from ...%s", part, text[max(0, len(text)-1500):])
		}
	}
}
