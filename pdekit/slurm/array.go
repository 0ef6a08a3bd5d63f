package slurm

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/provenance"
)

// script is the same for every array, so nothing that a user wrote is ever read by a shell.
//
//go:embed job.sh
var script []byte

// array is the folder of one submission. It has the plan, a copy of the program and the tasks' logs,
// and its name is the job's.
type array string

const (
	namePrefix = "pdekit-"
	planFormat = 1
)

// plan says what an array's tasks are to do.
type plan struct {
	Format int
	GPU    bool
	// Shares has the names of each task's work.
	Shares [][]string
}

func (a array) file(name string) string { return filepath.Join(string(a), name) }
func (a array) program() string         { return a.file("program") }
func (a array) log(task int) string     { return a.file(fmt.Sprintf("task-%d.log", task)) }

// share returns the work of one task.
func (a array) share(task int) (Share, error) {
	var p plan
	text, err := os.ReadFile(a.file("plan.json"))
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err == nil && (p.Format != planFormat || task < 0 || task >= len(p.Shares)) {
		err = fmt.Errorf("it has format %d and %d tasks", p.Format, len(p.Shares))
	}
	if err != nil {
		return Share{}, fmt.Errorf("cannot read task %d's plan in %s (%w): cancel that job with scancel, and submit the study again", task, a, err)
	}
	return Share{p.Shares[task], p.GPU}, nil
}

// deal divides work among at most n tasks, in turn, since neighbours cost about the same.
func deal(work []string, n int) [][]string {
	shares := make([][]string, min(n, len(work)))
	for i, name := range work {
		shares[i%len(shares)] = append(shares[i%len(shares)], name)
	}
	return shares
}

// submit makes an array of some work, and returns its tasks.
func (d desk) submit(ctx context.Context, o Options, work []string) (tasks []task, err error) {
	name := namePrefix + strings.ToLower(rand.Text()[:8])
	a, p := d.array(name), plan{planFormat, o.wantsGPU(), deal(work, o.tasks())}
	if err := a.create(p); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot put the job in the result store (%w): set PDEKIT_STORE to a shared folder that has room", err), os.RemoveAll(string(a)))
	}
	// Of two options that clash, sbatch takes the later.
	args := slices.Concat(o.arguments(), []string{
		"--parsable", "--job-name=" + name, fmt.Sprintf("--array=0-%d", len(p.Shares)-1), "--nodes=1", "--ntasks=1",
		"--export=ALL", "--output=" + os.DevNull, a.file("job.sh"),
	}, os.Args[1:])
	// An sbatch that was interrupted may or may not have submitted, so it is left to finish.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "sbatch", args...)
	// A task writes to neither the notebook nor its report.
	cmd.Env = append(environmentWithout("GONB_PIPE", provenance.Variable+"="), arrayVariable+"="+string(a), "PDEKIT_STORE="+d.store)
	answer, err := output(cmd)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("nothing was submitted: %w", err), os.RemoveAll(string(a)))
	}
	job, _, _ := strings.Cut(strings.TrimSpace(answer), ";")
	for i, share := range p.Shares {
		tasks = append(tasks, task{place: place{a, i}, job: job, state: pending, work: share})
	}
	return tasks, nil
}

func (a array) create(p plan) error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := os.Mkdir(string(a), 0o777); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(a.file("plan.json"), text, 0o666), os.WriteFile(a.file("job.sh"), script, 0o666), copySelf(a.program()))
}

// copySelf copies this program, which the next cell or build will overwrite.
func copySelf(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	from, err := os.Open(self)
	if err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}

func environmentWithout(prefixes ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(v, prefix) })
	})
}

// output runs one of Slurm's commands. An error quotes what it said.
func output(cmd *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	answer, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("there is no %s on PATH: run this on a cluster's login node, with Slurm's module loaded if it has one", cmd.Args[0])
	case err != nil:
		return "", fmt.Errorf("%s failed (%w): %s", cmd.Args[0], err, strings.TrimSpace(complaint.String()))
	}
	return string(answer), nil
}
