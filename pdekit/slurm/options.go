// Package slurm sends a study's missing work to a Slurm cluster as a job array, and follows it.
//
// Each task is a copy of this program, started again with the same arguments, environment and working folder.
// It goes as far as the sweep that was submitted, puts its share in the result store, and exits.
// The store must therefore be on a file system that the nodes share.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// MaxTasks is the most tasks that an array may have. It is within Slurm's default limit.
const MaxTasks = 1000

// Options say what to ask of Slurm for each task. An empty field leaves the cluster's default.
type Options struct {
	Partition, Account string
	// Time and Memory are in sbatch's notation, such as "4:00:00" and "8G".
	Time, Memory string
	// GPUs is a count, or a type and a count, such as "1" or "a100:1". A task trains on one.
	GPUs string
	// CPUs is the number of a task's cores, each of which trains one run at a time.
	CPUs int
	// Tasks is the most that are submitted at once: 16, or 4 with GPUs.
	Tasks int
	// Sbatch has further options for sbatch, each one word, such as "--qos=long".
	Sbatch []string
}

type optionsKey struct{}

// With returns a context whose studies train on the cluster, and wait for it.
func With(ctx context.Context, o Options) context.Context {
	return context.WithValue(ctx, optionsKey{}, o)
}

// From returns the options that [With] gave a context.
func From(ctx context.Context) (o Options, ok bool) {
	o, ok = ctx.Value(optionsKey{}).(Options)
	return o, ok
}

var errOtherCluster = errors.New("a job on another cluster cannot be followed: drop --clusters and unset SBATCH_CLUSTERS, and submit from that cluster's own login node")

// Check returns an error for what is wrong on any cluster. The rest is for sbatch to judge.
func (o Options) Check() error {
	if o.Tasks < 0 || o.Tasks > MaxTasks {
		return fmt.Errorf("an array takes 1 to %d tasks, not %d", MaxTasks, o.Tasks)
	}
	if o.CPUs < 0 {
		return fmt.Errorf("a task needs at least 1 CPU, not %d", o.CPUs)
	}
	if os.Getenv("SBATCH_CLUSTERS") != "" {
		return errOtherCluster
	}
	for _, option := range o.Sbatch {
		name, _, _ := strings.Cut(option, "=")
		if len(name) < 3 || !strings.HasPrefix(name, "--") || strings.Contains(name, " ") {
			return fmt.Errorf("%q is not one long option of sbatch: write it as --qos=long", option)
		}
		// sbatch takes any unambiguous start of an option's name.
		if len(name) >= len("--cluster") && strings.HasPrefix("--clusters", name) {
			return errOtherCluster
		}
	}
	return nil
}

func (o Options) wantsGPU() bool { return o.GPUs != "" && o.GPUs != "0" }

func (o Options) tasks() int {
	if o.wantsGPU() {
		return cmp.Or(o.Tasks, 4)
	}
	return cmp.Or(o.Tasks, 16)
}

// arguments returns the options as sbatch takes them.
func (o Options) arguments() (args []string) {
	add := func(given bool, argument string) {
		if given {
			args = append(args, argument)
		}
	}
	add(o.Partition != "", "--partition="+o.Partition)
	add(o.Account != "", "--account="+o.Account)
	add(o.Time != "", "--time="+o.Time)
	add(o.Memory != "", "--mem="+o.Memory)
	add(o.wantsGPU(), "--gres=gpu:"+o.GPUs)
	add(o.CPUs > 0, "--cpus-per-task="+strconv.Itoa(o.CPUs))
	return append(args, o.Sbatch...)
}
