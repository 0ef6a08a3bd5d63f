package surrogate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"
)

// UNet is a periodic encoder and decoder in residual form. It works on the grid, its half and its quarter, with two of
// [Convolution] and [GELU] at each on the way down and again on the way up, where the upsampled channels join the
// encoder's. The convolutions have size 5, or 3 in two dimensions, and a [Readout] is added to u.
//
// Each direction needs a multiple of 4 points, and the model commutes only with shifts by multiples of 4.
// The zero value has about as many weights as FNO{}.
type UNet struct {
	// Width is the number of channels on the finest grid. It doubles on each coarser one.
	Width int
	rival FNO
	// bottom is the number of channels on the coarsest grid, if that is not 4·Width.
	bottom int
}

// UNetLike returns the U-Net whose number of weights is nearest to that of f, on whichever data it is given.
// It has a [Positioned] layer if f has.
func UNetLike(f FNO) UNet { return UNet{rival: f} }

// Predict implements [Model].
func (n UNet) Predict(w Weights, u *graph.Node) *graph.Node {
	h := w.Inputs(u)
	s := unetShape{in: channels(h), out: channels(u), directions: u.Rank() - 3, width: n.Width, bottom: cmp.Or(n.bottom, 4*n.Width)}
	for _, points := range u.Shape().Dimensions[3:] {
		if points%4 != 0 {
			panic(fmt.Errorf("a U-Net halves the grid twice, so it needs a multiple of 4 points, not %d: resample the data to %d, or use a CNN or an FNO", points, (points+3)/4*4))
		}
	}
	width, modes, depth := sizes("U-Net's rival", u, n.rival.Width, n.rival.Modes, n.rival.Depth)
	if n.Width == 0 {
		s = s.nearest(s.rivalWeights(float64(width), float64(modes), float64(depth)))
	}
	d := Description{Name: "unet", Width: s.width, Bottom: s.bottom}
	if n.rival.Positioned {
		d.Modes, d.Positioned = modes, true
	}
	w.describe(d)
	twice := func(name string, h *graph.Node, out int) *graph.Node {
		for i := range 2 {
			h = GELU(Convolution(w.In("%s/layer%d", name, i), h, out, s.size()))
		}
		return h
	}
	join := func(coarse, fine *graph.Node) *graph.Node {
		return graph.Concatenate([]*graph.Node{Upsample(coarse), fine}, 2)
	}
	whole := twice("down0", h, s.width)
	if n.rival.Positioned {
		whole = Positioned(w.In("position"), whole, modes)
	}
	half := twice("down1", Pool(whole), 2*s.width)
	h = twice("bottom", Pool(half), s.bottom)
	h = twice("up1", join(h, half), 2*s.width)
	h = twice("up0", join(h, whole), s.width)
	return graph.Add(u, Readout(w.In("readout"), h, s.out))
}

// unetShape has the channels of a U-Net's input, output, finest grid and coarsest grid.
type unetShape struct{ in, out, width, bottom, directions int }

func (s unetShape) size() int { return []int{5, 3}[s.directions-1] }

func (s unetShape) weights() int {
	total := (s.width + 1) * s.out
	for _, c := range [][2]int{{s.in, s.width}, {s.width, 2 * s.width}, {2 * s.width, s.bottom}, {s.bottom + 2*s.width, 2 * s.width}, {3 * s.width, s.width}} {
		total += (c[0]+c[1])*c[1]*power(s.size(), s.directions) + 2*c[1]
	}
	return total
}

// rivalWeights counts the weights of an FNO that has the same input and output.
func (s unetShape) rivalWeights(width, modes, depth float64) float64 {
	waves := modes * math.Pow(2*modes-1, float64(s.directions-1))
	weights := float64(s.in+1)*width + depth*2*waves*width*width + (depth+1)*(width+1)*width + (width+1)*float64(s.out)
	if min(width, modes) < 1 || weights > MaxWeights {
		panic(fmt.Errorf("the FNO to match needs a width and modes of at least 1, and to be narrower than %d weights", MaxWeights))
	}
	return weights
}

// nearest picks the width that comes nearest to a number of weights, and then closes the gap with the coarsest grid's channels.
func (s unetShape) nearest(weights float64) unetShape {
	search := func(with func(n int) unetShape) unetShape {
		n := 1
		for float64(with(n).weights()+with(n+1).weights())/2 < weights {
			n++
		}
		return with(n)
	}
	s = search(func(n int) unetShape { return unetShape{s.in, s.out, n, 4 * n, s.directions} })
	return search(func(n int) unetShape { return unetShape{s.in, s.out, s.width, n, s.directions} })
}
