package figure_test

import (
	"bytes"
	"image"
	"image/gif"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
)

// noise is what neither thinning nor compression makes smaller.
func noise(n int) []float64 {
	random, values := rand.New(rand.NewPCG(uint64(n), 0)), make([]float64, n)
	for i := range values {
		values[i] = random.Float64()
	}
	return values
}

func TestNoKindOfFigureIsHeavy(t *testing.T) {
	const n = 100_000
	var axes figure.Axes
	repeated := func(panels int, f figure.Figure) figure.Figure {
		return figure.Grid(3, slices.Repeat([]figure.Figure{f}, panels)...)
	}
	wiggle := figure.Series{X: field.Circle(4000).X(), Y: noise(4000)}
	history := field.Trajectories{Grid: field.Circle(1000), Times: field.Circle(300).X(), Channels: 1, Values: noise(300_000)}
	for kind, f := range map[string]figure.Figure{
		"curves":     figure.Lines(axes, append(slices.Repeat([]figure.Series{wiggle}, 60), figure.Series{X: []float64{0}, Y: []float64{20}})...),
		"markers":    figure.Lines(axes, figure.Series{X: field.Circle(n).X(), Y: append(noise(n-1), 10), NoLine: true}),
		"intervals":  figure.Lines(axes, figure.Series{X: field.Circle(n).X(), Y: make([]float64, n), Low: make([]float64, n), High: append(noise(n-1), 20), NoLine: true}),
		"steps":      figure.Steps(axes, slices.Repeat([]string{"a step"}, n), figure.Series{Y: noise(n)}),
		"samples":    figure.Dots(axes, figure.Dot{Samples: noise(n)}),
		"bars":       repeated(24, figure.Bars(axes, make([]string, 200), figure.Bar{Values: noise(200)})),
		"blocks":     figure.Blocks(axes, 1.0/141, noise(n), noise(n + 1)[1:], make([]int, n)),
		"space-time": repeated(24, figure.SpaceTime("", history, 0)),
		"picture":    figure.Picture("", field.Field{Grid: field.Torus(1000, 1000), Values: noise(1_000_000)}),
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			if size, text := parse(t, f).size, len(f.String()); size > 2e6 || text > 1e4 {
				t.Errorf("the SVG takes %d bytes, and the description %d", size, text)
			}
		})
	}
}

func TestAHeavyAnimationIsCutAndLastsAsLong(t *testing.T) {
	t.Parallel()
	const count = 14
	var frames []figure.Figure
	for i := range count {
		picture := figure.Picture("", field.Field{Grid: field.Torus(200, 200), Values: noise(40_000 + i)[i:]})
		frames = append(frames, figure.Grid(3, slices.Repeat([]figure.Figure{picture}, 6)...))
	}
	file, err := figure.Animate(frames...).GIF()
	if err != nil {
		t.Fatal(err)
	}
	played, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	lasts := 0
	for _, delay := range played.Delay {
		lasts += delay
	}
	if len(file) > 2e6 || len(file) < 1e6 || len(played.Image) != 12 || lasts != 20*(count-1)+150 {
		t.Errorf("%d frames take %d bytes and %d hundredths of a second", len(played.Image), len(file), lasts)
	}
}

// The image that stands for too many shapes shows what they would: here, markers that fill a ring.
func TestACrowdedFigureLooksTheSame(t *testing.T) {
	ring := figure.Series{ColourOf: "physics", NoLine: true}
	for i, r := range noise(30_000) {
		sin, cos := math.Sincos(float64(i))
		ring.X, ring.Y = append(ring.X, (0.8+0.2*r)*cos), append(ring.Y, (0.8+0.2*r)*sin)
	}
	f := figure.Lines(figure.Axes{}, ring)
	img := parse(t, f).images(t)[0]
	size, bands, blue := img.Bounds().Size(), 0, false
	for at := (image.Point{Y: size.Y / 2}); at.X < size.X; at.X++ {
		was := blue
		if blue = redness(img.At(at.X, at.Y)) < -50; blue && !was {
			bands++
		}
	}
	if pdf := len(saved(t, f, "ring.pdf")); bands != 2 || pdf > 2e6 {
		t.Errorf("a line through the middle crosses %d bands, want 2, and the PDF takes %d bytes", bands, pdf)
	}
}
