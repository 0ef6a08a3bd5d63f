package datasets

import "github.com/pdekit/lab/pdekit/field"

// SharedSnapshot looks for a trajectory i of a and j of b that have a snapshot in common, to float32's precision.
// States at rest do not count, because unrelated trajectories may end in one.
func SharedSnapshot(a, b field.Trajectories) (i, j int, found bool) {
	owner := map[uint64]int{}
	for i := range a.Len() {
		for _, key := range movingSnapshots(a, i) {
			owner[key] = i
		}
	}
	for j := range b.Len() {
		for _, key := range movingSnapshots(b, j) {
			if i, found := owner[key]; found {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// movingSnapshots returns the fingerprint of each snapshot of a trajectory that differs from its neighbours.
func movingSnapshots(t field.Trajectories, trajectory int) (moving []uint64) {
	keys := make([]uint64, len(t.Times))
	for k := range keys {
		keys[k] = fingerprint(t.At(trajectory, k))
	}
	for k, key := range keys {
		if (k == 0 || key != keys[k-1]) && (k == len(keys)-1 || key != keys[k+1]) {
			moving = append(moving, key)
		}
	}
	return moving
}
