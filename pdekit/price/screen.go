package price

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/stats"
	"github.com/pdekit/lab/pdekit/sweep"
	"github.com/pdekit/lab/pdekit/table"
)

// Screen is what the reference and the ablation alone show under one protocol.
type Screen struct {
	Protocol      string
	Free, Ablated float64
	// Gap is Free − Ablated, which no price can exceed.
	Gap stats.Interval
	// Gaps has the gap in each folding, and the first is Gap's.
	Gaps []float64
}

// Floor returns the range of the gap over the foldings. With one folding it is 0, and says nothing.
func (s Screen) Floor() float64 { return slices.Max(s.Gaps) - slices.Min(s.Gaps) }

// Rejects reports whether the gap is no larger than the floor, so that no price could be told from noise.
func (s Screen) Rejects() bool { return s.Gap.Value <= s.Floor() }

// String gives the screen's answer in a sentence.
func (s Screen) String() string {
	switch {
	case s.Rejects():
		return fmt.Sprintf("%s: the screen rejects the experiment. The gap of %.4f is no larger than the floor of %.4f, so no price could be told from noise.", s.Protocol, s.Gap.Value, s.Floor())
	case len(s.Gaps) == 1:
		return fmt.Sprintf("%s: the gap is %.4f. With one folding, the screen has no floor to judge it by.", s.Protocol, s.Gap.Value)
	}
	return fmt.Sprintf("%s: the screen passes. The gap of %.4f is above the floor of %.4f.", s.Protocol, s.Gap.Value, s.Floor())
}

// Screening is the screen of each protocol.
type Screening struct {
	// Label says what was scored, and how.
	Label   string
	Screens []Screen
	Notes   []string
	sweep.Count
}

// Screen fits only the reference and the ablation, in each folding. [Study.Run] reuses those fits.
func (s Study) Screen(ctx context.Context) (Screening, error) {
	fitted, err := spread(ctx, true, []Study{s})
	if err != nil {
		return Screening{}, err
	}
	r, err := s.start(ctx)
	if err != nil {
		return Screening{}, err
	}
	screens, err := r.screen(ctx)
	return Screening{r.label(), screens, r.notes(), r.count.Crediting(fitted)}, err
}

// screenArms returns the reference and the ablation.
func (r *runner) screenArms() Arms {
	first := r.Arms.first()
	return Arms{r.Arms[r.Arms.Reference(first)], r.Arms[r.Arms.Ablation(first)]}
}

func (r *runner) fitScreen(ctx context.Context, splits []*split) error {
	return r.fit(ctx, "The two-fit screen", r.screenArms(), splits)
}

func (r *runner) screen(ctx context.Context) ([]Screen, error) {
	if err := r.fitScreen(ctx, r.splits()); err != nil {
		return nil, err
	}
	reference, ablation := r.screenArms()[0], r.screenArms()[1]
	m, screens := metricOf(r.Target), make([]Screen, len(r.ladder))
	return screens, sweep.Each(ctx, len(screens), func(_ context.Context, p int) error {
		draws := r.bootstrap(r.pooled(reference, r.ladder[p][0]), r.pooled(ablation, r.ladder[p][0]))
		s := Screen{Protocol: r.Protocols[p].Name, Free: draws.Interval(0).Value, Ablated: draws.Interval(1).Value, Gap: draws.Difference(0, 1)}
		s.Gaps = []float64{s.Gap.Value}
		for _, f := range r.ladder[p][1:] {
			s.Gaps = append(s.Gaps, m.score(m.sums(r.pooled(reference, f), nil))-m.score(m.sums(r.pooled(ablation, f), nil)))
		}
		screens[p] = s
		return nil
	})
}

// Parts returns the table, the answers and the notes.
func (s Screening) Parts() []fmt.Stringer {
	t := table.Table{Caption: "The two-fit screen. " + s.Label, Header: []string{"protocol", "free", "ablated", "gap", "95% interval", "foldings", "floor"}}
	var answers []string
	for _, screen := range s.Screens {
		t.Rows = append(t.Rows, []string{screen.Protocol, Format(screen.Free), Format(screen.Ablated), Format(screen.Gap.Value), span(screen.Gap), fmt.Sprint(len(screen.Gaps)), Format(screen.Floor())})
		answers = append(answers, screen.String())
	}
	return []fmt.Stringer{t, lines(append(answers, s.Notes...))}
}

// String returns the parts as text.
func (s Screening) String() string { return Join(s.Parts()) }
