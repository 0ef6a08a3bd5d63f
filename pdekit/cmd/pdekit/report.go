package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
)

func init() { register(newReportCommand) }

type reportResult struct {
	Reports []string `json:"reports"`
}

func newReportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report NOTEBOOK...",
		Short: "Run notebooks and export each as one HTML file",
		Long: `Run each notebook without a browser and export it as one HTML file, whose figures and equations
show with no network. The notebook is not changed. A cell that fails stops the command.`,
		Example: "  pdekit report notebooks/02-headline.ipynb\n  PDEKIT_SCALE=smoke pdekit report notebooks/*.ipynb --out drafts",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			notebooks, reports, err := planReports(paths, out)
			if err != nil {
				return err
			}
			checkout, err := kernel.FindCheckout()
			if err != nil {
				return err
			}
			if err := os.MkdirAll(out, 0o755); err != nil {
				return err
			}
			j, err := prepareJupyter(cmd.Context(), checkout)
			if err != nil {
				return err
			}
			for i, notebook := range notebooks {
				if err := j.Report(cmd.Context(), notebook, reports[i]); err != nil {
					return err
				}
			}
			return emit(cmd, reportResult{reports}, strings.Join(reports, "\n"))
		},
	}
	cmd.Flags().StringVar(&out, "out", "reports", "the `folder` to write the reports in")
	return cmd
}

// planReports checks every notebook before any is run, and names the report of each.
func planReports(paths []string, out string) (notebooks []jupyter.Notebook, reports []string, err error) {
	for _, path := range paths {
		notebook, err := jupyter.OpenNotebook(path)
		if err != nil {
			return nil, nil, err
		}
		report := filepath.Join(out, strings.TrimSuffix(filepath.Base(path), ".ipynb")+".html")
		if i := slices.Index(reports, report); i >= 0 {
			return nil, nil, usagef("%s and %s would both be written to %s: report them separately, each with its own --out", paths[i], path, report)
		}
		notebooks, reports = append(notebooks, notebook), append(reports, report)
	}
	return notebooks, reports, nil
}
