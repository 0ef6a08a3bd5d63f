package datasets

import (
	"testing"

	"pgregory.net/rapid"
)

func TestArrangedFollowsAnyOrderOfAxes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, 7, 16, 19}), 4, 4).Draw(t, "shape")
		strides, size := make([]int, 4), 1
		for _, axis := range rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "order") {
			strides[axis], size = size, size*shape[axis]
		}
		for i, got := range arranged(evenTimes(size, 1), shape, strides) {
			want, rest := 0, i
			for axis := 3; axis >= 0; axis-- {
				want, rest = want+rest%shape[axis]*strides[axis], rest/shape[axis]
			}
			if got != float64(want) {
				t.Fatalf("entry %d is %g, want %d", i, got, want)
			}
		}
	})
}
