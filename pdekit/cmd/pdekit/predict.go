package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
)

func init() { register(newPredictCommand) }

// prediction is the JSON of predict.
type prediction struct {
	// Distance and DoingNothing are null if the file has no snapshot at a predicted time.
	Distance     number  `json:"distance"`
	DoingNothing number  `json:"doing_nothing"`
	Steps        int     `json:"steps"`
	Dt           float64 `json:"dt"`
	Out          string  `json:"out"`
}

func newPredictCommand() *cobra.Command {
	var problem problemFlags
	var out, support string
	var steps int
	cmd := &cobra.Command{
		Use:     "predict MODEL FILE --out OUT.npz",
		Short:   "Roll a saved model out from each trajectory's first snapshot, on the file's grid",
		Example: "  pdekit predict winner.model finer.npz --out predicted.npz",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if cmd.Flags().Changed("steps") && steps < 1 {
				return usagef("--steps is %d: give at least 1", steps)
			}
			for _, input := range []string{args[0], args[1], cmp.Or(support, args[1])} {
				if err := checkSolveOutput(out, input); err != nil {
					return err
				}
			}
			model, err := fit.Load(ctx, args[0])
			if err != nil {
				return err
			}
			if model.ReadsSupport() && support == "" {
				return usagef("the model in %s reads example steps, and its file holds none: give --support a file of other trajectories with the same dynamics, such as those that it was trained on", args[0])
			} else if !model.ReadsSupport() && support != "" {
				return usagef("the model in %s reads no support set: leave out --support", args[0])
			}
			file, err := datasets.Open(args[1], problem.file)
			if err != nil {
				return err
			}
			if model, err = model.On(ctx, file.Grid); err != nil {
				return err
			}
			if support != "" {
				if model, err = withSupport(ctx, model, support, problem.file, file.Trajectories); err != nil {
					return err
				}
			}
			for _, note := range append(file.Notes, model.Notes()...) {
				progress.Note(ctx, note)
			}
			if span := file.Times[len(file.Times)-1] - file.Times[0]; steps == 0 {
				steps = int(min(max(math.Round(span/model.Interval()), 1), math.MaxInt32))
			}
			predicted, err := model.Rollout(ctx, file.Starts(), file.Times[0], steps)
			if err != nil {
				return err
			}
			if err := predicted.Validate(); err != nil {
				return fmt.Errorf("the rollout blew up, so take fewer --steps: %w", err)
			}
			if err := datasets.Write(out, predicted); err != nil {
				return err
			}
			distance, still := farthestAtSharedTimes(predicted, file.Trajectories, model.Mean())
			outcome := fmt.Sprintf("%s has no later snapshot at one of the model's steps, so there is nothing to compare with.", args[1])
			if !math.IsNaN(distance) {
				outcome = fmt.Sprintf("The largest relative L2 distance from %s is %.2g, with u measured from its training mean. That of doing nothing is %.2g.", args[1], distance, still)
			}
			text := fmt.Sprintf("%v\nWrote %d steps of %d trajectories to %s.\n%s", model, steps, predicted.Len(), out, outcome)
			return emit(cmd, prediction{number(distance), number(still), steps, model.Interval(), out}, text)
		},
	}
	problem.add(cmd)
	cmd.Flags().Lookup("equation").Hidden, cmd.Flags().Lookup("coef").Hidden = true, true
	cmd.Flags().StringVar(&out, "out", "", "the .npz or .csv file to write (required)")
	cmd.Flags().StringVar(&support, "support", "", "a `FILE` of other trajectories, for a model that reads example steps: FiLM or the Transformer")
	cmd.Flags().IntVar(&steps, "steps", 0, "the number of the model's steps to take (default as many as reach the file's last time)")
	return cmd
}

// withSupport gives the model a file's trajectories as its support set, unless they hold a snapshot that it is scored on.
func withSupport(ctx context.Context, model fit.Predictor, path string, options datasets.Options, truth field.Trajectories) (fit.Predictor, error) {
	options.Trajectories, options.Snapshots = datasets.Slice{}, datasets.Slice{}
	file, err := datasets.Open(path, options)
	if err != nil {
		return model, err
	}
	for _, note := range file.Notes {
		progress.Note(ctx, path+": "+note)
	}
	if file.Tasks == nil && slices.ContainsFunc(truth.Tasks, func(task int) bool { return task != truth.Tasks[0] }) {
		progress.Note(ctx, path+" names no tasks, so the same examples serve every task that is predicted. To tell them apart, give it a task for each trajectory.")
	}
	if len(truth.Times) > 1 {
		if i, _, found := datasets.SharedSnapshot(file.Trajectories, truth.Window(1, len(truth.Times))); found {
			return model, fmt.Errorf("trajectory %d of %s holds a snapshot that is to be predicted, so the model would be shown its answer: give --support other trajectories, or earlier times", i, path)
		}
	}
	if model, err = model.Given(file.Trajectories); err != nil {
		return model, fmt.Errorf("--support %s: %w", path, err)
	}
	return model, nil
}

// farthestAtSharedTimes returns the largest relative L2 distance of a predicted snapshot from truth's at the same time,
// and of the first snapshot likewise, with u measured from level. They are NaN if only the first time is shared.
func farthestAtSharedTimes(predicted, truth field.Trajectories, level float64) (distance, still float64) {
	got, want := truth.At(0, 0).Scale(1), truth.At(0, 0).Scale(1)
	from := func(buffer, u field.Field) field.Field {
		copy(buffer.Values, u.Values)
		floats.AddConst(-level, buffer.Values)
		return buffer
	}
	distance, still, dt := math.NaN(), math.NaN(), predicted.Times[1]-predicted.Times[0]
	for j, time := range truth.Times {
		steps := (time - truth.Times[0]) / dt
		k := math.Round(steps)
		if k < 1 || k >= float64(len(predicted.Times)) || math.Abs(steps-k) > 1e-3 {
			continue
		}
		for i := range truth.Len() {
			from(want, truth.At(i, j))
			if d := field.Distance(from(got, predicted.At(i, int(k))), want); !(d <= distance) {
				distance = d
			}
			if d := field.Distance(from(got, truth.At(i, 0)), want); !(d <= still) {
				still = d
			}
		}
	}
	return distance, still
}

// checkOutput finds what would stop a flag's file from being written, or would lose an input, before the work is done.
func checkOutput(flag, out string, inputs ...string) error {
	existing, err := os.Stat(out)
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && os.SameFile(existing, info) {
			return fmt.Errorf("%s %s would overwrite the input %s: choose another name", flag, out, input)
		}
	}
	return datasets.CheckWritable(out)
}
