package datasets

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/solve"
)

func TestObstacleDataFollowsItsOwnMasks(t *testing.T) {
	r := GeometryRecipe(16)
	r.Train, r.Validation, r.Test, r.Warmup = 5, 2, 3, 0.1
	data, err := GenerateObstacles(t.Context(), Drift, r)
	if err != nil || data.Validate() != nil {
		t.Fatal(err, data.Validate())
	}
	again, err := solve.Upwind(t.Context(), Drift, data.Test.Starts(), data.Test.Times, solve.UpwindOptions{Step: r.Step})
	if err != nil || !data.Test.HasObstacles() || !slices.Equal(again.Values, data.Test.Values) {
		t.Errorf("the test split's starts and masks give other trajectories: %v", err)
	}
	r.Train = 9
	if more, _ := GenerateObstacles(t.Context(), Drift, r); !slices.Equal(more.Test.Values, data.Test.Values) || !slices.Equal(more.Train.Select(0, 5).Values, data.Train.Values) {
		t.Error("more training trajectories changed the others")
	}
}

// One cell of 16 gives so few layouts that chance alone would repeat them.
func TestNoLayoutIsInTwoSplits(t *testing.T) {
	r := GeometryRecipe(4)
	r.Train, r.Validation, r.Test, r.Modes, r.Obstacles.Count = 8, 8, 8, 1, 1
	data, err := GenerateObstacles(t.Context(), Drift, r)
	if err != nil {
		t.Fatal(err)
	}
	owners := map[string]int{}
	for split, part := range []field.Trajectories{data.Train, data.Validation, data.Test} {
		for i := range part.Len() {
			if owner, seen := owners[fmt.Sprint(part.Mask(i))]; seen && owner != split {
				t.Errorf("splits %d and %d share a layout", owner, split)
			}
			owners[fmt.Sprint(part.Mask(i))] = split
		}
	}
	r.Train = 200
	_, err = GenerateObstacles(t.Context(), Drift, r)
	wantError(t, err, "too few layouts", "use more points")
}

func TestSplitsKeepEachTrajectorysMaskAndTask(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 30).Draw(t, "trajectories")
		all := field.NewTrajectories(field.Circle(4), evenTimes(12, 0.1), n)
		for i := range all.Values {
			all.Values[i] = float64(i)
		}
		counts := map[int]int{}
		for i, tasks := 0, rapid.IntRange(1, 3).Draw(t, "tasks"); i < n; i++ {
			all.Masks, all.Tasks = append(all.Masks, 0, float64(i)/32, 1, 0), append(all.Tasks, rapid.IntRange(1, tasks).Draw(t, "task"))
			counts[all.Tasks[i]]++
		}
		data, err := Split(all)
		if err != nil {
			t.Fatal(err)
		}
		kept := 0
		for _, part := range []field.Trajectories{data.Train, data.Validation, data.Test} {
			for i, start := range part.Starts() {
				if own := int(start.Values[0]) / 48; !slices.Equal(part.Mask(i), all.Mask(own)) || start.Task != all.Tasks[own] {
					t.Fatalf("trajectory %d has the mask %v and the task %d", own, part.Mask(i), start.Task)
				}
			}
			if kept += len(part.Values); data.Notes == nil && len(slices.Compact(slices.Sorted(slices.Values(part.Tasks)))) != len(counts) {
				t.Fatalf("a split has the tasks %v of %v, and no note says so", part.Tasks, counts)
			}
		}
		if kept != len(all.Values) {
			t.Fatalf("the splits hold %d of %d values", kept, len(all.Values))
		}
	})
}
