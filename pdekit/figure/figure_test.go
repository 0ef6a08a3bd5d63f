package figure_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/figure"
)

func Example() {
	errors := figure.Lines(figure.Axes{Title: "Error", X: "density ρ", Y: "relative L₂ error", LogX: true, LogY: true},
		figure.Series{Name: "physics", X: []float64{0.03, 1}, Y: []float64{1.9e-5, 1.3e-5}, Markers: true},
		figure.Series{Name: "generic", X: []float64{0.03, 1}, Y: []float64{math.NaN(), 2.9e-5}, Markers: true})
	ratios := figure.Dots(figure.Axes{Title: "Ratio", X: "error / physics error", LogX: true, Parity: true},
		figure.Dot{Name: "generic", Value: 2.2, Low: 1.6, High: 3.1})
	fmt.Println(figure.Row(errors, ratios).Captioned("Three seeds."))
	// Output:
	// Error: curves of physics, generic
	// Ratio: generic 2.2 [1.6, 3.1]
	// Three seeds.
	// Not drawn, being infinite, NaN, or not positive on a log axis: 1 point of generic in Error.
}

// element is one of an SVG's, with y upwards.
type element struct {
	kind, text, style, path, href string
	x, y                          float64
}

type drawing struct {
	size     int
	elements []element
}

type fataler interface{ Fatal(...any) }

// parse reads a figure's SVG, which must be well formed.
func parse(t fataler, f figure.Figure) drawing {
	svg, err := f.SVG()
	if err != nil {
		t.Fatal(err)
	}
	d := drawing{size: len(svg)}
	decoder := xml.NewDecoder(strings.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d
		} else if err != nil {
			t.Fatal(err)
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local == "svg" || start.Name.Local == "g" {
			continue
		}
		var e struct {
			Text  string  `xml:",chardata"`
			Style string  `xml:"style,attr"`
			Path  string  `xml:"d,attr"`
			Href  string  `xml:"href,attr"`
			X     float64 `xml:"x,attr"`
			Y     float64 `xml:"y,attr"`
		}
		if err := decoder.DecodeElement(&e, &start); err != nil {
			t.Fatal(err)
		}
		d.elements = append(d.elements, element{start.Name.Local, e.Text, e.Style, e.Path, e.Href, e.X, -e.Y})
	}
}

func (d drawing) where(wanted func(element) bool) []element {
	return slices.DeleteFunc(slices.Clone(d.elements), func(e element) bool { return !wanted(e) })
}

func (d drawing) styled(style string) []element {
	return d.where(func(e element) bool { return strings.Contains(e.style, style) })
}

func (d drawing) text(t fataler, text string) element {
	found := d.where(func(e element) bool { return e.text == text })
	if len(found) == 0 {
		t.Fatal("no text reads ", text)
	}
	return found[0]
}

func (d drawing) images(t fataler) (images []image.Image) {
	for _, e := range d.where(func(e element) bool { return e.kind == "image" }) {
		data := strings.NewReader(strings.TrimPrefix(e.href, "data:image/png;base64,"))
		img, err := png.Decode(base64.NewDecoder(base64.StdEncoding, data))
		if err != nil {
			t.Fatal(err)
		}
		images = append(images, img)
	}
	return images
}

var pathPoint = regexp.MustCompile(`[ML]([^,]+),([^MLZ]+)`)

func (e element) points(t fataler) (xs, ys []float64) {
	for _, match := range pathPoint.FindAllStringSubmatch(e.path, -1) {
		x, errX := strconv.ParseFloat(match[1], 64)
		y, errY := strconv.ParseFloat(match[2], 64)
		if err := errors.Join(errX, errY); err != nil {
			t.Fatal(err)
		}
		xs, ys = append(xs, x), append(ys, y)
	}
	return xs, ys
}

const (
	physicsLine = "stroke:#0072B2;stroke-width:1.5"
	parityLine  = "stroke-dasharray:1.5,2"
)

func sampled(points int, times []float64, u func(x, t float64) float64) field.Trajectories {
	t := field.NewTrajectories(field.Circle(points), times, 1)
	for j, time := range times {
		for i, x := range t.Grid.X() {
			t.At(0, j).Values[i] = u(x, time)
		}
	}
	return t
}

func TestPointsMeetTheirTicksAndTheLegendStaysOut(t *testing.T) {
	d := parse(t, figure.Lines(figure.Axes{LogY: true, Parity: true},
		figure.Series{Name: "physics", X: []float64{30, 40, 50}, Y: []float64{0.5, 1, 5}}))
	_, ys := d.styled(physicsLine)[0].points(t)
	for i, label := range []string{"0.5", "1", "5"} {
		if baseline := d.text(t, label).y; math.Abs(ys[i]-3-baseline) > 1 {
			t.Errorf("the point at %s has y = %g, and its label's baseline %g", label, ys[i], baseline)
		}
	}
	if got, want := (ys[2]-ys[1])/(ys[1]-ys[0]), math.Log(5)/math.Log(2); math.Abs(got-want) > 1e-3 {
		t.Errorf("the steps have the ratio %g, want %g", got, want)
	}
	if _, parity := d.styled(parityLine)[0].points(t); parity[0] != ys[1] {
		t.Errorf("parity is at %g, and the value 1 at %g", parity[0], ys[1])
	}
	if legend, axis := d.text(t, "physics").y, d.text(t, "40").y; legend > axis-9 {
		t.Errorf("the legend at %g is not under the x labels at %g", legend, axis)
	}
}

func TestDotsShowWhetherAnIntervalHoldsParity(t *testing.T) {
	d := parse(t, figure.Dots(figure.Axes{LogX: true, Parity: true},
		figure.Dot{Name: "generic", Value: 3, Low: 2, High: 4},
		figure.Dot{Name: "rescaled", Value: 1, Low: 0.5, High: 2, Samples: []float64{0.9, 0.9, 1.2}}))
	parity, _ := d.styled(parityLine)[0].points(t)
	generic, top := d.styled("stroke:#D55E00")[0].points(t)
	rescaled, bottom := d.styled("stroke:#44AA99")[0].points(t)
	if generic[0] != rescaled[1] || math.Abs((rescaled[0]+rescaled[1])/2-parity[0]) > 0.02 || top[0] <= bottom[0] {
		t.Errorf("generic spans %v at %v and rescaled %v at %v, with parity at %v", generic, top, rescaled, bottom, parity)
	}
	if samples := d.styled("fill-opacity"); len(samples) != 3 || samples[0].path == samples[1].path {
		t.Errorf("the samples are %v, want three apart", samples)
	}
}

func TestFamiliesAndArmsKeepDistinctColours(t *testing.T) {
	colourOf := func(before []figure.Series, s figure.Series) string {
		s.X, s.Y, s.Dashed = []float64{0, 1}, []float64{0, 1}, true
		style := parse(t, figure.Lines(figure.Axes{}, append(before, s)...)).styled("dasharray")[0].style
		return regexp.MustCompile(`#\w+`).FindString(style)
	}
	titles := map[string]string{"physics": "Physics", "generic": "Generic", "rescaled": "Rescaled", "truth": "Truth",
		"solver-consistent": "Solver-consistent", "tiny-epsilon": "Tiny epsilon", "one-step": "One step", "k-step": "K-step"}
	for _, family := range datasets.Families {
		titles[family.Name] = family.Title
	}
	owners := map[string]string{}
	for name, title := range titles {
		colour := colourOf(nil, figure.Series{Name: name})
		if got := colourOf([]figure.Series{{Name: "mine"}}, figure.Series{Name: "paper", ColourOf: title}); got != colour {
			t.Errorf("%s is %s, but %s is %s", name, colour, title, got)
		}
		if got := colourOf([]figure.Series{{Name: name}}, figure.Series{Name: "mine"}); got == colour {
			t.Errorf("another series beside %s takes its colour", name)
		}
		if owner, taken := owners[colour]; taken {
			t.Errorf("%s and %s are both %s", name, owner, colour)
		}
		owners[colour] = name
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `</text><b a="1">&amp; $x^2$ <svg `
	d := parse(t, figure.Lines(figure.Axes{Title: text + "1", X: text + "2", Y: text + "3\x00\xff"},
		figure.Series{Name: text + "4"}).Captioned(text+"5"))
	for _, end := range []string{"1", "2", "3 \ufffd", "4", "5"} {
		d.text(t, text+end)
	}
}

func TestSuperscriptsAreRaisedAndCaptionsWrapped(t *testing.T) {
	caption := strings.Repeat("only two of the five families ", 10) + "end"
	d := parse(t, figure.Lines(figure.Axes{Title: "ν = 10⁻³"}).Captioned(caption))
	if base, power := d.text(t, "ν = 10"), d.text(t, "−3"); power.y < base.y+2 || power.x < base.x+25 {
		t.Errorf("the power is at %g, %g and its base at %g, %g", power.x, power.y, base.x, base.y)
	}
	var lines []string
	for _, e := range d.styled("fill:#555555") {
		lines = append(lines, e.text)
	}
	if len(lines) != 3 || strings.Join(lines, " ") != caption {
		t.Errorf("the caption reads %q", lines)
	}
}

func TestAnyNumbersDrawOrAreCounted(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 2),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 9e299, 2e-300, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 4).Draw(t, "n")
		numbers := rapid.SliceOfN(number, n, n)
		s := figure.Series{Name: "s", X: numbers.Draw(t, "x"), Y: numbers.Draw(t, "y"), Low: numbers.Draw(t, "low"), High: numbers.Draw(t, "high")}
		axes := figure.Axes{LogX: rapid.Bool().Draw(t, "log x"), Parity: rapid.Bool().Draw(t, "parity")}
		dots := figure.Dots(axes, figure.Dot{Value: s.Y[0], Low: s.Low[0], High: s.High[0], Samples: s.X})
		axes.LogY = rapid.Bool().Draw(t, "log y")
		lines := figure.Lines(axes, s)
		if slices.ContainsFunc(s.Y, func(y float64) bool { return math.IsNaN(y) || math.IsInf(y, 0) || axes.LogY && y <= 0 }) &&
			!regexp.MustCompile(`Not drawn.* points? of s`).MatchString(lines.String()) {
			t.Fatalf("nothing is said of the lost points: %v", lines)
		}
		picture := figure.SpaceTime("", field.Trajectories{Grid: field.Circle(n), Times: []float64{0, 1}, Channels: 1, Values: slices.Concat(s.X, s.Y)}, 0)
		if n < 4 {
			picture = dots
		}
		for _, e := range parse(t, figure.Row(lines, dots, picture)).elements {
			xs, ys := e.points(t)
			if slices.ContainsFunc(slices.Concat(xs, ys), func(v float64) bool { return v < 0 || v > 800 || math.IsNaN(v) }) || math.IsNaN(e.x+e.y) {
				t.Fatalf("%+v is off the page", e)
			}
		}
	})
}

func TestLonePointsAreMarked(t *testing.T) {
	for name, ys := range map[string][]float64{"alone": {2}, "between gaps": {0, 2, math.NaN()}} {
		d := parse(t, figure.Lines(figure.Axes{LogX: true, LogY: true}, figure.Series{ColourOf: "physics", X: []float64{1, 2, 3}[:len(ys)], Y: ys}))
		if markers := d.styled("fill:#0072B2"); len(markers) != 1 {
			t.Errorf("%s: %d markers, want 1", name, len(markers))
		}
	}
}

func redness(c color.Color) int {
	r, _, b, _ := c.RGBA()
	return int(r>>8) - int(b>>8)
}

func TestPicturesFollowUnevenTimeUpwards(t *testing.T) {
	rising := sampled(8, []float64{0, 0.1, 0.2, 1}, func(_, t float64) float64 { return 2*t - 1 })
	images := parse(t, figure.SpaceTime("", rising, 0)).images(t)
	for i, name := range []string{"picture", "colour bar"} {
		height := images[i].Bounds().Dy()
		top, middle, bottom := redness(images[i].At(0, 0)), redness(images[i].At(0, height/2)), redness(images[i].At(0, height-1))
		if top < 50 || middle < -5 || middle > 5 || bottom > -50 {
			t.Errorf("the %s's redness from the top is %d, %d, %d", name, top, middle, bottom)
		}
	}
}

func TestSharedRange(t *testing.T) {
	wave := func(amplitude float64) figure.Figure {
		return figure.SpaceTime("", sampled(16, []float64{0, 1}, func(x, _ float64) float64 { return amplitude * math.Cos(x) }), 0)
	}
	row := figure.Row(wave(2), wave(1))
	shared, own := parse(t, row.SharedRange()).images(t), parse(t, row).images(t)
	if own[0].At(0, 0) != own[2].At(0, 0) || shared[0].At(0, 0) != own[0].At(0, 0) || shared[2].At(0, 0) == own[2].At(0, 0) {
		t.Errorf("the crests are %v and %v alone, and %v and %v on one range", own[0].At(0, 0), own[2].At(0, 0), shared[0].At(0, 0), shared[2].At(0, 0))
	}
}

func TestLargeFieldsMakeLightFigures(t *testing.T) {
	rough := func(x, t float64) float64 { return math.Sin(1e7 * x * x * (1 + t)) }
	times := field.Circle(600).X()
	if size := parse(t, figure.SpaceTime("", sampled(2048, times, rough), 0)).size; size > 150_000 {
		t.Errorf("the picture takes %d bytes", size)
	}
	spiked := sampled(200_000, times[:1], rough).At(0, 0)
	spiked.Values[123_457] = 100
	d := parse(t, figure.Lines(figure.Axes{}, figure.Curve("physics", spiked)))
	if _, ys := d.styled(physicsLine)[0].points(t); d.size > 80_000 || slices.Max(ys) < d.text(t, "100").y {
		t.Errorf("the curve takes %d bytes and peaks at %g", d.size, slices.Max(ys))
	}
}

func TestSnapshotsNameTheirTimes(t *testing.T) {
	data := sampled(8, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8}, math.Hypot)
	if got, want := figure.Snapshots("u", data, 0).String(), "u: curves of t = 0, t = 2, t = 4, t = 6, t = 8"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func saved(t *testing.T, f figure.Figure, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestUncaptionedStillSaysWhatIsNotDrawn(t *testing.T) {
	f := figure.Lines(figure.Axes{LogY: true}, figure.Series{X: []float64{0, 1}, Y: []float64{0, 1}}).Captioned("A draft.")
	if svg, err := f.Uncaptioned().SVG(); err != nil || strings.Contains(svg, "draft") || !strings.Contains(svg, "Not drawn") {
		t.Errorf("got %s, %v", svg, err)
	}
}

func TestSave(t *testing.T) {
	f := figure.SpaceTime("ν∇²u", sampled(8, []float64{0, 1}, func(_, t float64) float64 { return 2*t - 1 }), 0)
	if svg, err := f.SVG(); err != nil || string(saved(t, f, "a.SVG")) != svg {
		t.Errorf("the file is not the SVG: %v", err)
	}
	img, err := png.Decode(bytes.NewReader(saved(t, f, "a.png")))
	if err != nil {
		t.Fatal(err)
	}
	if size := img.Bounds().Size(); redness(img.At(size.X/2, size.Y/4)) < 50 || redness(img.At(size.X/2, 2*size.Y/3)) > -50 {
		t.Error("the PNG is not red above and blue below")
	}

	_, stream, _ := bytes.Cut(saved(t, f, "a.pdf"), []byte("stream\n"))
	page, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	operators, err := io.ReadAll(page)
	if err != nil {
		t.Fatal(err)
	}
	// The page is mirrored in y, so an upright image must be mirrored back.
	if !regexp.MustCompile(`1\.0+ 0\.0+ 0\.0+ -1\.0+ \S+ \S+ cm\s+q [^\n]* Do Q`).Match(operators) {
		t.Error("the PDF's images are not turned upright")
	}
}

func TestMistakesNameTheRemedy(t *testing.T) {
	data, two := sampled(8, []float64{0, 1}, math.Hypot), []float64{1, 2}
	empty := figure.Lines(figure.Axes{})
	for want, f := range map[string]figure.Figure{
		"no panels":               {},
		"a has 2 values of X":     figure.Row(empty, figure.Lines(figure.Axes{}, figure.Series{Name: "a", X: two})).Captioned("c"),
		"0 of High":               figure.Lines(figure.Axes{}, figure.Series{X: two, Y: two, Low: two}),
		"1 to 200 rows":           figure.Dots(figure.Axes{}),
		"set LogX":                figure.Dots(figure.Axes{LogY: true}, figure.Dot{}),
		"no trajectory 1":         figure.SpaceTime("", data, 1),
		"choose from 0 to 1":      figure.Snapshots("", data, 0, 2),
		"at least 1":              figure.Grid(0, empty),
		"at most 64 panels":       figure.Row(slices.Repeat([]figure.Figure{empty}, 65)...),
		"end it in .svg, .png or": empty,
	} {
		if err := f.Save(filepath.Join(t.TempDir(), "a.jpg")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
