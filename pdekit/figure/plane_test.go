package figure

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
)

// slope has u = x + 10·y + 100·t on 4×3 points.
func slope() field.Trajectories {
	data := field.NewTrajectories(field.Grid{N: 4, Period: 4, Y: field.Axis{N: 3, Period: 3, Origin: 1}}, []float64{0, 1}, 1)
	for time, t := range data.Times {
		copy(data.At(0, time).Values, data.Grid.SampleXY(func(x, y float64) float64 { return x + 10*y + 100*t }).Values)
	}
	return data
}

func TestAPictureHasXAcrossAndYUp(t *testing.T) {
	pixels := Picture("", slope().At(0, 0)).panels[0].content.(picture).pixels
	// These pixels are at (0.5, 1.5), (2.5, 1.5) and (0.5, 2.5).
	for at, want := range map[[2]int]float64{{48, 200}: 15.5, {240, 200}: 17.5, {48, 120}: 25.5} {
		if got := pixels[at[1]*pictureWidth+at[0]]; math.Abs(got-want) > 0.1 {
			t.Errorf("pixel %v is %g, want %g", at, got, want)
		}
	}
}

func TestFiguresOfThePlaneSayWhatTheyShow(t *testing.T) {
	data := slope()
	if curve := Curve("u", data.At(0, 1)); curve.Name != "u at y = 1" || !slices.Equal(curve.Y, []float64{110, 111, 112, 113, 110}) {
		t.Errorf("got %+v", curve)
	}
	data.Values[1] = math.NaN()
	for want, f := range map[string]Figure{
		"4 points at y = 1":                 SpaceTime("u", data, 0),
		"u, t = 1: a picture of 4×3 points": Snapshots("u", data, 0),
		"1 value of the field (grey)":       Picture("u", data.At(0, 0)),
		"needs a field in two dimensions":   Picture("u", field.Circle(4).Sample(math.Sin)),
		"has 0 values":                      Picture("u", field.Field{Grid: data.Grid}),
	} {
		if _, err := f.SVG(); !strings.Contains(f.String(), want) || (err != nil) != strings.HasPrefix(f.String(), "No figure") {
			t.Errorf("got %q and %v, want %q", f, err, want)
		}
	}
}
