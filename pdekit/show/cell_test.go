package show

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// cells end their process, so the test runs each in a copy of itself.
var cells = map[string]struct {
	run  func()
	want string
}{
	"error": {func() { Must(0, errors.New("100% wrong")) }, "Error: 100% wrong\n"},
	"interrupt heeded": {func() {
		interrupt()
		Text("saved")
		Check(Context().Err())
	}, "saved\nInterrupted.\n"},
	"interrupt ignored": {func() {
		interrupt()
		time.Sleep(time.Minute)
	}, "Interrupted.\n"},
}

func interrupt() {
	ctx := Context()
	Check(syscall.Kill(os.Getpid(), syscall.SIGINT))
	<-ctx.Done()
}

func TestCellFailsWithPlainMessage(t *testing.T) {
	const variable = "SHOW_TEST_CELL"
	if cell, ok := cells[os.Getenv(variable)]; ok {
		cell.run()
		return
	}
	for name, cell := range cells {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(cmd.Environ(), variable+"="+name)
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || string(output) != cell.want {
			t.Errorf("%s: got %q, %v; want %q and exit status 1", name, output, err, cell.want)
		}
	}
}
