package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/study"
)

func init() { register(newReportCommand) }

type reportResult struct {
	Reports []string `json:"reports"`
	PDFs    []string `json:"pdfs,omitempty"`
	Exports []string `json:"exports,omitempty"`
	Index   string   `json:"index,omitempty"`
}

func (r reportResult) text() string {
	return strings.Join(slices.Concat(r.Reports, r.PDFs, r.Exports, []string{r.Index}), "\n")
}

func newReportCommand() *cobra.Command {
	options, pdf := jupyter.ReportOptions{Version: version()}, false
	cmd := &cobra.Command{
		Use:   "report NOTEBOOK...",
		Short: "Run notebooks and export each as one HTML file",
		Long: `Run each notebook without a browser and export it as one HTML file, whose figures and equations
show with no network, and which ends with its provenance. Several notebooks also get an index page.
The notebook is not changed. A cell that fails stops the command.`,
		Example: "  pdekit report notebooks/02-headline.ipynb --pdf --export\n  pdekit report notebooks/*.ipynb --scale smoke --hide-code --out drafts",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			scale, err := study.ParseScale(options.Scale)
			if err != nil {
				return usageError{err}
			}
			options.Scale = string(scale)
			options.Notebooks, err = planReports(paths, options.Out, pdf)
			if err == nil && pdf {
				options.Browser, err = jupyter.FindBrowser()
			}
			if err != nil {
				return err
			}
			result, err := writeReports(cmd.Context(), options)
			if err != nil {
				return err
			}
			return emit(cmd, result, result.text())
		},
	}
	cmd.Flags().StringVar(&options.Out, "out", "reports", "the `folder` to write the reports in")
	cmd.Flags().StringVar(&options.Scale, "scale", "", "smoke, quick or paper (default PDEKIT_SCALE, or quick)")
	cmd.Flags().BoolVar(&pdf, "pdf", false, "also print each report as a PDF, with Chromium or Chrome")
	cmd.Flags().BoolVar(&options.HideCode, "hide-code", false, "leave the code out, and keep its output")
	cmd.Flags().BoolVar(&options.Export, "export", false, "also save each figure as SVG, PDF and PNG, each animation as GIF, and each table as CSV and LaTeX")
	return cmd
}

// planReports checks every notebook, and that no report would replace another page, before any is run.
func planReports(paths []string, out string, pdf bool) (notebooks []jupyter.Notebook, err error) {
	for _, path := range paths {
		notebook, err := jupyter.OpenNotebook(path)
		if err != nil {
			return nil, err
		}
		// Some file systems ignore case.
		if i := slices.IndexFunc(notebooks, func(n jupyter.Notebook) bool { return strings.EqualFold(n.Name(), notebook.Name()) }); i >= 0 {
			return nil, usagef("%s and %s would both be written to %s.html: report them separately, each with its own --out", paths[i], path, notebook.Name())
		}
		if len(paths) > 1 && strings.EqualFold(notebook.Name()+".html", jupyter.IndexName) {
			return nil, usagef("%s and the index page would both be written to %s: rename it, or report it separately", path, jupyter.IndexName)
		}
		base := filepath.Join(out, notebook.Name())
		if err = jupyter.CheckPage(base + ".html"); err == nil && pdf {
			err = jupyter.CheckPDF(base)
		}
		if err != nil {
			return nil, err
		}
		notebooks = append(notebooks, notebook)
	}
	if len(paths) > 1 {
		err = jupyter.CheckPage(filepath.Join(out, jupyter.IndexName))
	}
	return notebooks, err
}

func writeReports(ctx context.Context, options jupyter.ReportOptions) (result reportResult, err error) {
	checkout, err := kernel.FindCheckout()
	if err != nil {
		return result, err
	}
	if err := os.MkdirAll(options.Out, 0o755); err != nil {
		return result, err
	}
	j, err := prepareJupyter(ctx, checkout)
	if err != nil {
		return result, err
	}
	reports := make([]jupyter.Report, len(options.Notebooks))
	for i, notebook := range options.Notebooks {
		if reports[i], err = j.Report(ctx, notebook, options); err != nil {
			return result, err
		}
		result.Reports = append(result.Reports, reports[i].HTML)
		if reports[i].PDF != "" {
			result.PDFs = append(result.PDFs, reports[i].PDF)
		}
		if reports[i].Exports != "" {
			result.Exports = append(result.Exports, reports[i].Exports)
		}
	}
	if len(reports) > 1 {
		result.Index, err = jupyter.WriteIndex(options.Out, reports)
	}
	return result, err
}
