package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/slurm"
	"github.com/pdekit/lab/pdekit/sweep"
)

var slurmFlags = []string{"partition", "account", "time", "gpus", "mem", "cpus", "tasks", "sbatch"}

// spreadable gives a study's command --shard, --slurm and Slurm's f.
func spreadable(cmd *cobra.Command) *cobra.Command {
	var o slurm.Options
	f := cmd.Flags()
	f.SortFlags = false
	shard := f.String("shard", "", "train only share `I/N` of the study, counting from 0")
	onSlurm := f.Bool("slurm", false, "train what is missing as a Slurm job array, and wait for it")
	f.StringVar(&o.Partition, "partition", "", "with --slurm, the partition's `NAME`")
	f.StringVar(&o.Account, "account", "", "with --slurm, the `NAME` of the account to charge")
	f.StringVar(&o.Time, "time", "", "with --slurm, each task's time `LIMIT`, such as 4:00:00")
	f.StringVar(&o.GPUs, "gpus", "", "with --slurm, each task's `GPUS`, such as 1 or a100:1")
	f.StringVar(&o.Memory, "mem", "", "with --slurm, each task's memory `SIZE`, such as 8G")
	f.IntVar(&o.CPUs, "cpus", 0, "with --slurm, each task's `N` cores (default 1)")
	f.IntVar(&o.Tasks, "tasks", 0, "with --slurm, submit at most `N` tasks (default 16, or 4 with GPUs)")
	f.StringArrayVar(&o.Sbatch, "sbatch", nil, "with --slurm, one more `OPTION` for sbatch, as in --sbatch=--qos=long")

	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		stray := slices.IndexFunc(slurmFlags, f.Changed)
		switch sharded := f.Changed("shard"); {
		case *onSlurm && sharded:
			return usagef("give --slurm or --shard, not both: --tasks says how many shards Slurm gets")
		case *onSlurm:
			if err := o.Check(); err != nil {
				return usageError{err}
			}
			cmd.SetContext(slurm.With(cmd.Context(), o))
		case stray >= 0:
			return usagef("--%s is an option of --slurm: add that", slurmFlags[stray])
		case sharded:
			s, err := sweep.ParseShard(*shard)
			if err != nil {
				return usagef("--shard: %w", err)
			}
			cmd.SetContext(sweep.WithShard(cmd.Context(), s))
		}
		err := run(cmd, args)
		if unfinished, ok := errors.AsType[sweep.Unfinished](err); ok {
			return emit(cmd, shardJSON{Unfinished: unfinished, Rows: []struct{}{}}, unfinished.Error())
		}
		return err
	}
	return cmd
}

// shardJSON is what a shard prints while the study has no result.
type shardJSON struct {
	sweep.Unfinished
	Rows []struct{} `json:"rows"`
}
