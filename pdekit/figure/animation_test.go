package figure

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
)

// A level field of −1, 0, 0 and 1 must go from blue through white to red, which it does only if the frames share a range.
func TestAnAnimationPlaysItsFramesInOneRange(t *testing.T) {
	var frames []Figure
	for _, level := range []float64{-1, 0, 0, 1} {
		frames = append(frames, Picture("u", field.Torus(4, 4).Sample(func(float64) float64 { return level })))
	}
	file, err := Animate(frames...).GIF()
	if err != nil {
		t.Fatal(err)
	}
	played, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil || len(played.Image) != 4 || played.LoopCount != 0 {
		t.Fatalf("got %d frames: %v", len(played.Image), err)
	}
	screen := image.NewNRGBA(played.Image[0].Rect)
	for i, want := range []uint32{0x053061, 0xf7f7f7, 0xf7f7f7, 0x67001f} {
		draw.Draw(screen, screen.Rect, played.Image[i], image.Point{}, draw.Over)
		if got := screen.NRGBAAt(screen.Rect.Dx()/2, screen.Rect.Dy()/2); got != rgb(want) || !screen.Opaque() {
			t.Errorf("frame %d shows %v, want %06x", i, got, want)
		}
	}
	if bytes.Count(played.Image[2].Pix, []byte{unchanged}) != len(played.Image[2].Pix) || frames[0].panels[0].values.high != -1 {
		t.Error("a repeated frame was stored again, or the caller's figure changed")
	}
}

func TestAnimationsRefuseWhatCannotPlay(t *testing.T) {
	one := Picture("u", slope().At(0, 0))
	for want, a := range map[string]Animation{
		"1 to 200 frames, not 0":   Animate(),
		"has no frames":            {},
		"frame 2 has other panels": Animate(one, Row(one, one)),
		"frame 2: the figure has":  Animate(one, Figure{}),
	} {
		if _, err := a.GIF(); err == nil || !strings.Contains(a.String(), want) {
			t.Errorf("got %q and %v, want %q", a, err, want)
		}
	}
	if err := Animate(one).Save(filepath.Join(t.TempDir(), "u.png")); err == nil || !strings.Contains(err.Error(), "end it in .gif") {
		t.Errorf("got %v", err)
	}
}

// A line along x crosses the outline wherever the mask changes, and so does one along y.
func TestAnOutlinePartsInsideFromOutside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := [2]int{rapid.IntRange(1, 7).Draw(t, "nx"), rapid.IntRange(1, 7).Draw(t, "ny")}
		f, random := field.Field{Grid: field.Torus(n[0], n[1])}, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range f.Grid.Points() {
			f.Mask = append(f.Mask, float64(random.IntN(2)))
		}
		edges := edgesOf(f)
		for at, inside := range f.Mask {
			for axis, other := range []int{1, 0} {
				cell := [2]int{at / n[1], at % n[1]}
				midway, level := (float64(cell[axis])+0.5)/float64(n[axis]), (float64(cell[other])+0.25)/float64(n[other])
				crossed := 0.0
				for _, e := range edges {
					if e.from[axis] == midway && e.to[axis] == midway && e.from[other] < level && level < e.to[other] {
						crossed++
					}
				}
				if cell[axis] = (cell[axis] + 1) % n[axis]; crossed != math.Abs(inside-f.Mask[cell[0]*n[1]+cell[1]]) {
					t.Fatalf("%g edges lie after point %d of %v along axis %d", crossed, at, f.Mask, axis)
				}
			}
		}
	})
}
