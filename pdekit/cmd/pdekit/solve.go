package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

func init() { register(newSolveCommand) }

type solveResult struct {
	// Distance is null where it is not defined, because a snapshot of the file is zero and the solution's is not.
	Distance *float64 `json:"distance"`
	Step     float64  `json:"step"`
	Out      string   `json:"out"`
}

func newSolveCommand() *cobra.Command {
	var (
		problem problemFlags
		out     string
		step    positiveFlag
	)
	cmd := &cobra.Command{
		Use:   "solve FILE --equation E --out OUT.npz",
		Short: "Solve an equation from a file's first snapshots, and compare with the rest",
		Long: `Solve from each trajectory's first snapshot to FILE's times, write u [trajectory, time, x] and its
coordinates to OUT, and report the largest relative L2 distance from FILE. In two dimensions y follows x.
FILE is .npy, .npz, MAT, HDF5, netCDF-4 or CSV, and OUT is .npz or .csv.`,
		Example: `  pdekit solve KdV.mat --equation "u_t = -u*u_x - delta*u_xxx" --coef delta=0.0025 --out kdv.npz`,
		Args:    oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			eq, err := problem.parse() // The solver gives the warnings.
			if err != nil {
				return err
			}
			if err := checkSolveOutput(out, args[0]); err != nil {
				return err
			}
			file, err := problem.open(ctx, args[0])
			if err != nil {
				return err
			}
			solution, method, err := solveFile(ctx, eq, file.Trajectories, float64(step))
			if err != nil {
				return err
			}
			if err := datasets.Write(out, solution.Trajectories); err != nil {
				return err
			}

			result := solveResult{Step: solution.Step, Out: out}
			distance, trajectory, time := farthest(solution.Trajectories, file.Trajectories)
			where := fmt.Sprintf("in trajectory %d at t = %.6g", trajectory, file.Times[time])
			outcome := fmt.Sprintf("There is no relative distance from %s, which is zero %s.", args[0], where)
			if !math.IsInf(distance, 0) {
				result.Distance = &distance
				outcome = fmt.Sprintf("The largest relative L2 distance from %s is %.2g, %s.", args[0], distance, where)
			}
			return emit(cmd, result, fmt.Sprintf("Solved %v%s with step %.3g.\nWrote %s: %v.\n%s",
				eq, method, solution.Step, out, datasets.File{Trajectories: solution.Trajectories}, outcome))
		},
	}
	problem.add(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the .npz or .csv file to write (required)")
	cmd.Flags().Var(&step, "step", "the longest time step; without it, one that has converged is found, or around obstacles half of the largest stable one")
	return cmd
}

// solveFile solves from the file's first snapshots, around any obstacles. The words say so if there are some.
func solveFile(ctx context.Context, eq equation.Equation, file field.Trajectories, step float64) (solution solve.Solution, words string, err error) {
	if file.HasObstacles() {
		solution, err = solve.Upwind(ctx, eq, file.Starts(), file.Times, solve.UpwindOptions{Step: step, Coefs: file.Coefs})
		return solution, " around the obstacles, by first-order upwind differences", err
	}
	solution, err = solve.Run(ctx, eq, file.Starts(), file.Times, solve.Options{Step: step, Coefs: file.Coefs})
	return solution, "", err
}

// checkSolveOutput finds what would stop the result from being written, before the work is done.
func checkSolveOutput(out, input string) error {
	if err := datasets.CheckExtension(out); err != nil && out != input {
		return usagef("--out: %w, such as --out solution.npz", err)
	}
	return checkOutput("--out", out, input)
}

// farthest returns the largest relative L2 distance of a snapshot from want's, and where it is.
func farthest(got, want field.Trajectories) (distance float64, trajectory, time int) {
	for i := range want.Len() {
		for j := range want.Times {
			if d := field.Distance(got.At(i, j), want.At(i, j)); d > distance {
				distance, trajectory, time = d, i, j
			}
		}
	}
	return distance, trajectory, time
}
