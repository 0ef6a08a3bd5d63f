package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

func init() { register(newCompareCommand) }

func newCompareCommand() *cobra.Command {
	var problem problemFlags
	var flags studyFlags
	var test, save string
	cmd := &cobra.Command{
		Use:     "compare FILE --equation E",
		Short:   "Say whether the equation's residual helps a neural operator on your data",
		Example: `  pdekit compare burgers_sine.mat --equation "u_t = -u*u_x + 0.1*u_xx"`,
		Args:    oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			scale, err := flags.parseScale()
			if err != nil {
				return err
			}
			eq, err := problem.equation(ctx)
			if err != nil {
				return err
			}
			if save != "" {
				if err := cmp.Or(checkOutput("--save", save, args[0], test), fit.CheckSavePath(save)); err != nil {
					return err
				}
			}
			data, err := problem.splits(ctx, args[0], test)
			if err != nil {
				return err
			}
			progress.Note(ctx, fmt.Sprintf("%s: a period of %.8g, with %s", args[0], data.Train.Grid.Period, datasets.Splits{Train: data.Train, Validation: data.Validation, Test: data.Test}))
			protocol, choice := scale.Protocol(data), surrogate.Description{Name: "fno", Width: scale.FNOFor(data).Width, Positioned: eq.Positioned()}
			var names []string
			var updates, epochs int
			err = flags.apply(map[string]setter{
				"seeds": one(&protocol.Seeds, parseCount), "width": one(&choice.Width, parseCount), "arms": several(&names, parseArm),
				"density": one(&protocol.Training.Density, parseShare), "updates": one(&updates, parseCount), "epochs": one(&epochs, parseCount),
				"noise": one(&protocol.Training.LabelNoise, parseDeviation), "model": one(&choice.Name, parseModel),
			})
			if err != nil {
				return err
			}
			if updates > 0 && epochs > 0 {
				return usagef("--set takes updates or epochs, not both")
			}
			if updates > 0 || epochs > 0 {
				protocol.Training.Updates, protocol.Training.Epochs = updates, epochs
			}
			arms, err := study.Arms(eq, names...)
			if err != nil {
				return err
			}
			model, title, err := chosenModel(choice)
			if err != nil {
				return err
			}
			result, err := protocol.Compare(ctx, data, model, arms...)
			if err != nil {
				return err
			}
			out, text := newComparison(result), fmt.Sprintf("%s\nModel: %s.", result, title)
			out.Model = choice.Name
			if save != "" {
				winner, err := saveWinner(ctx, result, save)
				if err != nil {
					return err
				}
				out.Saved = &savedJSON{save, winner.Arm, winner.Seed, number(winner.OneStep)}
				text += fmt.Sprintf("\nSaved %s to %s: it has the least validation error.", winner, save)
			}
			return emit(cmd, out, text)
		},
	}
	problem.add(cmd)
	flags.add(cmd, "model ("+strings.Join(surrogate.Names, ", ")+"), seeds, width, density, noise, updates, epochs and arms")
	cmd.Flags().StringVar(&test, "test", "", "a `FILE` of test trajectories, in place of a part of the first file")
	cmd.Flags().StringVar(&save, "save", "", "keep the model with the least validation error in a `FILE`, for pdekit predict")
	return spreadable(cmd)
}

func parseModel(text string) (string, error) {
	name := strings.ToLower(text)
	_, err := surrogate.Description{Name: name}.Model()
	return name, err
}

// chosenModel returns the model and a phrase for it. As in the experiments, a U-Net's width is that of the FNO it matches.
func chosenModel(d surrogate.Description) (model surrogate.Model, title string, err error) {
	if d.Positioned && d.Name != "fno" && d.Name != "unet" {
		return nil, "", usagef("the equation names x or y, and the model %s treats all points alike, so it cannot learn that: use fno or unet", d.Name)
	}
	if d.Name == "unet" {
		rival := surrogate.FNO{Width: d.Width, Positioned: d.Positioned}
		return surrogate.UNetLike(rival), fmt.Sprintf("a U-Net with about as many weights as an FNO of width %d", d.Width), nil
	}
	model, err = d.Model()
	return model, d.String(), err
}

func parseDeviation(text string) (float64, error) {
	deviation, err := strconv.ParseFloat(text, 64)
	if err != nil || !(deviation >= 0 && deviation <= 100) {
		return 0, fmt.Errorf("%q is not a number from 0 to 100: give the noise as a share of u's deviation, such as 0.01", text)
	}
	return deviation, nil
}

func saveWinner(ctx context.Context, result study.Result, path string) (study.Winner, error) {
	winner, err := result.Winner()
	if err != nil {
		return winner, err
	}
	model, err := winner.Model()
	if err != nil {
		return winner, err
	}
	return winner, model.Save(ctx, path)
}

// splits reads a file and divides it, or takes the test split from a second file.
func (p *problemFlags) splits(ctx context.Context, path, testPath string) (datasets.Splits, error) {
	file, err := p.open(ctx, path)
	if err != nil {
		return datasets.Splits{}, err
	}
	if testPath == "" {
		return datasets.Split(file.Trajectories)
	}
	test, err := p.open(ctx, testPath)
	if err != nil {
		return datasets.Splits{}, err
	}
	return datasets.SplitWithTest(file.Trajectories, test.Trajectories)
}

// comparison is the JSON of compare.
type comparison struct {
	// Verdict is the audit's verdict and then Outcome, as in "valid: helps".
	Verdict    string               `json:"verdict"`
	Outcome    study.Verdict        `json:"outcome"`
	Audit      *auditJSON           `json:"audit,omitempty"`
	Residual   study.ResidualKind   `json:"residual,omitempty"`
	Saved      *savedJSON           `json:"saved,omitempty"`
	Summary    string               `json:"summary"`
	Scale      study.Scale          `json:"scale"`
	Model      string               `json:"model"`
	Arms       map[string]armJSON   `json:"arms"`
	Ratios     map[string]ratioJSON `json:"ratios"`
	References map[string]scoreJSON `json:"references"`
	Notes      []string             `json:"notes"`
	sweep.Count
}

type savedJSON struct {
	File  string `json:"file"`
	Arm   string `json:"arm"`
	Seed  uint64 `json:"seed"`
	Error number `json:"error"`
}

type scoreJSON struct {
	Error   number `json:"error"`
	Rollout number `json:"rollout"`
	// Seconds is the time that one step of one state takes.
	Seconds float64 `json:"seconds"`
}

type armJSON struct {
	scoreJSON
	Errors         []number `json:"errors"`
	Chosen         []string `json:"chosen"`
	Configurations int      `json:"configurations"`
	Diverged       int      `json:"diverged"`
	Failed         int      `json:"failed"`
}

type ratioJSON struct {
	Value number `json:"value"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

func newComparison(r study.Result) comparison {
	c := comparison{
		Verdict: string(r.Verdict()), Outcome: r.Verdict(), Residual: r.Arm(study.PhysicsArm).Residual,
		Summary: r.Summary(), Scale: r.Scale, Notes: append([]string{}, r.Notes...), Count: r.Count,
		Arms: map[string]armJSON{}, Ratios: map[string]ratioJSON{}, References: map[string]scoreJSON{},
	}
	if r.Audit != nil {
		c.Verdict, c.Audit = fmt.Sprintf("%s: %s", r.Audit.Verdict, c.Outcome), new(newAuditJSON(*r.Audit))
	}
	for _, arm := range r.Arms {
		a := armJSON{scoreJSON: scoreJSON{number(arm.OneStep()), number(arm.Rollout()), arm.Cost().Seconds()}, Configurations: len(arm.Configs), Diverged: arm.Diverged(), Failed: len(arm.Failures())}
		for _, run := range arm.Runs {
			a.Errors, a.Chosen = append(a.Errors, number(run.OneStep)), append(a.Chosen, run.Config.String())
		}
		c.Arms[arm.Name] = a
	}
	for _, name := range r.Baselines() {
		ratio := r.Ratio(name)
		c.Ratios[name] = ratioJSON{number(ratio.Value), number(ratio.Low), number(ratio.High)}
	}
	for _, ref := range r.References {
		c.References[ref.Name] = scoreJSON{number(ref.OneStep), number(ref.Rollout), ref.Cost.Seconds()}
	}
	return c
}
