package paper

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// Conditioning is the experiment of Figure 6. Three models learn the source families on K steps. One is then finetuned
// on the target's trajectories, and two are only given them as a support set. An FNO and a U-Net learn them from scratch.
type Conditioning struct{ Transfer }

// Its arms, beside [ScratchArm].
const (
	// UNetArm is trained from scratch, and has about as many weights as the FNO.
	UNetArm = "unet"
	// FinetunedArm is the FNO that is pretrained on the sources.
	FinetunedArm = "finetuned"
	// FiLMArm and TransformerArm take no gradient step on the target.
	FiLMArm        = "film"
	TransformerArm = "transformer"
)

// ConditioningArms lists them.
var ConditioningArms = []string{ScratchArm, UNetArm, FinetunedArm, FiLMArm, TransformerArm}

// inContext names the arms that read a support set.
var inContext = []string{FiLMArm, TransformerArm}

// ConditioningAt returns the experiment at a scale.
func ConditioningAt(s study.Scale) Conditioning {
	c := Conditioning{transferAt(s)}
	c.Epochs, c.SourceTrajectories = study.Pick(s, 1, 200, 200), study.Pick(s, 2, 4, 32)
	if s == study.Quick {
		c.Sizes = []int{1, 4, 16}
	}
	return c
}

// String says what the scale is and how the settings differ from the paper's.
func (c Conditioning) String() string {
	full := ConditioningAt(study.Paper)
	return c.label(full.Setup, c.cuts(full.Transfer)...)
}

// Arm returns the arm with this name. Its model is the FNO, unless it is named for another.
func (c Conditioning) Arm(name string) study.Arm {
	switch name {
	case UNetArm:
		return study.ModelArm(name, surrogate.UNetLike(c.Model()))
	case FiLMArm:
		return study.ModelArm(name, surrogate.FiLM{Width: c.Width})
	case TransformerArm:
		return study.ModelArm(name, surrogate.Transformer{Width: c.Width})
	}
	return study.ModelArm(name, c.Model())
}

// ConditioningResult has the conditions of [SourceSeries], one for each target, and then of [TargetSeries]. In those,
// the runs of an arm that reads a support set are its runs on the sources, with their errors on the target.
type ConditioningResult struct {
	Conditioning Conditioning
	TransferFindings
}

// Run trains whatever the store lacks: first on the sources, and then on the targets.
func (c Conditioning) Run(ctx context.Context) (result ConditioningResult, err error) {
	c.Families = distinct(c.Families)
	if c.Transfer, err = c.checked(ConditioningArms); err != nil {
		return result, err
	}
	bodies, err := c.pretrain(ctx)
	if err != nil {
		return result, err
	}
	var targets trials
	for _, target := range c.Families {
		finetuned, err := finetuning(bodies, target, FinetunedArm)
		if err == nil {
			err = c.addTarget(ctx, &targets, target, TargetSeries, append(c.asked(UNetArm), finetuned...))
		}
		if err != nil {
			return result, err
		}
	}
	findings, err := c.answerAfter(ctx, bodies, targets)
	if err != nil {
		return result, err
	}
	result = ConditioningResult{c, findings}
	if err := result.addInContext(ctx, bodies, targets.questions); err != nil {
		return ConditioningResult{}, err
	}
	return result, result.measureModels()
}

// asked returns those of the named arms that the setup asks for.
func (c Conditioning) asked(names ...string) (arms []study.Arm) {
	for _, name := range names {
		if c.asks(name) {
			arms = append(arms, c.Arm(name))
		}
	}
	return arms
}

func (c Conditioning) pretrain(ctx context.Context) (Findings, error) {
	var sources trials
	for _, target := range c.Families {
		// The longest runs go first, so that the cores finish together.
		if arms := c.asked(TransformerArm, FiLMArm, FinetunedArm); arms != nil {
			data, err := c.SourceData(ctx, target)
			if err != nil {
				return Findings{}, err
			}
			sources.add(Condition{Family: target, Series: SourceSeries}, c.OnSource(data, c.Steps, arms...))
		}
	}
	return sources.answer(ctx, c.String())
}

// addInContext adds the arms that read a support set to the targets' conditions, which answer the given questions.
func (r ConditioningResult) addInContext(ctx context.Context, bodies Findings, questions []study.Question) error {
	task := progress.Start(ctx, "Scoring with support sets", int64(len(questions)))
	defer task.Finish()
	for i, q := range questions {
		c := &r.Conditions[len(bodies.Conditions)+i]
		for _, asked := range r.Conditioning.asked(inContext...) {
			arm, err := rescored(ctx, bodies.Of(c.Family)[0].Arm(asked.Name), q.Data.Test, func(m fit.Predictor) (fit.Predictor, error) { return m.Given(q.Data.Train) })
			if err != nil {
				return err
			}
			c.Arms = append(c.Arms, arm)
		}
		task.Add(1)
	}
	return nil
}

// The measures of an arm's models. The loss is the seeds' geometric mean at each update, and its ends are at each seed.
func weightsOf(arm string) string   { return arm + " weights" }
func lossOf(arm string) string      { return arm + " loss on the sources" }
func firstLossOf(arm string) string { return "first " + lossOf(arm) }
func lastLossOf(arm string) string  { return "last " + lossOf(arm) }

// measureModels keeps what only the trained models know: their numbers of weights, and their losses on the sources.
func (r *ConditioningResult) measureModels() error {
	first := r.in(TargetSeries)[0]
	for _, arm := range first.Arms {
		model, err := arm.Runs[0].Model()
		if err != nil {
			return err
		}
		r.measure(first.Family, weightsOf(arm.Name), 0, float64(len(model.Weights)))
	}
	for _, c := range r.in(SourceSeries) {
		for _, arm := range c.Arms {
			if err := r.measureLosses(c.Family, arm, c.Training.Updates); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *ConditioningResult) measureLosses(target datasets.Family, arm study.ArmResult, updates int) error {
	windows := make([][]float64, (updates+fit.Window-1)/fit.Window)
	for _, run := range arm.Runs {
		model, err := run.Model()
		if err != nil {
			return err
		}
		// A run that diverged has stopped early.
		losses := append(slices.Clone(model.Losses), slices.Repeat([]float64{divergedEstimate.Value}, len(windows)-len(model.Losses))...)
		for i, loss := range losses {
			windows[i] = append(windows[i], loss)
		}
		r.measure(target, firstLossOf(arm.Name), float64(run.Seed), losses[0])
		r.measure(target, lastLossOf(arm.Name), float64(run.Seed), losses[len(losses)-1])
	}
	for i, losses := range windows {
		r.measure(target, lossOf(arm.Name), float64(min((i+1)*fit.Window, updates)), stat.GeometricMean(losses, nil))
	}
	return nil
}
