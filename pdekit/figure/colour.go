package figure

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// look is a colour and the marker that goes with it, so that series differ in grey too.
type look struct {
	colour color.NRGBA
	shape  shape
}

// The colours are from Okabe and Ito's and Paul Tol's sets for colour-blind readers.
var (
	blue      = look{rgb(0x0072b2), circle}
	vermilion = look{rgb(0xd55e00), square}
	teal      = look{rgb(0x44aa99), triangle}
	orange    = look{rgb(0xe69f00), diamond}
	sky       = look{rgb(0x56b4e9), invertedTriangle}
	indigo    = look{rgb(0x332288), circle}
	green     = look{rgb(0x117733), square}
	pink      = look{rgb(0xcc79a7), triangle}
	wine      = look{rgb(0x882255), diamond}
	purple    = look{rgb(0xaa4499), invertedTriangle}
	olive     = look{rgb(0x999933), square}
	rose      = look{rgb(0xcc6677), circle}
	black     = look{rgb(0x222222), diamond}
	grey      = look{rgb(0x707070), invertedTriangle}

	spareLooks = []look{blue, vermilion, teal, orange, indigo, pink, sky, green}

	fixedLooks = map[string]look{
		"physics": blue, "generic": vermilion, "rescaled": teal, "truth": black,
		"solverconsistent": wine, "tinyepsilon": purple, "onestep": olive, "kstep": rose,
		"heat": orange, "advdiff": sky, "advectiondiffusion": sky, "burgers": indigo, "kdv": green, "allencahn": pink,
		"fno2d": indigo, "cnn2d": orange,
		"scratch": grey, "unet": orange, "finetuned": green, "film": blue, "transformer": purple,
		"related": green, "rich": blue, "nomap": orange, "purenoise": pink,
		"free": vermilion, "constrained": blue, "ablated": teal, "screened": sky,
		"mc": vermilion, "mononaive": blue, "geoonly": teal, "monosc": sky, "wxonly": orange, "majority": black,
		"phys": green, "physsc": pink, "mib": indigo, "mibfp": {indigo.colour, triangle}, "mibfm": {indigo.colour, invertedTriangle},
	}
)

// fixedLook goes by letters and digits alone, so that "Allen–Cahn" is "allencahn".
func fixedLook(key string) (look, bool) {
	l, ok := fixedLooks[strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)]
	return l, ok
}

// palette gives each name in a figure one look.
type palette map[string]look

// newPalette gives families and arms their own looks, and other names the unused ones in turn. No name is grey.
func newPalette(keys []string) palette {
	p := palette{"": grey}
	spare := slices.Clone(spareLooks)
	for _, key := range keys {
		if fixed, ok := fixedLook(key); ok {
			p[key] = fixed
			spare = slices.DeleteFunc(spare, func(l look) bool { return l == fixed })
		}
	}
	spare = append(spare, grey)
	next := 0
	for _, key := range keys {
		if _, ok := p[key]; !ok {
			l := spare[next%len(spare)]
			l.shape = (l.shape + shape(next/len(spare))) % shapes
			p[key] = l
			next++
		}
	}
	return p
}

// ramp is evenly spaced colours, blended between.
type ramp []uint32

var (
	// diverging is ColorBrewer's RdBu, from blue to red.
	diverging = ramp{0x053061, 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b, 0x67001f}
	// sequential is viridis.
	sequential = ramp{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
)

// at returns the colour at a fraction from 0 to 1.
func (r ramp) at(fraction float64) color.NRGBA {
	position := fraction * float64(len(r)-1)
	i := min(int(position), len(r)-2)
	from, to := rgb(r[i]), rgb(r[i+1])
	blend := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + (position-float64(i))*(float64(b)-float64(a))))
	}
	return color.NRGBA{R: blend(from.R, to.R), G: blend(from.G, to.G), B: blend(from.B, to.B), A: 255}
}
