#!/bin/sh
# One task of an array. The arguments are those of the program that submitted it.
export GOMAXPROCS="$SLURM_CPUS_ON_NODE"
exec >>"$PDEKIT_SLURM_ARRAY/task-$SLURM_ARRAY_TASK_ID.log" 2>&1
exec "$PDEKIT_SLURM_ARRAY/program" "$@"
