package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

// Groups gives each row the number of its group, from 0. Folds are groups too.
type Groups []int

// Count returns the number of groups.
func (g Groups) Count() int {
	if len(g) == 0 {
		return 0
	}
	return slices.Max(g) + 1
}

// GroupsOf puts rows with equal keys together, and numbers the groups as they first appear.
func GroupsOf[K comparable](rows int, key func(row int) K) Groups {
	groups, numbers := make(Groups, rows), map[K]int{}
	for i := range groups {
		k := key(i)
		number, seen := numbers[k]
		if !seen {
			number, numbers[k] = len(numbers), len(numbers)
		}
		groups[i] = number
	}
	return groups
}

// Groups puts together the rows that agree in all the named columns, such as a site's name or its coordinates.
func (t Table) Groups(names ...string) (Groups, error) {
	return t.groupBy(names, func(column int) (Groups, error) {
		levels, _ := t.levels(column)
		return levels, nil
	})
}

// Blocks puts together the rows that agree in floor(value/size) for all the named columns.
func (t Table) Blocks(size float64, names ...string) (Groups, error) {
	if !(size > 0) || math.IsInf(size, 0) {
		return nil, fmt.Errorf("blocks need a size above 0, not %g", size)
	}
	return t.groupBy(names, func(column int) (Groups, error) {
		c, err := t.Numbers(t.sheet.Header[column])
		return GroupsOf(len(c.Values), func(i int) float64 { return math.Floor(c.Values[i] / size) }), err
	})
}

func (t Table) groupBy(names []string, groupsOf func(column int) (Groups, error)) (Groups, error) {
	all := make(Groups, t.Len())
	for _, name := range names {
		j, err := t.index(name)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(t.sheet.Rows, func(row []string) bool { return sheet.Missing(row[j]) }); i >= 0 {
			return nil, t.at(i, j, errors.New("the value is missing, and decides the row's fold: fill it in, or delete the row"))
		}
		groups, err := groupsOf(j)
		if err != nil {
			return nil, err
		}
		all = GroupsOf(len(all), func(i int) [2]int { return [2]int{all[i], groups[i]} })
	}
	return all, nil
}
