package jupyter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
	"github.com/pdekit/lab/pdekit/progress"
)

// A source is one way to fill a new folder with a package.
type source func(ctx context.Context, dir string) error

// install returns the folder of pkg. If it is missing, the sources are tried in turn until one
// leaves a folder that passes check.
func install(ctx context.Context, pkg setup.Package, remedy string, check func(dir string) error, sources ...source) (string, error) {
	return pkg.Ensure(ctx, func(dir string) error {
		progress.Note(ctx, fmt.Sprintf("installing %s in %s", pkg, dir))
		var failures error
		for _, fill := range sources {
			err := fill(ctx, dir)
			if err == nil {
				err = check(dir)
			}
			if err == nil {
				return nil
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			failures = errors.Join(failures, err, os.RemoveAll(dir))
		}
		return fmt.Errorf("cannot install %s: %s. What was tried:\n%w", pkg, remedy, failures)
	})
}

func run(ctx context.Context, program string, args ...string) error {
	_, err := setup.Output(ctx, setup.Command(ctx, program, args...))
	return err
}

// fromConda installs from conda-forge alone, whatever channels the user has configured.
func fromConda(specs ...string) source {
	return func(ctx context.Context, dir string) error {
		// In an initialised shell these tools are functions, and a variable names the program.
		for _, tool := range []string{"micromamba", "mamba", os.Getenv("MAMBA_EXE"), "conda", os.Getenv("CONDA_EXE")} {
			if _, err := exec.LookPath(tool); err == nil {
				return run(ctx, tool, append([]string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}, specs...)...)
			}
		}
		return errors.New("micromamba, mamba and conda are not on PATH")
	}
}

func fromPip(specs ...string) source {
	return func(ctx context.Context, dir string) error {
		if err := run(ctx, "python3", "-m", "venv", dir); err != nil {
			return err
		}
		return run(ctx, filepath.Join(dir, "bin", "python"), append([]string{"-m", "pip", "install", "--quiet"}, specs...)...)
	}
}

func fromNPM(spec string) source {
	return func(ctx context.Context, dir string) error {
		return run(ctx, "npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", spec)
	}
}

// fromWeb downloads one file, of at most 16 MB, into the folder under the given name.
func fromWeb(address, name string) source {
	return func(ctx context.Context, dir string) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return err
		}
		response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(request)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", address, response.Status)
		}
		data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, 16<<20))
		if err != nil {
			return fmt.Errorf("%s: %w", address, err)
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o644)
	}
}
