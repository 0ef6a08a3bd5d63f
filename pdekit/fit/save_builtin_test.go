package fit

import (
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// givenHeat gives a support set to a model that reads one.
func givenHeat(m Predictor) Predictor {
	if m.ReadsSupport() {
		return must(m.Given(cooled(m.Grid(), warm(m.Grid(), 4, 3))))
	}
	return m
}

func TestEveryBuiltInModelLoadsWithoutItsCode(t *testing.T) {
	line, plane := field.Circle(16), field.Torus(8, 4)
	var names []string
	for _, c := range []struct {
		model surrogate.Model
		grid  field.Grid
		want  surrogate.Description
	}{
		{surrogate.FNO{Width: 2}, plane, surrogate.Description{Name: "fno", Width: 2, Modes: 8, Depth: 3}},
		{surrogate.UNet{Width: 2}, plane, surrogate.Description{Name: "unet", Width: 2, Bottom: 8}},
		{surrogate.UNetLike(surrogate.FNO{Width: 6, Modes: 5, Positioned: true}), line, surrogate.Description{Name: "unet", Width: 2, Bottom: 9, Modes: 5, Positioned: true}},
		{surrogate.CNN{Width: 2, Kernel: 3}, line, surrogate.Description{Name: "cnn", Width: 2, Depth: 4, Kernel: 3}},
		{surrogate.FiLM{Width: 2, Depth: 1}, line, surrogate.Description{Name: "film", Width: 2, Modes: 16, Depth: 1, Pairs: 8}},
		{surrogate.Transformer{Width: 4, Modes: 3, Depth: 1, Heads: 2, Pairs: 3}, line, surrogate.Description{Name: "transformer", Width: 4, Modes: 3, Depth: 1, Heads: 2, Pairs: 3}},
	} {
		m := trainedOnHeat(t, c.model, c.grid, 5)
		path := saved(t, m)
		if d, _, err := readModel(path); err != nil || *d.Model != c.want {
			t.Errorf("the file describes %#v, want %#v (%v)", d.Model, c.want, err)
		}
		if bitsOfRollout(givenHeat(must(Load(t.Context(), path)))) != bitsOfRollout(givenHeat(m.Predictor())) {
			t.Errorf("%v predicts other bits once it is loaded", c.want)
		}
		names = append(names, c.want.Name)
	}
	if !slices.Equal(slices.Compact(names), surrogate.Names) {
		t.Errorf("tried %q, and the models are %q", names, surrogate.Names)
	}
}

func TestAModelThatWrapsABuiltInOneIsNotSavedAsIt(t *testing.T) {
	type wrapped struct{ surrogate.FNO }
	path := saved(t, trainedOnHeat(t, wrapped{surrogate.FNO{Width: 2}}, field.Circle(16), 1))
	if _, err := Load(t.Context(), path); err == nil || !strings.Contains(err.Error(), "fit.LoadInto") {
		t.Errorf("got %v", err)
	}
}

func TestAUNetTakesAnotherOriginButNoOtherSpacing(t *testing.T) {
	m, grid := trainedOnHeat(t, surrogate.UNet{Width: 2}, field.Circle(16), 30).Predictor(), field.Circle(16)
	grid.Origin = 1
	if _, err := m.On(t.Context(), grid); err != nil {
		t.Error(err)
	}
	if _, err := m.On(t.Context(), field.Circle(32)); err == nil || !strings.Contains(err.Error(), "spacing of its 16 points") {
		t.Errorf("got %v", err)
	}
}

// With weights of zero every model does nothing, so no probe tells them apart.
func TestWhetherABuiltInModelTakesAnotherGridDoesNotDependOnItsWeights(t *testing.T) {
	for model, takes := range map[surrogate.Model]bool{
		surrogate.UNet{Width: 2}: false, surrogate.CNN{Width: 2}: false, surrogate.CNN{Width: 2, Kernel: 1}: true,
		surrogate.FiLM{Width: 2}: true, surrogate.Transformer{Width: 4}: true,
	} {
		m := trainedOnHeat(t, model, field.Circle(16), 1).Predictor()
		m.weights = make([]float32, len(m.weights))
		if _, err := m.On(t.Context(), field.Circle(32)); (err == nil) != takes {
			t.Errorf("%#v: got %v", model, err)
		}
	}
}
