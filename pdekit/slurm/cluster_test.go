//go:build system

package slurm_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// programsVariable names the folder of the programs under test, inside the namespace.
const programsVariable = "SLURM_TEST_PROGRAMS"

// TestMain builds the programs, and runs the tests in a network namespace that has only a loopback.
// They need root, and Debian's iproute2, munge, slurmctld, slurmd and slurm-client.
func TestMain(m *testing.M) {
	if os.Getenv(programsVariable) != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func runIsolated() error {
	dir, err := os.MkdirTemp("", "programs")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// With no address but 127.0.0.1, the resolver takes the machine to have no IPv4.
	const network = `ip link set lo up && ip addr add 127.0.0.2/8 dev lo && exec "$@"`
	for _, cmd := range []*exec.Cmd{
		exec.Command("go", "build", "-ldflags=-s", "-o", dir, "../cmd/pdekit", "./testdata/cell"),
		exec.Command("unshare", append([]string{"--net", "sh", "-c", network, "sh"}, os.Args...)...),
	} {
		cmd.Stdout, cmd.Stderr, cmd.Env = os.Stdout, os.Stderr, append(os.Environ(), programsVariable+"="+dir)
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd.Args[0], err)
		}
	}
	return nil
}

// configuration has one node of two CPUs and a mock GPU. In the partition other, a prolog changes the kernels,
// which makes it another kind of machine.
const configuration = `ClusterName=test
SlurmctldHost=HOST(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=DIR/munge.socket
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
TaskProlog=DIR/prolog
GresTypes=gpu
NodeName=HOST NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=main Nodes=HOST Default=YES
PartitionName=short Nodes=HOST
PartitionName=other Nodes=HOST
`

// startSlurm starts a cluster for one test, and points Slurm's commands at it.
func startSlurm(t *testing.T) {
	dir := must(os.MkdirTemp("", "slurm")) // A socket's path must be short.
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	host, _, _ := strings.Cut(must(os.Hostname()), ".")
	for name, content := range map[string]string{
		"slurm.conf": configuration, "gres.conf": "Name=gpu File=DIR/gpu0\n", "gpu0": "", "munge.key": rand.Text() + rand.Text(),
		"prolog": "#!/bin/sh\n[ \"$SLURM_JOB_PARTITION\" != other ] || echo export GOMLX_BACKEND=go:stock\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.NewReplacer("HOST", host, "DIR", dir).Replace(content)), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SLURM_CONF", filepath.Join(dir, "slurm.conf"))
	t.Setenv("GOMLX_BACKEND", "go")
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	daemon(t, "munged", "--foreground", "--socket", in("munge.socket"), "--key-file", in("munge.key"), "--pid-file", in("munged.pid"), "--seed-file", in("munged.seed"))
	await(t, "munge's socket", func() bool { _, err := os.Stat(in("munge.socket")); return err == nil })
	daemon(t, "slurmctld", "-D")
	daemon(t, "slurmd", "-D")
	await(t, "an idle node", func() bool {
		state, _ := exec.Command("sinfo", "--noheader", "--partition=main", "--format=%T").Output()
		return string(state) == "idle\n"
	})
	t.Cleanup(func() {
		ask(t, "scancel", "--user=root")
		await(t, "an empty queue", func() bool { return ask(t, "squeue", "--noheader") == "" })
	})
}

func daemon(t *testing.T, name string, args ...string) {
	p := start(t, name, args...)
	t.Cleanup(func() {
		_ = p.Process.Kill()
		if _ = p.Wait(); t.Failed() {
			t.Logf("%s said:\n%s", name, p.said())
		}
	})
}

// process is a running program, whose standard error can be read meanwhile.
type process struct {
	*exec.Cmd
	stdout bytes.Buffer
	stderr string
}

func start(t *testing.T, name string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(name, args...), stderr: filepath.Join(t.TempDir(), "stderr")}
	stderr := must(os.Create(p.stderr))
	p.Stdout, p.Stderr, p.SysProcAttr, p.WaitDelay = &p.stdout, stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}, time.Second
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = p.Process.Kill(), stderr.Close() })
	return p
}

func (p *process) said() string { return string(must(os.ReadFile(p.stderr))) }

// finish waits for an exit code and some words on standard error, and returns the standard output.
func (p *process) finish(t *testing.T, code int, says ...string) string {
	t.Helper()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != code {
		t.Fatalf("%q exited %d, want %d:\n%s", p.Args, p.ProcessState.ExitCode(), code, p.said())
	}
	for _, words := range says {
		if !strings.Contains(p.said(), words) {
			t.Fatalf("%q did not say %q:\n%s", p.Args, words, p.said())
		}
	}
	return p.stdout.String()
}

// ask runs a command that must succeed.
func ask(t *testing.T, name string, args ...string) string {
	t.Helper()
	return start(t, name, args...).finish(t, 0)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
