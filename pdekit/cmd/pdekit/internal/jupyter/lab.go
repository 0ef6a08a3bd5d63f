package jupyter

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/kernel"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
	"github.com/pdekit/lab/pdekit/progress"
)

//go:embed lab_access.py
var accessConfig []byte

// Lab serves JupyterLab on dir until ctx ends or the user shuts it down, and writes its messages to
// log. It listens on loopback and asks for a token or password, whatever the user's configuration files say, unless args,
// which go to Jupyter, say otherwise.
func (j Jupyter) Lab(ctx context.Context, dir string, args []string, log io.Writer) error {
	configDir, err := os.MkdirTemp("", "pdekit-lab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(configDir) }()
	if err := writeLabConfig(configDir, dir); err != nil {
		return err
	}
	if _, hasGopls, _ := kernel.Completion.Dir(); !hasGopls {
		var background sync.WaitGroup
		defer background.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		background.Go(func() { j.installCompletion(ctx) })
	}

	cmd := j.command(ctx, append([]string{"lab"}, args...)...)
	cmd.Env = append(cmd.Env, setup.Prepend("JUPYTER_CONFIG_PATH", configDir))
	// Without the terminal, Jupyter dies of Ctrl-C and leaves its kernels running.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // An interrupt only makes it ask.
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("jupyter lab: %w", err)
	}
	return nil
}

func (j Jupyter) installCompletion(ctx context.Context) {
	progress.Note(ctx, "building gopls in the background, for completion; notebooks work meanwhile")
	if err := j.checkout.InstallCompletion(ctx); err == nil {
		progress.Note(ctx, "completion is ready; restart a running kernel to get it")
	} else if ctx.Err() == nil {
		progress.Note(ctx, fmt.Sprintf("there is no completion until gopls builds, which the next start tries again: %v", err))
	}
}

// writeLabConfig writes pdekit's settings as files, because Jupyter refuses a flag that is given twice.
func writeLabConfig(configDir, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	page, err := firstPage(dir)
	if err != nil {
		return err
	}
	config, err := json.Marshal(map[string]map[string]any{
		"ServerApp":          {"root_dir": dir, "ip": "127.0.0.1", "allow_root": true},
		"MultiKernelManager": {"default_kernel_name": kernel.Name},
		// Otherwise JupyterLab calls GoNB's state unknown until a cell has run.
		"MappingKernelManager": {"untracked_message_types": []string{}},
		// Past the default limit, Jupyter drops a cell's output.
		"ZMQChannelsWebsocketConnection": {"iopub_msg_rate_limit": 0},
		"LabApp":                         {"default_url": page, "extension_manager": "readonly"},
	})
	if err != nil {
		return err
	}
	const noNews = `{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}`
	return errors.Join(
		os.WriteFile(filepath.Join(configDir, "jupyter_server_config.json"), config, 0o600),
		os.WriteFile(filepath.Join(configDir, "jupyter_server_config.py"), accessConfig, 0o600),
		os.Mkdir(filepath.Join(configDir, "labconfig"), 0o700),
		os.WriteFile(filepath.Join(configDir, "labconfig", "page_config.json"), []byte(noNews), 0o600))
}

// firstPage returns the address that opens the first notebook in dir, or the launcher if it has none.
func firstPage(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".ipynb" && !strings.HasPrefix(name, ".") {
			return "/lab/tree/" + url.PathEscape(name), nil
		}
	}
	return "/lab", nil
}
