package datasets

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MaxClasses is the most classes that a target may have.
const MaxClasses = 50

// fewLevels is the most whole numbers that are taken as classes unasked.
const fewLevels = 10

// Target is a column to predict.
type Target struct {
	Column
	// Classes names the classes from lowest to highest, and Values then holds their numbers from 0. It is nil for regression.
	Classes []string
}

// label is what a cell stands for: "1" is "1.0", and "High" is "high".
func (t Table) label(cell string) string {
	if value, err := t.sheet.Number(cell); err == nil && math.Abs(value) < 1e15 { // Longer codes do not fit a float.
		return numberLabel(value)
	}
	return folded(cell)
}

// levels numbers a column's distinct labels as they first appear. It returns each row's number, and each label's first row.
func (t Table) levels(column int) (levels, firsts []int) {
	byCell, byLabel := map[string]int{}, map[string]int{}
	levels = make([]int, t.Len())
	for i, row := range t.sheet.Rows {
		level, seen := byCell[row[column]]
		if !seen {
			label := t.label(row[column])
			if level, seen = byLabel[label]; !seen {
				level, firsts = len(firsts), append(firsts, i)
			}
			byCell[row[column]], byLabel[label] = level, level
		}
		levels[i] = level
	}
	return levels, firsts
}

// Target reads the column to predict. The order lists its classes from lowest to highest, and "b=c" makes one class of two.
// With no order, the classes are no and yes, false and true, any two numbers, or up to ten whole numbers.
// Other numbers are a target for regression, and other words are an error.
func (t Table) Target(name string, order ...string) (Target, error) {
	j, err := t.index(name)
	if err != nil {
		return Target{}, err
	}
	levels, firsts := t.levels(j)
	cells := make([]string, len(firsts))
	for level, row := range firsts {
		cells[level] = t.sheet.Rows[row][j]
	}
	if len(order) == 0 {
		if order, err = t.naturalOrder(name, cells); err != nil {
			return Target{}, err
		}
	}
	if len(order) == 0 {
		column, err := t.Numbers(name)
		return Target{Column: column}, err
	}
	classOf, err := t.classes(name, cells, order)
	if err != nil {
		return Target{}, err
	}
	target := Target{Column{t.sheet.Header[j], make([]float64, t.Len())}, slices.Clone(order)}
	for i, level := range levels {
		if classOf[level] < 0 {
			return Target{}, t.at(i, j, fmt.Errorf("the class %q has no place in the order %s: add it there, or correct the cell", cells[level], quoted(order)))
		}
		target.Values[i] = float64(classOf[level])
	}
	return target, nil
}

// naturalOrder returns the order that a column's distinct cells have of themselves, or nil if they are measurements.
func (t Table) naturalOrder(name string, cells []string) ([]string, error) {
	var words []string
	var numbers []float64
	for _, cell := range cells {
		if value, err := t.sheet.Number(cell); err == nil {
			numbers = append(numbers, value)
		} else {
			words = append(words, folded(cell))
		}
	}
	slices.Sort(words)
	slices.Sort(numbers)
	whole := !slices.ContainsFunc(numbers, func(v float64) bool { return math.Mod(v, 1) != 0 })
	switch {
	case len(numbers) == 0 && (slices.Equal(words, []string{"no", "yes"}) || slices.Equal(words, []string{"false", "true"})):
		return words, nil
	case len(words) > len(numbers) && len(cells) <= MaxClasses:
		return nil, fmt.Errorf("%s: the classes of %q have no order: list %s from lowest to highest, with --order or Order", t.Name, name, quoted(cells))
	case len(words) > 0 || len(numbers) > fewLevels || len(numbers) > 2 && !whole:
		return nil, nil
	}
	for _, value := range numbers {
		words = append(words, numberLabel(value))
	}
	return words, nil
}

// classes returns the place in the order of each of a column's distinct cells, or -1.
func (t Table) classes(name string, cells, order []string) ([]int, error) {
	if len(order) < 2 || len(order) > MaxClasses {
		return nil, fmt.Errorf("%s: %q needs 2 to %d classes, and has %s", t.Name, name, MaxClasses, quoted(order))
	}
	levelOf := map[string]int{}
	for level, cell := range cells {
		levelOf[t.label(cell)] = level
	}
	find := func(class string) (int, bool) {
		level, ok := levelOf[Table{}.label(class)] // An order has decimal points, whatever the file has.
		return level, ok
	}
	classOf := slices.Repeat([]int{-1}, len(cells))
	for class, entry := range order {
		members := []string{entry}
		if _, whole := find(entry); !whole {
			members = strings.Split(entry, "=")
		}
		for _, member := range members {
			level, ok := find(strings.TrimSpace(member))
			if !ok {
				return nil, fmt.Errorf("%s: no row has the class %q of the order: the column %q holds %s", t.Name, member, name, quoted(cells))
			}
			if classOf[level] >= 0 {
				return nil, fmt.Errorf("the order has the class %q twice: keep one", member)
			}
			classOf[level] = class
		}
	}
	return classOf, nil
}

// numberLabel writes a number in full. Adding 0 turns −0 into 0.
func numberLabel(value float64) string { return strconv.FormatFloat(value+0, 'f', -1, 64) }
