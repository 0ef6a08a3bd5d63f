package paper_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/diagnose"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// modelsIn returns every trained model of a series.
func modelsIn(f paper.Findings, series string) (models []fit.Trained) {
	for _, c := range f.Where(func(c paper.Condition) bool { return c.Series == series }) {
		for _, arm := range c.Arms {
			for _, run := range arm.Runs {
				models = append(models, must(run.Model()))
			}
		}
	}
	return models
}

func weightsApart(a, b fit.Trained) (most float64) {
	for i, w := range a.Weights {
		most = max(most, math.Abs(float64(w-b.Weights[i])))
	}
	return most
}

// A run's key covers its data. So if the target's physics changes and no body's key does, no body has seen any of it.
func TestPretrainingDoesNotDependOnTheTarget(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	changed := datasets.Burgers
	changed.Form = must(equation.Parse("u_t = -0.5*u*u_x + nu*u_xx"))
	for name, run := range map[string]func(datasets.Family) paper.Findings{
		"conditioning": func(target datasets.Family) paper.Findings {
			e := paper.ConditioningAt(study.Smoke)
			e.Families, e.Seeds, e.Sizes, e.Steps, e.Arms = []datasets.Family{target}, 1, []int{1}, 1, []string{paper.FinetunedArm, paper.FiLMArm, paper.TransformerArm}
			return must(e.Run(t.Context())).Findings
		},
		"relevance": func(target datasets.Family) paper.Findings {
			e := paper.RelevanceAt(study.Smoke)
			e.Families, e.Seeds, e.Sizes, e.Steps, e.Longer = []datasets.Family{target}, 1, []int{1}, 1, 1
			return must(e.Run(t.Context())).Findings
		},
	} {
		a, b := run(datasets.Burgers), run(changed)
		same := func(series string) bool {
			return slices.EqualFunc(modelsIn(a, series), modelsIn(b, series), func(a, b fit.Trained) bool { return a.Key == b.Key })
		}
		if bodies := len(modelsIn(a, paper.SourceSeries)); bodies < 3 || !same(paper.SourceSeries) || same(paper.TargetSeries) {
			t.Errorf("%s has %d bodies, and the same runs on the sources: %t, and on the target: %t", name, bodies, same(paper.SourceSeries), same(paper.TargetSeries))
		}
	}
}

func TestNoInitialFieldIsInTwoSplitsDrawsOrSources(t *testing.T) {
	e := paper.RelevanceAt(study.Smoke)
	for _, target := range datasets.Families {
		source := must(e.SourceData(t.Context(), target))
		if names := strings.Split(source.Name, " + "); len(names) != 4 || slices.Contains(names, target.Name) {
			t.Errorf("%s has the sources %s", target, source.Name)
		}
		first, second := must(e.TargetData(t.Context(), target, 0, 3)), must(e.TargetData(t.Context(), target, 1, 3))
		if !slices.Equal(first.Test.Values, second.Test.Values) {
			t.Errorf("the draws of %s differ in their test data", target)
		}
		var starts []field.Field
		for _, split := range []field.Trajectories{source.Train, source.Validation, source.Test, first.Train, second.Train, first.Validation, first.Test} {
			starts = append(starts, split.Starts()...)
		}
		for i, a := range starts {
			for j, b := range starts[:i] {
				if stat.Correlation(a.Values, b.Values, nil) > 1-1e-9 {
					t.Errorf("for %s, the fields %d and %d are the same but for their size", target, j, i)
				}
			}
		}
	}
}

func TestEachBodyIsTrainedOnceAndStartsItsOwnRuns(t *testing.T) {
	e := paper.RelevanceAt(study.Smoke)
	e.Draws, e.Steps, e.SourceEpochs = 2, 2, 4
	r := shown(t, e.Run)
	const bodies, finetuned, control = 4 * 2, 5 * 2 * 2 * 2, 2 * 2 * 2 // Arms, seeds, draws and sizes.
	if r.Trained != bodies+finetuned+control || r.Reused != 0 {
		t.Errorf("got %v", r.Count)
	}
	sources := modelsIn(r.Findings, paper.SourceSeries)
	for _, c := range r.Where(func(c paper.Condition) bool { return c.Series != paper.SourceSeries }) {
		for _, arm := range c.Arms[1:] {
			for seed, run := range arm.Runs {
				model, apart := must(run.Model()), make([]float64, len(sources))
				for i, body := range sources {
					apart[i] = weightsApart(model, body)
				}
				if want := 2*(slices.Index(paper.RelevanceArms, arm.Name)-1) + seed; floats.MinIdx(apart) != want || apart[want] == 0 {
					t.Errorf("%s, M = %d, %s, seed %d lies %.3g from the bodies, of which its own is number %d", c.Series, c.Trajectories, arm.Name, seed, apart, want)
				}
				if scratch := must(c.Arms[0].Runs[0].Model()); model.Stack() != scratch.Stack() {
					t.Errorf("the %s arm differs from scratch in its data, graph or number of updates", arm.Name)
				}
			}
		}
	}
	for _, body := range sources {
		if body.Settings.Updates != sources[0].Settings.Updates || body.Settings.Batch != 64 {
			t.Errorf("one body has the budget %+v, and another %+v", body.Settings, sources[0].Settings)
		}
	}
	e.Sizes, e.Longer = []int{1, 2, 3}, 1
	if again := must(e.Run(t.Context())); again.Trained != finetuned/2 || again.Reused != bodies+finetuned {
		t.Errorf("one more M gives %v", again.Count)
	}
}

func TestTheMadeUpSourcesAreWhatTheirNamesSay(t *testing.T) {
	e := paper.RelevanceAt(study.Smoke)
	e.SourceTrajectories = 8
	related := must(e.Source(t.Context(), datasets.Burgers, paper.RelatedArm)).Train
	size, spectrum := floats.Norm(related.Values, 2)/math.Sqrt(float64(len(related.Values))), diagnose.MeanEnergies(related)
	flat := slices.Repeat([]float64{2 * size * size / 64}, len(spectrum))
	for arm, want := range map[string]struct {
		spectrum []float64
		// The best linear filter misses some of a nonlinear map, and all of an answer that is independent.
		least, most float64
	}{paper.RichArm: {spectrum, 0.1, 0.6}, paper.NoMapArm: {spectrum, 0.95, 1.1}, paper.NoiseArm: {flat, 0.95, 1.1}} {
		data := must(e.Source(t.Context(), datasets.Burgers, arm))
		answers := data.Train.Window(1, 2).Values
		if got := floats.Norm(answers, 2) / math.Sqrt(float64(len(answers))); data.Train.Len() != related.Len()*39 || math.Abs(got/size-1) > 0.05 {
			t.Errorf("%s has %d pairs, and answers of size %g for %g", arm, data.Train.Len(), got, size)
		}
		for bin, got := range diagnose.MeanEnergies(data.Train.Window(0, 1))[1:20] {
			if math.Abs(got/want.spectrum[bin+1]-1) > 0.15 {
				t.Errorf("%s has the energy %g in bin %d, want %g", arm, got, bin+1, want.spectrum[bin+1])
			}
		}
		if missed := must(diagnose.OneStep(t.Context(), diagnose.LinearFilter(data.Train, 0), data.Test, 0)); !(want.least < missed && missed < want.most) {
			t.Errorf("on %s a linear filter has the error %g", arm, missed)
		}
	}
	if _, err := e.Source(t.Context(), datasets.Burgers, paper.ScratchArm); err == nil {
		t.Error("scratch has a source")
	}
}

func TestConditionedArmsReadTheTargetAndNeverTrainOnIt(t *testing.T) {
	e := paper.ConditioningAt(study.Smoke)
	e.Steps, e.SourceEpochs = 1, 12
	r := shown(t, e.Run)
	if r.Trained != 2*(3+3*2) {
		t.Errorf("got %v", r.Count)
	}
	for _, arm := range []string{paper.FiLMArm, paper.TransformerArm} {
		body, errors := must(r.Conditions[0].Arm(arm).Runs[1].Model()), []float64{}
		for _, size := range e.Sizes {
			data := must(e.TargetData(t.Context(), datasets.Burgers, 0, size))
			want := must(diagnose.Measure(t.Context(), must(body.Predictor().Given(data.Train)).Step, data.Test, 0)).Rollout
			if got := r.Draws(datasets.Burgers, paper.TargetSeries, size, arm)[0].Runs[1].Rollout; got != want || slices.Contains(errors, got) {
				t.Errorf("%s has the error %g at M = %d after %v, want %g", arm, got, size, errors, want)
			}
			errors = append(errors, want)
		}
		other := must(r.Conditions[0].Arm(arm).Runs[0].Model())
		at, losses := r.Curve(datasets.Burgers, arm+" loss on the sources")
		if !slices.Equal(at, []float64{50, 59}) || math.Abs(losses[1]/math.Sqrt(body.Losses[1]*other.Losses[1])-1) > 1e-12 {
			t.Errorf("%s has the losses %v at %v, from %v and %v", arm, losses, at, body.Losses, other.Losses)
		}
	}
	// What a record keeps must be enough to draw the figures again.
	recorded := paper.TransferFindings{Findings: must(paper.DecodeRecord(must(paper.Record{Format: 2, Settings: r.Settings, Numbers: r.Numbers()}.Encode()))).Findings()}
	if recorded.Ratios().String() != r.Ratios().String() || recorded.Curves().String() != r.Curves().String() || recorded.Losses().String() != r.Losses().String() {
		t.Errorf("the record gives %v, and the run %v", recorded.Ratios(), r.Ratios())
	}
}

func TestTransferShowsOneSeedAndOneArm(t *testing.T) {
	c, r := paper.ConditioningAt(study.Smoke), paper.RelevanceAt(study.Smoke)
	for _, e := range []*paper.Transfer{&c.Transfer, &r.Transfer} {
		e.Seeds, e.Steps, e.Sizes, e.Arms = 1, 1, []int{2}, []string{paper.ScratchArm}
	}
	if a, b := shown(t, c.Run), shown(t, r.Run); a.Trained != 1 || b.Trained != 2 {
		t.Errorf("got %v and %v", a.Count, b.Count)
	}
}

func TestTransferRefusesBadSettings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // Nothing may be computed before the refusal.
	for says, edit := range map[string]func(*paper.Relevance){
		"give at least one":        func(r *paper.Relevance) { r.Sizes = []int{0, 1} },
		"at most 4096":             func(r *paper.Relevance) { r.Sizes = []int{5000} },
		"1 to 100 draws":           func(r *paper.Relevance) { r.Draws = 0 },
		"1 to 39 steps, not 40":    func(r *paper.Relevance) { r.Steps = 40 },
		"0 source epochs":          func(r *paper.Relevance) { r.SourceEpochs = 0 },
		`no arm "film"`:            func(r *paper.Relevance) { r.Arms = []string{paper.FiLMArm} },
		"1 for no control, and no": func(r *paper.Relevance) { r.Longer = 0 },
	} {
		e := paper.RelevanceAt(study.Smoke)
		edit(&e)
		if _, err := e.Run(ctx); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestOneBlownUpRunDoesNotStretchTheAxes(t *testing.T) {
	var f paper.TransferFindings
	for _, size := range []int{1, 2, 4} {
		c := paper.Condition{Family: datasets.Burgers, Series: paper.TargetSeries, Trajectories: size}
		for i, name := range []string{paper.ScratchArm, paper.RichArm} {
			arm := study.ArmResult{Name: name, Configs: []study.Config{{}}, Runs: make([]study.Run, 3)}
			for seed := range arm.Runs {
				arm.Runs[seed].Rollout = (0.4 + 0.1*float64(i) + 0.01*float64(seed)) / float64(size)
			}
			c.Arms = append(c.Arms, arm)
		}
		f.Conditions = append(f.Conditions, c)
	}
	for arm, want := range []string{"1 point of scratch in Burgers; 1 point of rich in Burgers, against", "1 point of rich in Burgers; 1 point of rich in Burgers, against"} {
		run := &f.Conditions[0].Arms[arm].Runs[1]
		usual := run.Rollout
		run.Rollout = 1e20
		// An axis of two decades or more is labelled with powers of ten.
		if svg := must(f.Curves().SVG()); strings.Contains(svg, ">10⁰<") || !strings.Contains(svg, ">0.2<") || !strings.Contains(f.Curves().String(), want) {
			t.Errorf("an axis is stretched, or the caption lacks %q: %v", want, f.Curves())
		}
		run.Rollout = usual
	}
}
