package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/bench"
	"github.com/pdekit/lab/pdekit/progress"
)

func init() { register(newBenchCommand) }

// largestBench is the most values in one layer's output, which bounds a benchmark's memory to a few GB a copy.
const largestBench = 1 << 28

func newBenchCommand() *cobra.Command {
	var size bench.Size
	var seconds float64
	var perCore bool
	cmd := &cobra.Command{
		Use:   "bench train|solve",
		Short: "Time an FNO update or 200 solver steps, in milliseconds of the whole machine",
		Args:  cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"train", "solve"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if min(size.Width, size.Batch, size.Members) < 1 || size.Grid < 4 || !(seconds > 0 && seconds <= 3600) ||
				float64(size.Width)*float64(size.Grid)*float64(size.Batch)*float64(size.Members) > largestBench {
				return usagef("sizes must be at least 1, the grid at least 4, their product at most %d, and --seconds above 0 and at most 3600", largestBench)
			}
			work, copies := bench.Solve(size), 1
			if perCore {
				copies = runtime.GOMAXPROCS(0)
			}
			if args[0] == "train" {
				b, err := backend.Default()
				if err != nil {
					return err
				}
				if b.Info.Accelerator {
					copies = 1
				}
				if work, err = bench.Train(b, size); err != nil {
					return err
				}
			}
			ms, err := bench.Time(progress.With(cmd.Context(), nil), work, copies, time.Duration(seconds*float64(time.Second)))
			if err != nil {
				return err
			}
			return emit(cmd, map[string]float64{"ms": ms}, fmt.Sprintf("%.3f ms", ms))
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&size.Width, "width", 32, "the FNO's width")
	flags.IntVar(&size.Grid, "grid", 64, "the number of points")
	flags.IntVar(&size.Batch, "batch", 64, "the number of states")
	flags.IntVar(&size.Members, "members", 1, "the number of runs trained as one stack; the time is for one member")
	flags.Float64Var(&seconds, "seconds", 4, "how long to time for")
	flags.BoolVar(&perCore, "per-core", false, "run one copy on each core, as a sweep does")
	flags.String("peer", "", "ignored, so that the peers' script and this command take the same flags")
	return cmd
}
