package jupyter

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
	"github.com/pdekit/lab/pdekit/progress"
)

//go:embed report/config.py report/report.html.j2
var reportFiles embed.FS

// Report runs a notebook in its own folder and writes the result to out, as one HTML file that needs
// no network. If a cell fails, the error names it and out is left as it was.
func (j Jupyter) Report(ctx context.Context, notebook Notebook, out string) error {
	mathJax, err := installMathJax(ctx)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "pdekit-report-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := os.CopyFS(work, reportFiles); err != nil {
		return err
	}
	path, err := filepath.Abs(notebook.Path)
	if err != nil {
		return err
	}
	cmd := j.command(ctx, "nbconvert", "--config="+filepath.Join(work, "report", "config.py"),
		"--execute", "--ExecutePreprocessor.kernel_name="+kernel.Name,
		"--to=html", "--template=lab", "--template-file=report.html.j2", "--embed-images",
		"--TemplateExporter.extra_template_paths="+filepath.Join(work, "report"),
		"--TemplateExporter.extra_template_paths="+mathJax,
		"--output-dir="+work, "--output=page.html", globCharacter.ReplaceAllString(path, "[$0]"))
	// Ctrl-C must reach nbconvert only once, through ctx. A second signal makes it abandon the kernel.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var log bytes.Buffer
	cmd.Stderr = &log
	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	failure := follow(ctx, notebook, events)
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case failure != nil:
		return failure
	case err != nil:
		return fmt.Errorf("%s: nbconvert: %w\n%s", notebook.Path, err, setup.LastLines(log.String(), 5))
	}
	page, err := os.ReadFile(filepath.Join(work, "page.html"))
	if err != nil {
		return err
	}
	return renameio.WriteFile(out, page, 0o644)
}

// globCharacter matches what nbconvert would take for a pattern in a file's name.
var globCharacter = regexp.MustCompile(`[*?[]`)

// follow reads config.py's account of each cell to its end, and returns the failure in it, if any.
func follow(ctx context.Context, notebook Notebook, events io.Reader) error {
	task := progress.Start(ctx, "running "+filepath.Base(notebook.Path), int64(notebook.codeCells))
	defer task.Finish()
	decoder := json.NewDecoder(events)
	for {
		var event struct {
			Cell            int
			Source, Failure string
		}
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: reading nbconvert's output: %w", notebook.Path, err)
		}
		if event.Failure != "" {
			return fmt.Errorf("%s: cell %d of %d failed:\n%s\n\n%s", notebook.Path, event.Cell, notebook.cells,
				quote(event.Source), colourCode.ReplaceAllString(strings.TrimSpace(event.Failure), ""))
		}
		task.Add(1)
	}
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// quote returns enough of the start of a cell to recognise it by.
func quote(source string) string {
	const most = 5
	lines := strings.Split(strings.TrimSpace(source), "\n")
	if len(lines) > most {
		lines = append(lines[:most], "...")
	}
	return "  | " + strings.Join(lines, "\n  | ")
}
