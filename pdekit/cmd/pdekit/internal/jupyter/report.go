package jupyter

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/provenance"
	"github.com/pdekit/lab/pdekit/show"
)

// ReportOptions says how reports are made.
type ReportOptions struct {
	// Out is the folder to write them in.
	Out string
	// Scale is the cells' PDEKIT_SCALE, and Version is pdekit's own.
	Scale, Version string
	// HideCode leaves the code out, and Export saves each figure and table as files.
	HideCode, Export bool
	// Browser, if any, prints a PDF. See [FindBrowser].
	Browser string
	// Notebooks are all that are being reported in Out, so that links between them lead to their reports.
	Notebooks []Notebook
}

// Report is the paths of what was made of a notebook. Those that were not asked for are empty.
type Report struct {
	Title, HTML, PDF string
	// Exports is the folder of the figures and tables.
	Exports string
}

// Report runs a notebook in its own folder and writes the result as one HTML file that needs no
// network. If a cell fails, the error names it, and what an earlier run wrote is left as it was.
func (j Jupyter) Report(ctx context.Context, notebook Notebook, o ReportOptions) (Report, error) {
	out, err := filepath.Abs(o.Out)
	if err != nil {
		return Report{}, err
	}
	// Files are made beside their places, so that each arrives whole, and a confined browser can reach them.
	work, err := os.MkdirTemp(out, ".pdekit-report-")
	if err != nil {
		return Report{}, fmt.Errorf("cannot write in %s: %w; choose another folder with --out", o.Out, errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(work) }()
	page, exports := filepath.Join(work, "page.html"), ""
	if o.Export {
		exports = filepath.Join(work, "exports")
		if err := os.Mkdir(exports, 0o755); err != nil {
			return Report{}, err
		}
	}
	text, err := j.page(ctx, notebook, o, work, exports)
	if err != nil {
		return Report{}, err
	}
	if err := os.WriteFile(page, []byte(text), 0o666); err != nil {
		return Report{}, err
	}
	base := filepath.Join(o.Out, notebook.Name())
	report := Report{Title: notebook.Title, HTML: base + ".html"}
	if o.Export {
		report.Exports = base + "-exports"
		if err := replaceExports(exports, report.Exports); err != nil {
			return Report{}, err
		}
	}
	if err := os.Rename(page, report.HTML); err != nil || o.Browser == "" {
		return report, err
	}
	report.PDF = base + ".pdf"
	if err := printPDF(ctx, o.Browser, text, work, report.PDF); err != nil {
		return report, fmt.Errorf("%s is written, but %w", report.HTML, err)
	}
	return report, nil
}

var (
	titleElement = regexp.MustCompile(`(?s)<title>.*?</title>`)
	imageElement = regexp.MustCompile(`<img [^>]*\bsrc="([^"]*)"`)
)

// page runs the notebook, and returns it under its title, with its provenance at the end.
func (j Jupyter) page(ctx context.Context, notebook Notebook, o ReportOptions, work, exports string) (string, error) {
	log, err := os.Create(filepath.Join(work, "provenance.jsonl"))
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	source, err := sourceHash(j.checkout.Root)
	if err != nil {
		return "", err
	}
	page, err := j.execute(ctx, notebook, work, o.HideCode,
		[]string{"PDEKIT_SCALE=" + o.Scale, provenance.Variable + "=" + log.Name(), show.ExportVariable + "=" + exports})
	if err != nil {
		return "", err
	}
	steps, err := provenance.Read(log)
	if err != nil {
		return "", err
	}
	for _, image := range imageElement.FindAllStringSubmatch(page, -1) {
		if address := html.UnescapeString(image[1]); !strings.HasPrefix(address, "data:") {
			progress.Note(ctx, fmt.Sprintf("%s: the image %s is not in the report: save it beside the notebook, and link to that file", notebook.Path, address))
		}
	}
	page = relink(page, toReports(notebook, o.Notebooks))
	title := titleElement.FindStringIndex(page)
	cells, end, found := strings.CutLast(page, "</main>")
	if title == nil || !found {
		return "", errors.New("nbconvert wrote a page of an unknown layout: upgrade nbconvert")
	}
	return cells[:title[0]] + "<title>" + html.EscapeString(notebook.Title) + "</title>" + cells[title[1]:] +
		origin{notebook, o, j.checkout.Toolchain, source, steps}.html() + "</main>" + end, nil
}

var exportName = regexp.MustCompile(`^(figure|animation|table)-\d+\.(svg|pdf|png|gif|csv|tex)$`)

// replaceExports moves the files of from into to, in place of an earlier run's. A file of any other name stays.
func replaceExports(from, to string) error {
	if err := os.Mkdir(to, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return errors.Join(
		eachExport(to, func(name string) error { return os.Remove(filepath.Join(to, name)) }),
		eachExport(from, func(name string) error { return os.Rename(filepath.Join(from, name), filepath.Join(to, name)) }))
}

func eachExport(dir string, do func(name string) error) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if exportName.MatchString(entry.Name()) {
			err = errors.Join(err, do(entry.Name()))
		}
	}
	return err
}
