package paper_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

func geometryTopic() paper.Topic {
	topics := paper.Topics()
	return topics[slices.IndexFunc(topics, func(t paper.Topic) bool { return t.Experiment == "geometry" })]
}

func TestGeometrysRecordHoldsAllThatItsClaimsAndTableNeed(t *testing.T) {
	g := paper.GeometryAt(study.Smoke)
	g.Trajectories = 2
	r := shown(t, g.Run)
	for _, arm := range r.Conditions[0].Arms {
		// There is one test trajectory, so the one that is drawn has the first run's score.
		if d := field.Distance(r.Predicted[arm.Name].At(0, 19), r.Truth.At(0, 19)); math.Abs(d/arm.Runs[0].ByStep[18]-1) > 1e-6 {
			t.Errorf("the drawn rollout of %s ends %g away, and its score says %g", arm.Name, d, arm.Runs[0].ByStep[18])
		}
	}
	text, err := paper.Record{Format: 2, Experiment: "geometry", Scale: study.Smoke, Settings: r.Settings, Numbers: r.Numbers()}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	record, err := paper.DecodeRecord(text)
	if err != nil {
		t.Fatal(err)
	}
	again := paper.GeometryOf(record)
	for _, part := range again.Parts() {
		if svg, err := part.(figure.Figure).SVG(); err != nil || !strings.Contains(svg, "Recorded.") || strings.Contains(part.String(), "Not drawn") {
			t.Errorf("the record draws %v: %v", part, err)
		}
	}
	if got, want := again.Table().Rows, r.Table().Rows; !slices.Equal(got[0], want[0]) || !slices.Equal(got[3], want[3]) || !slices.Equal(got[6], want[6]) {
		t.Errorf("the record gives %v, want %v", got, want)
	}
	for _, ruling := range geometryTopic().Judge(record) {
		if !ruling.Measured() || ruling.Status != paper.NotRun {
			t.Errorf("at smoke scale, got %+v", ruling)
		}
	}
}

func TestGeometrysClaimsFollowTheErrors(t *testing.T) {
	arm := func(name string, level float64) paper.RecordedArm {
		a := paper.RecordedArm{Name: name}
		for seed := range uint64(5) {
			a.Runs = append(a.Runs, paper.RecordedRun{Seed: seed, Rollout: paper.Number(level * (1 + 0.01*float64(int(seed)*int(name[0])%3)))})
		}
		return a
	}
	for _, c := range []struct {
		operator, local float64
		reproduced      int
	}{{1e-2, 6.7e-3, 4}, {1e-2, 1e-3, 2}, {6.7e-3, 1e-2, 1}, {math.Inf(1), 6.7e-3, 0}} {
		record := paper.Record{Experiment: "geometry", Scale: study.Paper}
		record.Conditions = []paper.RecordedCondition{{Family: "obstacles", Arms: []paper.RecordedArm{arm(paper.OperatorArm, c.operator), arm(paper.LocalArm, c.local)}}}
		if ledger := geometryTopic().Judge(record); ledger.Count(paper.Reproduced) != c.reproduced || ledger.Count(paper.Differs) != 4-c.reproduced {
			t.Errorf("%+v: got %+v", c, ledger)
		}
	}
}

// The obstacle is in a corner, so what lies beside it wraps round both boundaries.
func TestRegionErrorsTellTheRegionsApart(t *testing.T) {
	truth, predicted := field.NewTrajectories(field.Torus(32, 16), []float64{0, 1}, 1), field.NewTrajectories(field.Torus(32, 16), []float64{0, 1}, 1)
	truth.Masks = make([]float64, 512)
	truth.Masks[0] = 1
	for at := range 512 {
		wrong := 1.0
		if x, y := min(at/16, 32-at/16), min(at%16, 16-at%16); x <= 2 && y <= 1 {
			wrong = 3 + 4*truth.Masks[at]
		}
		truth.At(0, 1).Values[at], predicted.At(0, 1).Values[at] = 2, 2+wrong
	}
	if got := paper.RegionErrors(predicted, truth); !slices.Equal(got, []float64{3.5, 1.5, 0.5}) {
		t.Errorf("got %v", got)
	}
}

func TestGeometryRefusesBadSettings(t *testing.T) {
	for says, edit := range map[string]func(*paper.Geometry){
		"128 points a side, not 4096": func(g *paper.Geometry) { g.Points = 4096 },
		"0 obstacles":                 func(g *paper.Geometry) { g.Obstacles = 0 },
		"1 to 19 steps, not 20":       func(g *paper.Geometry) { g.Steps = 20 },
		"a width and epochs":          func(g *paper.Geometry) { g.Epochs = 0 },
	} {
		g := paper.GeometryAt(study.Smoke)
		edit(&g)
		if _, err := g.Run(t.Context()); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	for _, points := range []int{12, 128} {
		g := paper.GeometryAt(study.Smoke)
		g.Points, g.Trajectories = points, 1
		if _, err := g.Question(t.Context()); err != nil {
			t.Errorf("%d points: %v", points, err)
		}
	}
}
