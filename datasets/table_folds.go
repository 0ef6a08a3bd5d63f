package datasets

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Folds deals whole groups into folds at random, so that each fold has about the same share of every class,
// or of every tenth of a numeric target. With nil groups each row is its own.
//
// Each group in turn goes to the fold that adds least to the sum of the squared shares. Groups then move
// while that lowers the sum. The order is random, and not largest first, so that two seeds give unlike folds.
func Folds(target Target, groups Groups, count int, seed uint64) (Groups, error) {
	rows := len(target.Values)
	unit := "groups"
	if groups == nil {
		groups, unit = GroupsOf(rows, func(i int) int { return i }), "rows"
	}
	if count < 2 || len(groups) != rows {
		return nil, fmt.Errorf("folds need a count of at least 2 and a group for each of %d rows, not %d and %d", rows, count, len(groups))
	}
	if groups.Count() < count {
		return nil, fmt.Errorf("%d %s are too few for %d folds: use smaller groups, or fewer folds", groups.Count(), unit, count)
	}
	strata := target.strata()
	width := strata.Count()
	totals, spread := make([]float64, width), make([]int, max(width, len(target.Classes)))
	members := make([]float64, groups.Count()*width) // by group, then stratum
	for i, s := range strata {
		if members[groups[i]*width+s]++; members[groups[i]*width+s] == 1 {
			spread[s]++
		}
		totals[s]++
	}
	for class, name := range target.Classes {
		if spread[class] < count {
			return nil, fmt.Errorf("the class %q of %q is too rare for %d folds, being in only %d of the %s: join it to a neighbour in the order, as in a=b, or use fewer folds",
				name, target.Name, count, spread[class], unit)
		}
	}
	d := dealer{totals: totals, held: make([]float64, count*width), sizes: make([]float64, count)}
	order := rand.New(rand.NewPCG(seed, 1)).Perm(groups.Count())
	foldOf := slices.Repeat([]int{-1}, len(order))
	const passes = 20
	for pass, moved := 0, true; moved && pass < passes; pass++ {
		moved = false
		for _, g := range order {
			to := d.move(members[g*width:(g+1)*width], foldOf[g])
			moved, foldOf[g] = moved || to != foldOf[g], to
		}
	}
	folds := make(Groups, rows)
	for i, g := range groups {
		folds[i] = foldOf[g]
	}
	return folds, nil
}

// strata returns each row's class, or the tenth of the target that it lies in.
func (t Target) strata() Groups {
	strata := make(Groups, len(t.Values))
	if t.Classes != nil {
		for i, v := range t.Values {
			strata[i] = int(v)
		}
		return strata
	}
	sorted := slices.Sorted(slices.Values(t.Values))
	return GroupsOf(len(sorted), func(i int) int {
		rank, _ := slices.BinarySearch(sorted, t.Values[i])
		return 10 * rank / len(sorted)
	})
}

// dealer counts rows: in each stratum, in each fold and stratum, and in each fold.
type dealer struct{ totals, held, sizes []float64 }

func (d dealer) add(group []float64, fold int, sign float64) {
	for s, n := range group {
		d.held[fold*len(group)+s] += sign * n
		d.sizes[fold] += sign * n
	}
}

// move takes a group from its fold, which is -1 at first, and puts it in the best. Ties go to the smallest fold.
func (d dealer) move(group []float64, from int) int {
	if from >= 0 {
		d.add(group, from, -1)
	}
	cost := func(fold int) (sum float64) {
		for s, n := range group {
			sum += n * d.held[fold*len(group)+s] / (d.totals[s] * d.totals[s])
		}
		return sum
	}
	best := max(from, 0)
	least := cost(best)
	for fold, size := range d.sizes {
		if c := cost(fold); cmp.Or(cmp.Compare(c, least), cmp.Compare(size, d.sizes[best])) < 0 {
			best, least = fold, c
		}
	}
	d.add(group, best, 1)
	return best
}
