package fit

import (
	"fmt"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers"
	"github.com/gomlx/gomlx/ml/model"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// The model multiplies each value by its index in y. Its one layer is there to be trained, and adds nothing.
func TestAPlainModelSeesXThenYThenChannels(t *testing.T) {
	ramp := surrogate.Plain(func(scope *model.Scope, u *graph.Node) *graph.Node {
		return graph.Add(graph.Mul(u, graph.Iota(u.Graph(), u.Shape(), 2)), graph.MulScalar(layers.NewDense(scope, u, 1).Done(), 0))
	})
	data := field.NewTrajectories(field.Torus(2, 3), []float64{0, 1}, 1)
	copy(data.Values, []float64{1, 2, 3, 4, 5, 6})
	jobs := must(Jobs(t.Context(), graphtest.Backend(t), prepared(data), ramp, nil, Settings{Updates: 1}))
	trained := Trained{Job: jobs[0], Outcome: must(Train(t.Context(), jobs, nil))[0]}
	graphtest.Near(t, "the prediction", must(trained.Step(t.Context(), data.Starts(), nil))[0].Values, []float64{0, 2, 6, 0, 5, 12}, 0)
}

// BenchmarkPlane times an update with the residual, for each point of its batch. The first case is a line, to compare with.
func BenchmarkPlane(b *testing.B) {
	eq := equation.MustParse("u_t = -u*u_x + 0.02*lap(u)")
	for _, c := range []struct {
		grid         field.Grid
		width, batch int
	}{
		{field.Circle(64), 16, 64}, {field.Torus(64, 64), 16, 4}, {field.Torus(64, 64), 16, 1}, {field.Torus(64, 64), 8, 2}, {field.Torus(64, 64), 32, 4},
		{field.Torus(32, 32), 16, 4}, {field.Torus(45, 75), 16, 4}, {field.Torus(256, 256), 16, 1},
	} {
		b.Run(fmt.Sprintf("grid=%s/width=%d/batch=%d", c.grid.Size(), c.width, c.batch), func(b *testing.B) {
			r := datasets.Headline
			r.Grid, r.Train, r.Validation, r.Test, r.Snapshots, r.Step = c.grid, 8, 1, 1, 1+max(1, c.batch/8), r.Dt
			data, updates := prepared(must(datasets.Generate(b.Context(), eq, r)).Train), 400_000/(c.batch*c.grid.Points())
			jobs := must(Jobs(b.Context(), graphtest.Backend(b), data, surrogate.FNO{Width: c.width}, objective.CrankNicolson(eq), Settings{Updates: updates, Batch: c.batch, Weight: 0.01}))
			must(Train(b.Context(), jobs, nil))
			for b.Loop() {
				must(Train(b.Context(), jobs, nil))
			}
			update := float64(b.Elapsed().Nanoseconds()) / float64(b.N*updates)
			b.ReportMetric(update/1e6, "ms/update")
			b.ReportMetric(update/float64(c.batch*c.grid.Points()), "ns/point")
		})
	}
}
