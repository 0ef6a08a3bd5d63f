package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFallingCoordinatesGiveTheRisingOnesResult(t *testing.T) {
	file := func(xs, ys, ts []float64) []byte {
		var u, mask []float64
		for _, time := range ts {
			for _, y := range ys {
				for _, x := range xs {
					u, mask = append(u, wave(x, time)*(2+math.Sin(y+1))), append(mask, float64(int(x+0.1)%3/2*(int(y+0.1)%3%2)))
				}
			}
		}
		return little.file(little.vector("x", xs), little.vector("y", ys), little.vector("t", ts),
			little.array("obstacles", []int32{int32(len(xs)), int32(len(ys))}, little.doubles(mask[:len(xs)*len(ys)]...)),
			little.array("u", []int32{int32(len(xs)), int32(len(ys)), int32(len(ts))}, little.doubles(u...)))
	}
	rapid.Check(t, func(t *rapid.T) {
		circle := func(n int) []float64 {
			return spaced(0, 2*math.Pi, n+1)[:n+rapid.IntRange(0, 1).Draw(t, "repeated ends")]
		}
		axes := [][]float64{circle(16), circle(13), spaced(0, 1, rapid.IntRange(2, 5).Draw(t, "times"))}
		want, err := readBytes(file(axes[0], axes[1], axes[2]), Options{})
		if err != nil {
			t.Fatal(err)
		}
		turned := 0
		for _, axis := range axes {
			if rapid.Bool().Draw(t, "falls") {
				slices.Reverse(axis)
				turned++
			}
		}
		got, err := readBytes(file(axes[0], axes[1], axes[2]), Options{})
		if err != nil || got.Grid != want.Grid || !slices.Equal(got.Times, want.Times) || !slices.Equal(got.Values, want.Values) || strings.Count(got.String(), "reversed") != turned {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		if len(got.Masks) != 16*13 || !slices.Equal(got.Masks, want.Masks) || got.Masks[6*13+2] != 1 {
			t.Fatalf("got the mask %v, want %v", got.Masks, want.Masks)
		}
	})
}

func TestAPrintedMatrixMayFall(t *testing.T) {
	xs := spaced(0, 2*math.Pi, 17)[:16]
	slices.Reverse(xs)
	for _, corner := range []string{"t", ""} {
		header, rows := corner, []string{"0.5", "0.25", "0"}
		for _, x := range xs {
			header += fmt.Sprintf(",%.2f", x)
			for i := range rows {
				rows[i] += fmt.Sprint(",", wave(x, 0.5-0.25*float64(i)))
			}
		}
		got, err := readBytes(csvOf(header, rows), Options{Axes: "time,x"})
		if err != nil || math.Abs(got.Grid.Period-2*math.Pi) > 0.01 || got.At(0, 0).Values[1] != wave(xs[14], 0) {
			t.Errorf("with the corner %q: got %v, %v", corner, got, err)
		}
	}
}

func TestFaultsAlongAFallingCoordinateHaveTheFilesNumbers(t *testing.T) {
	xs, ts := spaced(0, 2*math.Pi, 9)[:8], []float64{3, 2, 1, 0}
	holed := func(x, t float64) float64 { return wave(x, t) / (t - 2) }
	_, err := readBytes(matOf(xs, ts, holed), Options{})
	wantError(t, err, "snapshot 1 of trajectory 0 (t = 2)")
	_, err = readBytes(matOf([]float64{6.5, 5.5, 4, 3, 2, 1, 0}, ts, wave), Options{})
	wantError(t, err, "points 2 and 1, at 4 and 5.5")
	// Either end of these times could be the one to spare.
	_, err = readBytes(little.file(little.vector("x", xs), little.vector("t", ts), little.matrix("u", xs, ts[1:], wave)), Options{})
	wantError(t, err, "must increase")
}
