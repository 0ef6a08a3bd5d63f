package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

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

func TestReportsOfOneNameAreRefused(t *testing.T) {
	got := outcomeOf(t.Context(), "report", scratchNotebook(t, "!true"), scratchNotebook(t, "!true"), "--out", t.TempDir())
	if got.code != exitUsage || !strings.Contains(got.stderr, "would both be written") {
		t.Errorf("got %+v", got)
	}
}
