package provenance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/pdekit/table"
)

// Table has a row for each step, with the first 16 digits of its hash.
func (l Log) Table() table.Table {
	t := table.Table{Header: []string{"step", "data", "scale", "seeds", "SHA-256"}}
	for _, s := range l {
		t.Rows = append(t.Rows, []string{s.What, s.Data, s.Scale, spans(s.Seeds), fmt.Sprintf("%.16s", s.Hash)})
	}
	return t
}

// Scales returns those that the steps name, each once.
func (l Log) Scales() []string { return l.distinct(func(s Step) string { return s.Scale }) }

// Backends returns those that the steps name, each once.
func (l Log) Backends() []string { return l.distinct(func(s Step) string { return s.Backend }) }

func (l Log) distinct(of func(Step) string) (values []string) {
	for _, s := range l {
		if v := of(s); v != "" && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// spans lists seeds, with three or more in a row as "0 to 4".
func spans(seeds []uint64) string {
	var parts []string
	for len(seeds) > 0 {
		n := 1
		for n < len(seeds) && seeds[n] == seeds[n-1]+1 {
			n++
		}
		if n >= 3 {
			parts, seeds = append(parts, fmt.Sprint(seeds[0], " to ", seeds[n-1])), seeds[n:]
		} else {
			parts, seeds = append(parts, fmt.Sprint(seeds[0])), seeds[1:]
		}
	}
	return strings.Join(parts, ", ")
}
