package kernel

import (
	"context"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const goplsVersion = "v0.25.0"

// Completion is gopls. A kernel that finds its folder on PATH as it starts completes and explains names.
const Completion setup.Package = "gopls-" + goplsVersion

// InstallCompletion builds gopls if it is missing, one package at a time so that cells can run meanwhile.
func (c Checkout) InstallCompletion(ctx context.Context) error {
	_, err := Completion.Ensure(ctx, func(dir string) error {
		cmd := c.goCommand(ctx, false, "install", "-p=1", "golang.org/x/tools/gopls@"+goplsVersion)
		cmd.Env = append(cmd.Env, "GOBIN="+dir)
		_, err := setup.Output(ctx, cmd)
		return err
	})
	return err
}
