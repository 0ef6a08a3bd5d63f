package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/janpfeifer/must"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/notebooktest"
)

// routes are the ways to use a feature: a Go call, the arguments of a command, and a cell's body. Any may be missing.
type routes struct {
	call    func()
	command []string
	cell    string
	// fresh gives each use an empty store.
	fresh bool
	// warm has the call and the cell run once before they are timed, which leaves out compiling a graph or filling the store.
	warm bool
}

func (w workload) measure(r routes) {
	if r.call != nil {
		w.b.Run("call", func(b *testing.B) {
			debug.FreeOSMemory()
			must.M(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)) // It resets the peak.
			atStart := peakKB(os.Getpid())
			if r.warm {
				r.call()
			}
			r.measure(b, func() (cpu time.Duration, kB int) {
				var before, after syscall.Rusage
				must.M(syscall.Getrusage(syscall.RUSAGE_SELF, &before))
				r.call()
				must.M(syscall.Getrusage(syscall.RUSAGE_SELF, &after))
				return cpuTime(&after) - cpuTime(&before), peakKB(os.Getpid()) - atStart
			})
		})
	}
	if r.command != nil {
		w.b.Run("command", func(b *testing.B) {
			r.measure(b, func() (cpu time.Duration, kB int) {
				var output strings.Builder
				cmd := exec.CommandContext(w.ctx, filepath.Join(notebooktest.Root(b), "bin", "pdekit"), r.command...)
				cmd.Stderr = &output
				must.M(cmd.Start())
				// The peak that Wait gives is never below this process's own size.
				for now := peakKB(cmd.Process.Pid); now > 0; now = peakKB(cmd.Process.Pid) {
					kB = now
					time.Sleep(2 * time.Millisecond)
				}
				if err := cmd.Wait(); err != nil {
					b.Fatalf("%v: %s", err, &output)
				}
				return cpuTime(cmd.ProcessState.SysUsage().(*syscall.Rusage)), kB
			})
		})
	}
	if r.cell != "" {
		w.b.Run("cell", func(b *testing.B) {
			edited := func() string {
				body := fmt.Sprintf("ctx := show.Context()\n%s\nprintln(ctx.Err() == nil, %d)", r.cell, time.Now().UnixNano())
				if r.fresh {
					body = fmt.Sprintf("os.Setenv(\"PDEKIT_STORE\", %q)\n%s", b.TempDir(), body)
				}
				return "%%\n" + body
			}
			before := []notebooktest.Cell{notebooktest.Code(fmt.Sprintf(cellDeclarations, burgersText))}
			if r.warm {
				before = append(before, notebooktest.Code(edited()))
			}
			timeCells(b, before, edited)
		})
	}
}

// cellDeclarations give the cells what the calls have.
const cellDeclarations = `var burgers = equation.MustParse(%q)
func open(path string) field.Trajectories { return show.Must(datasets.Open(path, datasets.Options{})).Trajectories }
func noisy(n int) (values []float64) {
	for i := range n {
		values = append(values, 2+math.Sin(float64(i*i)))
	}
	return values
}
%%%%
show.It(burgers)`

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func cpuTime(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// peakKB returns a process's peak resident memory, or 0 once it has ended.
func peakKB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if found := highWater.FindSubmatch(status); found != nil {
		return must.M1(strconv.Atoi(string(found[1])))
	}
	return 0
}

// measure reports the time, the processor time and the peak resident memory of run.
func (r routes) measure(b *testing.B, run func() (cpu time.Duration, kB int)) {
	var total time.Duration
	var peak int
	for b.Loop() {
		if r.fresh {
			b.Setenv("PDEKIT_STORE", b.TempDir())
		}
		cpu, kB := run()
		total, peak = total+cpu, max(peak, kB)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
	b.ReportMetric(total.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(float64(peak)*1.024e-3, "peak-MB")
}
