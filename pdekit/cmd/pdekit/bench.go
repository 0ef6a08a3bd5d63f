package main

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/bench"
	"github.com/pdekit/lab/pdekit/progress"
)

func init() { register(newBenchCommand) }

// These bound a benchmark's memory to a few GB a copy: the values in one layer's output, and a table's cells and columns.
const (
	largestBench      = 1 << 28
	largestBenchTable = 1 << 29
	widestBenchTable  = 10_000
)

// benchFlags are those of the peers' script.
type benchFlags struct {
	bench.Size
	model, csv           string
	rows, columns, trees int
	seconds              float64
	perCore, loss        bool
}

type benchResult struct {
	MS   float64  `json:"ms"`
	Loss *float64 `json:"loss,omitempty"`
}

func newBenchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench train|solve|boost",
		Short: "Time a model's update, 200 solver steps or a booster, in milliseconds of the whole machine",
		Args:  cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"train", "solve", "boost"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(f.seconds > 0 && f.seconds <= 3600) {
				return usagef("--seconds must be above 0 and at most 3600")
			}
			run := map[string]func(context.Context) (benchResult, error){"train": f.train, "solve": f.solve, "boost": f.boost}[args[0]]
			result, err := run(progress.With(cmd.Context(), nil))
			if err != nil {
				return err
			}
			text := fmt.Sprintf("%.3f ms", result.MS)
			if result.Loss != nil {
				text += fmt.Sprintf(", held-out log loss %.5f", *result.Loss)
			}
			return emit(cmd, result, text)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.model, "model", "fno", "the model to train: "+benchModels())
	flags.IntVar(&f.Width, "width", 32, "the model's width; a U-Net has as many weights as an FNO of that width")
	flags.IntVar(&f.Grid, "grid", 64, "the number of points along each direction")
	flags.IntVar(&f.Batch, "batch", 64, "the number of states")
	flags.IntVar(&f.Members, "members", 1, "the number of runs trained as one stack; the time is for one member")
	flags.StringVar(&f.csv, "csv", "", "boost on this copy of the wildfire table, in place of a synthetic one")
	flags.IntVar(&f.rows, "rows", 26681, "the synthetic table's rows")
	flags.IntVar(&f.columns, "columns", 6, "the synthetic table's columns")
	flags.IntVar(&f.trees, "trees", 300, "the booster's trees")
	flags.BoolVar(&f.loss, "loss", false, "also give a booster's log loss on every fifth row, fitted to the others")
	flags.Float64Var(&f.seconds, "seconds", 4, "how long to time for")
	flags.BoolVar(&f.perCore, "per-core", false, "run one copy on each core, as a sweep does")
	flags.String("peer", "", "ignored, so that the peers' script and this command take the same flags")
	cmd.MarkFlagsMutuallyExclusive("csv", "rows")
	cmd.MarkFlagsMutuallyExclusive("csv", "columns")
	return cmd
}

func (f benchFlags) time(ctx context.Context, work bench.Work) (benchResult, error) {
	copies := 1
	if f.perCore {
		copies = runtime.GOMAXPROCS(0)
	}
	ms, err := bench.Time(ctx, work, copies, time.Duration(f.seconds*float64(time.Second)))
	return benchResult{MS: ms}, err
}

func benchModels() string { return strings.Join(slices.Sorted(maps.Keys(bench.Models)), ", ") }

func (f benchFlags) checkSize(planar bool) error {
	points := float64(f.Grid)
	if planar {
		points *= points
	}
	if min(f.Width, f.Batch, f.Members) < 1 || f.Grid < 4 || float64(f.Width)*points*float64(f.Batch)*float64(f.Members) > largestBench {
		return usagef("sizes must be at least 1, the grid at least 4, and their product at most %d", largestBench)
	}
	return nil
}

func (f benchFlags) train(ctx context.Context) (benchResult, error) {
	model, known := bench.Models[f.model]
	if !known {
		return benchResult{}, usagef("there is no model %q: --model takes %s", f.model, benchModels())
	}
	if err := f.checkSize(model.Planar); err != nil {
		return benchResult{}, err
	}
	b, err := backend.Default()
	if err != nil {
		return benchResult{}, err
	}
	work, err := bench.Train(b, model, f.Size)
	if err != nil {
		return benchResult{}, err
	}
	f.perCore = f.perCore && !b.Info.Accelerator
	return f.time(ctx, work)
}

func (f benchFlags) solve(ctx context.Context) (benchResult, error) {
	if err := f.checkSize(false); err != nil {
		return benchResult{}, err
	}
	return f.time(ctx, bench.Solve(f.Size))
}

func (f benchFlags) events() (bench.Events, error) {
	switch {
	case f.trees < 1:
		return bench.Events{}, usagef("--trees must be at least 1")
	case f.csv != "":
		return bench.Wildfire(f.csv)
	case f.rows < 2 || f.rows > boost.MaxRows || f.columns < 1 || f.columns > widestBenchTable || f.rows*f.columns > largestBenchTable:
		return bench.Events{}, usagef("--rows must be from 2 to %d, --columns from 1 to %d, and their product at most %d", boost.MaxRows, widestBenchTable, largestBenchTable)
	}
	return bench.Synthetic(f.rows, f.columns), nil
}

func (f benchFlags) boost(ctx context.Context) (benchResult, error) {
	events, err := f.events()
	if err != nil {
		return benchResult{}, err
	}
	settings := boost.Settings{Trees: f.trees}
	if f.perCore {
		settings.Workers = 1
	}
	result, err := f.time(ctx, bench.Boost(events, settings))
	if err != nil || !f.loss {
		return result, err
	}
	loss, err := bench.HeldOutLoss(ctx, events, settings)
	result.Loss = &loss
	return result, err
}
