package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets/internal/sheet"
)

// keyColumns finds the column that each role's name heads, or -1. A role takes the best of its names.
func (t csvTable) keyColumns() (keys [roles]int, err error) {
	for i, name := range t.Header {
		if name != "" && slices.Index(t.Header, name) < i && !t.isNumber(name) {
			return keys, fmt.Errorf("two columns are named %q: rename or delete one", name)
		}
	}
	for r, names := range roleNames {
		keys[r] = -1
		for _, name := range slices.Backward(names) {
			if i := slices.IndexFunc(t.Header, func(header string) bool { return strings.EqualFold(bareName(header), name) }); i >= 0 {
				keys[r] = i
			}
		}
		// A temperature T may stand beside t.
		if keys[r] >= 0 {
			if i := slices.Index(t.Header, strings.ToLower(t.Header[keys[r]])); i >= 0 {
				keys[r] = i
			}
		}
	}
	return keys, nil
}

func (t csvTable) isNumber(cell string) bool {
	_, err := t.Number(cell)
	return err == nil
}

// key is one role's distinct values in order, and each row's place among them.
type key struct {
	column int
	values []float64 // nil for trajectories that are labelled with text, which keep the file's order
	labels []string
	places []int
}

func (t csvTable) key(r role, column int) (key, error) {
	k := key{column: column, places: make([]int, len(t.Rows))}
	if r == trajectoryAxis {
		known := map[string]int{}
		for row, cells := range t.Rows {
			if _, seen := known[cells[column]]; !seen {
				known[cells[column]], k.labels = len(known), append(k.labels, cells[column])
			}
			k.places[row] = known[cells[column]]
		}
	}
	values, err := t.column(column)
	if err != nil && r == trajectoryAxis {
		return k, nil
	} else if err != nil {
		return k, err
	}
	distinct := map[float64]bool{}
	for _, value := range values {
		distinct[value] = true
	}
	k.values = slices.Sorted(maps.Keys(distinct))
	k.labels = make([]string, len(k.values))
	for row, value := range values {
		k.places[row], _ = slices.BinarySearch(k.values, value)
		k.labels[k.places[row]] = t.Rows[row][column]
	}
	return k, nil
}

// longRows reads rows of trajectory, t, x, y and u in any order. The field comes first, and any coef_NAME, masks and tasks after it.
func (t csvTable) longRows(columns [roles]int, name string) ([]variable, error) {
	column, err := t.fieldColumn(&columns, name)
	if err != nil {
		return nil, err
	}
	values, err := t.fieldValues(column)
	if err != nil {
		return nil, err
	}
	var keys []key
	var shape []int
	var axes []axis
	for r := range roles {
		if columns[r] < 0 {
			continue
		}
		k, err := t.key(r, columns[r])
		if err != nil {
			return nil, err
		}
		if r == trajectoryAxis && len(k.labels) == len(t.Rows) { // It numbers the rows.
			columns[r] = -1
			continue
		}
		keys, shape, axes = append(keys, k), append(shape, len(k.labels)), append(axes, axis{name: r.String()})
		if r != trajectoryAxis {
			axes[len(axes)-1].coordinate = printedCoordinate(t.Header[k.column], k.values)
		}
	}
	rows, repeats, err := t.arrangeRows(keys, values)
	if err != nil {
		return nil, err
	}
	u := computed(bareName(t.Header[column]), func(offset int) float64 { return values[rows[offset]] }, shape...)
	if u.axes = axes; repeats > 0 {
		u.notes = []string{fmt.Sprintf("%d rows repeat others, and are left out", repeats)}
	}
	if name != "" {
		u.name = name
	}
	each := len(rows)
	if columns[trajectoryAxis] >= 0 {
		each /= shape[0]
	}
	coefs, err := t.coefColumns(rows, each)
	return slices.Concat([]variable{u}, coefs, t.maskAndTaskColumns(u, rows, each)), err
}

// fieldColumn returns the column of u. With no other candidate, one named y is the field and not a direction.
func (t csvTable) fieldColumn(keys *[roles]int, name string) (int, error) {
	var candidates, named []int
	for i, header := range t.Header {
		if header == name || len(named) == 0 && strings.EqualFold(bareName(header), name) {
			named = []int{i}
		}
		if header != "" && !slices.Contains(keys[:], i) && !strings.HasPrefix(header, coefPrefix) && !namesMask(bareName(header)) && !namesTask(bareName(header)) {
			candidates = append(candidates, i)
		}
	}
	if name != "" {
		candidates = named
	} else if i := slices.IndexFunc(t.Header, func(header string) bool { return strings.EqualFold(bareName(header), "u") }); i >= 0 {
		candidates = []int{i}
	} else if candidates == nil && keys[yAxis] >= 0 {
		candidates = []int{keys[yAxis]}
	}
	if len(candidates) != 1 || slices.Contains(keys[:yAxis], candidates[0]) {
		return 0, fmt.Errorf("the columns are %q, and none is known to hold the field: name it u, or choose it with --var", t.Header)
	}
	if keys[yAxis] == candidates[0] {
		keys[yAxis] = -1
	}
	return candidates[0], nil
}

// fieldValues reads the column of u. A cell may be missing where a column of masks is 1, and is then NaN.
func (t csvTable) fieldValues(column int) (values []float64, err error) {
	var masks [][]float64
	for i, header := range t.Header {
		if !namesMask(bareName(header)) {
			continue
		}
		if flags, err := t.flags(i); err == nil { // A fault in it shows when it is read as the masks.
			masks = append(masks, flags)
		}
	}
	values = make([]float64, len(t.Rows))
	for row, cells := range t.Rows {
		if slices.ContainsFunc(masks, func(mask []float64) bool { return mask[row] == 1 }) && sheet.Missing(cells[column]) {
			values[row] = math.NaN()
		} else if values[row], err = t.number(row, column); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// arrangeRows returns the row of each value of the array, and how many others repeat one of those.
func (t csvTable) arrangeRows(keys []key, values []float64) (rows []int, repeats int, err error) {
	compare := func(a, b int) int {
		for _, k := range keys {
			if k.places[a] != k.places[b] {
				return k.places[a] - k.places[b]
			}
		}
		return 0
	}
	sorted := make([]int, len(t.Rows))
	for i := range sorted {
		sorted[i] = i
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })

	rows = sorted[:0]                               // It never passes the row that is being read.
	next, complete := make([]int, len(keys)), false // the places of the row that is due
	describe := func(place func(i int) int) string {
		var parts []string
		for i, k := range keys {
			parts = append(parts, fmt.Sprintf("%s = %q", t.Header[k.column], k.labels[place(i)]))
		}
		return strings.Join(parts, ", ")
	}
	for _, row := range sorted {
		if last := len(rows) - 1; last >= 0 && compare(rows[last], row) == 0 {
			if cmp.Compare(values[row], values[rows[last]]) != 0 {
				return nil, 0, fmt.Errorf("lines %d and %d give different values at %s: delete one, print the coordinates with more digits, or tell the rows apart in a column named trajectory or y",
					t.Lines[rows[last]], t.Lines[row], describe(func(i int) int { return keys[i].places[row] }))
			}
			repeats++
			continue
		}
		if !slices.EqualFunc(keys, next, func(k key, place int) bool { return k.places[row] == place }) {
			break
		}
		rows, complete = append(rows, row), true
		for i := len(keys) - 1; i >= 0 && complete; i-- {
			next[i] = (next[i] + 1) % len(keys[i].labels)
			complete = next[i] == 0
		}
	}
	if !complete {
		return nil, 0, fmt.Errorf("no row has %s: every time needs a row for every point, with its coordinates printed alike, so add it or see whether the file is truncated",
			describe(func(i int) int { return next[i] }))
	}
	return rows, repeats, nil
}

// coefColumns reads the columns named coef_NAME. rows holds each trajectory's rows in turn.
func (t csvTable) coefColumns(rows []int, each int) (coefs []variable, err error) {
	for column, header := range t.Header {
		if !strings.HasPrefix(header, coefPrefix) {
			continue
		}
		v, err := t.byTrajectory(column, rows, each)
		if err != nil {
			return nil, err
		}
		coefs = append(coefs, v)
	}
	return coefs, nil
}

// byTrajectory reads a column that has one value for each trajectory.
func (t csvTable) byTrajectory(column int, rows []int, each int) (variable, error) {
	values, err := t.column(column)
	if err != nil {
		return variable{}, err
	}
	for i, row := range rows {
		if first := rows[i-i%each]; values[row] != values[first] {
			return variable{}, fmt.Errorf("%q differs between lines %d and %d: it needs one value for each trajectory", t.Header[column], t.Lines[first], t.Lines[row])
		}
	}
	return computed(t.Header[column], func(i int) float64 { return values[rows[i*each]] }, len(rows)/each), nil
}

// maskAndTaskColumns returns the columns that are named as masks, shaped like u, and as tasks. They may mean something
// else, so a fault in one is an error only when it is read.
func (t csvTable) maskAndTaskColumns(u variable, rows []int, each int) (found []variable) {
	for column, header := range t.Header {
		header = bareName(header)
		var v variable
		var err error
		switch {
		case namesMask(header):
			var values []float64
			values, err = t.flags(column)
			v = computed(header, func(offset int) float64 { return values[rows[offset]] }, u.shape...)
		case namesTask(header):
			v, err = t.byTrajectory(column, rows, each)
			v.name, v.shape = header, []int{len(rows) / each}
		default:
			continue
		}
		if err != nil {
			v.read = func(box) (_, _ []float64, _ error) { return nil, nil, unusable{err} }
		}
		found = append(found, v)
	}
	return found
}

// flags reads a column of numbers, in which true is 1 and false is 0.
func (t csvTable) flags(column int) (values []float64, err error) {
	values = make([]float64, len(t.Rows))
	for row, cells := range t.Rows {
		if strings.EqualFold(cells[column], "true") {
			values[row] = 1
		} else if !strings.EqualFold(cells[column], "false") {
			if values[row], err = t.number(row, column); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}
