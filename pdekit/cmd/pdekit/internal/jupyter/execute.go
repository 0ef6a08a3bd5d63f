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
	"strconv"
	"strings"
	"syscall"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
	"github.com/pdekit/lab/pdekit/progress"
)

//go:embed report/config.py report/report.html.j2 report/report.css report/fit.js report/typeset.js
var reportFiles embed.FS

// execute runs a notebook in its own folder, with more in its environment, and returns it as a page.
// It may leave files in work, which is an absolute path.
func (j Jupyter) execute(ctx context.Context, notebook Notebook, work string, hideCode bool, environment []string) (string, error) {
	mathJax, err := installMathJax(ctx)
	if err != nil {
		return "", err
	}
	if err := os.CopyFS(work, reportFiles); err != nil {
		return "", err
	}
	path, err := filepath.Abs(notebook.Path)
	if err != nil {
		return "", err
	}
	cmd := j.command(ctx, "nbconvert", "--config="+filepath.Join(work, "report", "config.py"),
		"--execute", "--ExecutePreprocessor.kernel_name="+kernel.Name,
		"--to=html", "--template=lab", "--template-file=report.html.j2", "--embed-images",
		"--TemplateExporter.exclude_input="+strconv.FormatBool(hideCode),
		"--TemplateExporter.extra_template_paths="+filepath.Join(work, "report"),
		"--TemplateExporter.extra_template_paths="+mathJax,
		"--output-dir="+work, "--output=cells.html", globCharacter.ReplaceAllString(path, "[$0]"))
	cmd.Env = append(cmd.Env, environment...)
	// Ctrl-C must reach nbconvert only once, through ctx. A second signal makes it abandon the kernel.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var log bytes.Buffer
	cmd.Stderr = &log
	events, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	last, unreadable := follow(ctx, notebook, events)
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case unreadable != nil:
		return "", fmt.Errorf("%s: reading nbconvert's output: %w", notebook.Path, unreadable)
	case last.Failure != "":
		return "", last.failed(notebook, last.Failure)
	case err != nil && last.Cell > 0 && !last.Done:
		return "", last.failed(notebook, setup.LastLines(log.String(), 1))
	case err != nil:
		return "", fmt.Errorf("%s: nbconvert: %w\n%s", notebook.Path, err, setup.LastLines(log.String(), 5))
	}
	page, err := os.ReadFile(filepath.Join(work, "cells.html"))
	return string(page), err
}

// globCharacter matches what nbconvert would take for a pattern in a file's name.
var globCharacter = regexp.MustCompile(`[*?[]`)

// event is config.py's word that a cell has started, or is done.
type event struct {
	Cell            int
	Done            bool
	Source, Failure string
}

func (e event) failed(notebook Notebook, why string) error {
	why = colourCode.ReplaceAllString(strings.TrimSpace(why), "")
	if strings.Contains(why, "expected declaration") {
		why += "\nStatements go after a line %%: add one above them."
	}
	return fmt.Errorf("%s: cell %d of %d failed:\n%s\n\n%s", notebook.Path, e.Cell, notebook.cells, quote(e.Source), why)
}

// follow reads events up to a failure or to their end, and returns the last.
func follow(ctx context.Context, notebook Notebook, events io.Reader) (last event, err error) {
	task := progress.Start(ctx, "running "+filepath.Base(notebook.Path), int64(notebook.codeCells))
	defer task.Finish()
	for decoder := json.NewDecoder(events); ; {
		if err := decoder.Decode(&last); errors.Is(err, io.EOF) {
			return last, nil
		} else if err != nil || last.Failure != "" {
			return last, err
		}
		if last.Done {
			task.Add(1)
		}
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
