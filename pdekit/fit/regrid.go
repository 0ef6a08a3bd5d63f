package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/pdekit/field"
)

// On returns the same model on another grid of the same domain.
// It refuses a model that is tied to its own grid, as one that convolves neighbouring points is,
// and a grid with another origin for a model that knows where it is.
func (m Predictor) On(ctx context.Context, grid field.Grid) (Predictor, error) {
	if m.program == nil {
		return m, errUntrained
	}
	if err := grid.Validate(); err != nil {
		return Predictor{}, err
	}
	own := m.Grid()
	switch {
	case own.Planar() != grid.Planar():
		return Predictor{}, fmt.Errorf("the model was trained on %s points, and the states have %s: give states with as many dimensions", own.Size(), grid.Size())
	case !samePeriods(own, grid):
		return Predictor{}, fmt.Errorf("the model learnt a period of %s, and the states have %s: give states on the same domain, or train a model on theirs", periods(own), periods(grid))
	}
	// A U-Net commutes with only some shifts, but has no notion of place unless it is positioned.
	d, builtIn := m.program.layout.Description()
	if (!builtIn || d.Positioned) && (moved(own.Origin, grid.Origin, own.Period) || moved(own.Y.Origin, grid.Y.Origin, own.Y.Period)) {
		if err := m.checkShiftFree(ctx); err != nil {
			return Predictor{}, err
		}
	}
	if slices.Equal(own.Dims(), grid.Dims()) {
		return m, nil
	}
	// A built-in model needs no probe, which misses a stencil whose part in a step is small.
	if builtIn && (d.Name == "unet" || d.Kernel > 1) {
		return Predictor{}, m.tiedToSpacing()
	}
	if !builtIn {
		if err := m.checkGridFree(ctx); err != nil {
			return Predictor{}, err
		}
	}
	return m.retraced(grid)
}

func samePeriods(g, h field.Grid) bool {
	return math.Abs(g.Period-h.Period) <= 1e-4*g.Period && math.Abs(g.Y.Period-h.Y.Period) <= 1e-4*g.Y.Period
}

// moved reports whether two origins are different places on a circle.
func moved(from, to, period float64) bool {
	return math.Abs(math.Remainder(to-from, period)) > 1e-4*period
}

func periods(g field.Grid) string { return perDirection(g, g.Period, g.Y.Period) }

func origins(g field.Grid) string { return perDirection(g, g.Origin, g.Y.Origin) }

func perDirection(g field.Grid, x, y float64) string {
	if g.Planar() {
		return fmt.Sprintf("%.8g by %.8g", x, y)
	}
	return fmt.Sprintf("%.8g", x)
}

func (m Predictor) retraced(grid field.Grid) (Predictor, error) {
	p := m.program
	other, err := newPredictor(p.backend, p.layout.Model(), grid, p.layout.Masked, p.data.units, m.weights)
	if err == nil {
		err = sameParameters(parametersOf(p.layout), parametersOf(other.program.layout))
	}
	if err != nil {
		return Predictor{}, fmt.Errorf("the model cannot leave its grid of %s points for one of %s (%w): resample the states", m.Grid().Size(), grid.Size(), err)
	}
	return other, nil
}

// checkGridFree returns an error unless the model changes a smooth state in nearly the same way on twice the points.
func (m Predictor) checkGridFree(ctx context.Context) error {
	fine := m.Grid()
	fine.N, fine.Y.N = 2*fine.N, 2*fine.Y.N
	other, err := m.retraced(fine)
	if err != nil {
		return err
	}
	state := m.probeState()
	want, err := m.change(ctx, state)
	if err != nil {
		return err
	}
	got, err := other.change(ctx, state.Resample(fine))
	if err == nil && got.Resample(m.Grid()).Sub(want).Norm() > 0.1*want.Norm()+roundingOfState {
		err = m.tiedToSpacing()
	}
	return err
}

func (m Predictor) tiedToSpacing() error {
	return fmt.Errorf("the model's step depends on the spacing of its %s points, as a convolution's does, so it would be wrong on another grid: resample the states", m.Grid().Size())
}

// checkShiftFree returns an error unless the model commutes with a shift of the grid.
func (m Predictor) checkShiftFree(ctx context.Context) error {
	nx, ny := m.Grid().N, max(m.Grid().Y.N, 1)
	shifted := func(f field.Field) field.Field {
		out := f.Scale(0)
		for at, v := range f.Values {
			out.Values[(at/ny+1+nx/3)%nx*ny+(at+1+ny/3)%ny] = v
		}
		return out
	}
	state := m.probeState()
	want, err := m.change(ctx, state)
	if err != nil {
		return err
	}
	got, err := m.change(ctx, shifted(state))
	if err == nil && !sameChange(got, shifted(want)) {
		err = fmt.Errorf("the model has learnt what happens where, on a grid that starts at %s: give states on a grid that starts there too", origins(m.Grid()))
	}
	return err
}
