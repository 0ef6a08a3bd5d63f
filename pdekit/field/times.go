package field

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// ValidateTimes reports times that are missing, not finite or not strictly increasing.
func ValidateTimes(times []float64) error {
	if len(times) == 0 {
		return errors.New("there are no times: give at least that of the first snapshot")
	}
	if i := firstNonFinite(times); i >= 0 {
		return fmt.Errorf("time %d is %g: every time must be finite", i, times[i])
	}
	for i := 1; i < len(times); i++ {
		if times[i] <= times[i-1] {
			return fmt.Errorf("time %d is %g, after %g: times must increase, so sort them and drop repeats", i, times[i], times[i-1])
		}
	}
	return nil
}

// Step returns the time between snapshots, or an error that names the first gap unlike the others.
// Times that were rounded to float32 still count as even.
func (t Trajectories) Step() (float64, error) {
	if err := ValidateTimes(t.Times); err != nil {
		return 0, err
	}
	count := len(t.Times) - 1
	if count == 0 {
		return 0, errors.New("there is one snapshot: a time step needs at least two")
	}
	gaps := make([]float64, count)
	for i := range gaps {
		gaps[i] = t.Times[i+1] - t.Times[i]
	}
	first, last := t.Times[0], t.Times[count]
	usual := slices.Sorted(slices.Values(gaps))[(count-1)/2]
	// Four roundings enter the difference of two gaps. The cap keeps a late clock from hiding a lost snapshot.
	slack := min(4*0x1p-24*max(math.Abs(first), math.Abs(last)), 0.05*usual)
	for i, gap := range gaps {
		if math.Abs(gap-usual) > slack {
			return 0, fmt.Errorf("the times are uneven: from t = %.8g to %.8g (snapshots %d and %d) is %.8g, but the usual step is %.8g; keep an evenly spaced stretch or, if the times were only rounded, save them in full or leave them out and give --dt",
				t.Times[i], t.Times[i+1], i, i+1, gap, usual)
		}
	}
	return (last - first) / float64(count), nil
}
