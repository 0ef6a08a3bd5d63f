package study

import (
	"context"
	"errors"
	"fmt"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Model is one trained model, with its error on validation data. Its Step method is a [diagnose.Stepper].
type Model struct {
	fit.Trained
	Validation diagnose.Score
	sweep.Count
}

func (m Model) String() string {
	if m.Diverged {
		return fmt.Sprintf("Training diverged: lower the rate or the penalty's weight.\n%s", m.Count)
	}
	return fmt.Sprintf("%d weights after %d updates. Validation error: %.2e for one step, %.2e over a rollout.\n%s",
		len(m.Weights), m.Settings.Updates, m.Validation.OneStep, m.Validation.Rollout, m.Count)
}

// Train trains one model as a comparison would, in units that do not depend on the data's, or finds it in the store.
// The penalty may be nil.
func Train(ctx context.Context, data datasets.Splits, model surrogate.Model, penalty objective.Loss, settings fit.Settings) (Model, error) {
	if penalty != nil && settings.Weight == 0 {
		return Model{}, errors.New("the penalty has no weight: set Weight in the settings, or pass a nil penalty")
	}
	b, s, err := open(ctx)
	if err != nil {
		return Model{}, err
	}
	prepared, err := Protocol{}.prepare(data)
	if err != nil {
		return Model{}, err
	}
	prepared.KeepIn(s)
	jobs, err := fit.Jobs(ctx, b, prepared, model, penalty, settings)
	if err != nil {
		return Model{}, err
	}
	Protocol{Seeds: 1, Training: settings}.record("one model", b, data)
	for _, note := range jobs[0].Notes() {
		progress.Note(ctx, note)
	}
	var m Model
	if m.Count, err = sweep.Train(ctx, s, jobs); err != nil {
		return Model{}, err
	}
	if m.Trained, err = sweep.Load(s, jobs[0]); err != nil {
		return Model{}, err
	}
	m.Validation, err = newScorer(s, data.Validation, prepared.Units()).measure(ctx, jobs[0])
	return m, err
}

// Figure draws the training loss.
func (m Model) Figure() figure.Figure {
	loss := figure.Series{Y: m.Losses}
	for i := range m.Losses {
		loss.X = append(loss.X, float64(min((i+1)*fit.Window, m.Settings.Updates)))
	}
	return figure.Lines(figure.Axes{X: "update", Y: "training loss", LogY: true}, loss)
}
