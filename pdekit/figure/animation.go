package figure

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

const (
	maxFrames = 200
	gifDPI    = 96
	// A GIF that is too heavy keeps fewestFrames. All its frames together have at most maxGIFPixels, which bounds the memory.
	fewestFrames, maxGIFPixels = 12, 1e8
	// A frame stays for frameDelay hundredths of a second, and the last for lastDelay.
	frameDelay, lastDelay = 20, 150
)

// Animation is figures that are shown one after another, without end.
type Animation struct {
	frames []Figure
	err    error
}

// Animate makes each figure a frame. They must have the same number of panels, and each panel keeps one range of values
// throughout. A mistake is kept until [Animation.GIF] or [Animation.Save] returns it.
func Animate(frames ...Figure) Animation {
	if len(frames) == 0 || len(frames) > maxFrames {
		return Animation{err: fmt.Errorf("an animation takes 1 to %d frames, not %d", maxFrames, len(frames))}
	}
	ranges := make([]extent, len(frames[0].panels))
	for i, frame := range frames {
		if err := frame.check(); err != nil {
			return Animation{err: fmt.Errorf("frame %d: %w", i+1, err)}
		}
		if !slices.EqualFunc(frame.panels, frames[0].panels, func(a, b panel) bool { return a.values.log == b.values.log }) {
			return Animation{err: fmt.Errorf("frame %d has other panels than the first: draw every frame in the same way", i+1)}
		}
		for j, p := range frame.panels {
			ranges[j] = p.values.union(ranges[j])
		}
	}
	frames = slices.Clone(frames)
	for i := range frames {
		frames[i].panels = slices.Clone(frames[i].panels)
		for j, all := range ranges {
			frames[i].panels[j].values = all
		}
	}
	return Animation{frames: frames}
}

func (a Animation) check() error {
	if a.err == nil && a.frames == nil {
		return errors.New("the animation has no frames: make one with Animate")
	}
	return a.err
}

// String describes the animation in words, for where it cannot be played.
func (a Animation) String() string {
	if err := a.check(); err != nil {
		return "No animation: " + err.Error()
	}
	return fmt.Sprintf("An animation of %d frames, which ends with:\n%v", len(a.frames), a.frames[len(a.frames)-1])
}

// GIF returns the animation at five frames a second, with a pause on the last. Each frame holds only what has changed.
// It takes at most 2 MB: a heavier one skips frames evenly, down to 12, and then has fewer pixels. It lasts as long.
func (a Animation) GIF() ([]byte, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	pages := make([]page, len(a.frames))
	var size vg.Point
	for i, frame := range a.frames {
		pages[i] = frame.layOut()
		size.X, size.Y = max(size.X, pages[i].size.X), max(size.Y, pages[i].size.Y)
	}
	pixels := float64(len(pages)) * size.X.Dots(gifDPI) * size.Y.Dots(gifDPI)
	for q := (quality{len(pages), gifDPI}).cutTo(maxGIFPixels / pixels); ; {
		file, err := q.encode(pages, size)
		if err != nil || len(file) <= maxBytes {
			return file, err
		}
		q = q.cutTo(0.9 * maxBytes / float64(len(file)))
	}
}

// quality is how many of an animation's frames a GIF has, and how finely they are drawn.
type quality struct{ frames, dpi int }

// cutTo returns a quality with at most that share of the pixels.
func (q quality) cutTo(share float64) quality {
	wanted := min(1, share) * float64(q.frames)
	frames := max(int(wanted), min(q.frames, fewestFrames))
	return quality{frames, max(1, int(float64(q.dpi)*math.Sqrt(min(1, wanted/float64(frames)))))}
}

// encode writes evenly spaced pages, with the first and the last among them.
func (q quality) encode(pages []page, size vg.Point) ([]byte, error) {
	chosen := func(i int) int { return i * (len(pages) - 1) / max(1, q.frames-1) }
	colours := newGIFPalette()
	var out gif.GIF
	var shown []uint8
	for i := range q.frames {
		frame := colours.reduce(pages[chosen(i)].pixels(size, q.dpi).Image())
		now := slices.Clone(frame.Pix)
		for at, before := range shown {
			if now[at] == before {
				frame.Pix[at] = unchanged
			}
		}
		shown, out.Image, out.Disposal = now, append(out.Image, frame), append(out.Disposal, gif.DisposalNone)
		out.Delay = append(out.Delay, frameDelay*(chosen(i+1)-chosen(i)))
	}
	out.Delay[q.frames-1] = lastDelay
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &out)
	return file.Bytes(), err
}

// Save writes the animation to a file that ends in .gif.
func (a Animation) Save(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".gif") {
		return fmt.Errorf("an animation is saved as a GIF, and %q is not named as one: end it in .gif", path)
	}
	file, err := a.GIF()
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o666)
}

// unchanged is the transparent entry of a gifPalette.
const unchanged = 0

// gifPalette is the colours that figures are drawn in, with the nearest to each colour that it has met.
type gifPalette struct {
	colours color.Palette
	nearest map[color.RGBA]uint8
}

func newGIFPalette() gifPalette {
	colours := color.Palette{unchanged: color.Transparent}
	for _, r := range []struct {
		ramp
		shades int
	}{{ramp{0x000000, 0xffffff}, 16}, {diverging, 65}, {sequential, 48}} {
		for i := range r.shades {
			colours = append(colours, r.at(float64(i)/float64(r.shades-1)))
		}
	}
	for _, l := range append([]look{wine, purple, olive, rose}, spareLooks...) {
		colours = append(colours, l.colour)
	}
	return gifPalette{colours, map[color.RGBA]uint8{}}
}

func (p gifPalette) reduce(img image.Image) *image.Paletted {
	drawn := img.(*image.RGBA) // as vgimg makes them
	out := image.NewPaletted(drawn.Rect, p.colours)
	for at := range out.Pix {
		c := color.RGBA{R: drawn.Pix[4*at], G: drawn.Pix[4*at+1], B: drawn.Pix[4*at+2], A: 255}
		index, met := p.nearest[c]
		if !met {
			index = uint8(1 + p.colours[1:].Index(c))
			p.nearest[c] = index
		}
		out.Pix[at] = index
	}
	return out
}
