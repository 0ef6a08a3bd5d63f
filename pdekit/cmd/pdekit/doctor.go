package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/jupyter"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

func init() { register(newDoctorCommand) }

type doctorResult struct {
	Backend      string    `json:"backend"`
	SIMD         bool      `json:"simd"`
	Instructions string    `json:"instructions"`
	Findings     []finding `json:"findings"`
}

// finding is one thing that pdekit looks for. Detail says where it is, or how to get it.
type finding struct {
	Name   string `json:"name"`
	Found  bool   `json:"found"`
	Detail string `json:"detail"`
}

func newFinding(name string, found bool, where, remedy string) finding {
	if found {
		return finding{name, true, where}
	}
	return finding{name, false, remedy}
}

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what is found and what is missing, with the remedy",
		Long:  "Say what is found and what is missing, with the remedy. It installs nothing, and fails only if no backend starts.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			info, err := backend.Describe()
			if err != nil {
				return err
			}
			hdf5, noHDF5 := datasets.HDF5Library()
			result := doctorResult{info.Name, info.SIMD, info.Instructions, append([]finding{
				{"backend", true, info.Name + " on " + info.Instructions},
				newFinding("SIMD", info.SIMD, "built in", "this is the slow build: rebuild with make build, which sets GOEXPERIMENT=simd"),
				{"GPU", info.Accelerator, info.GPU},
				newFinding("HDF5", noHDF5 == nil, hdf5, fmt.Sprint("only HDF5, netCDF-4 and MAT v7.3 files need it; ", noHDF5)),
			}, notebookFindings(cmd.Context())...)}
			return emit(cmd, result, result.text())
		},
	}
}

// notebookFindings covers what only lab and report need.
func notebookFindings(ctx context.Context) []finding {
	const automatic = "pdekit lab or pdekit report installs it"
	goPath, noGo := exec.LookPath("go")
	checkout, noCheckout := kernel.FindCheckout()
	program, registered := jupyter.Find(ctx), kernel.Registered()
	browser, noBrowser := jupyter.FindBrowser()
	return []finding{
		newFinding("Go", noGo == nil, goPath, kernel.GoRemedy),
		newFinding("source", noCheckout == nil, checkout.Root, fmt.Sprint(noCheckout)),
		newFinding("Jupyter", program != "", program, automatic+"; if that fails, "+jupyter.Remedy),
		newFinding("kernel", noCheckout == nil && checkout.Installed(), checkout.JupyterPath, automatic),
		newFinding("registered", registered != "", registered, "only your own Jupyter or VS Code needs it: run pdekit kernel install"),
		packageFinding("completion", kernel.Completion, "pdekit lab builds it in the background"),
		packageFinding("MathJax", jupyter.MathJax, "pdekit report installs it"),
		newFinding("browser", noBrowser == nil, browser, "only report --pdf needs it: "+jupyter.BrowserRemedy),
	}
}

func packageFinding(name string, pkg setup.Package, remedy string) finding {
	dir, installed, err := pkg.Dir()
	if err != nil {
		remedy = err.Error()
	}
	return newFinding(name, installed, dir, remedy)
}

func (r doctorResult) text() string {
	var text strings.Builder
	for _, f := range r.Findings {
		state := "missing"
		if f.Found {
			state = "found"
		}
		fmt.Fprintf(&text, "%-11s %-8s %s\n", f.Name, state, f.Detail)
	}
	return text.String()
}
