package datasets

import "slices"

// falls reports whether there are several values, each below the one before.
func falls(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !(values[i] < values[i-1]) {
			return false
		}
	}
	return len(values) > 1
}

// reverse turns every line round, in place.
func (l lines) reverse() {
	for block := range slices.Chunk(l.values, l.n*l.inner) {
		for i, j := 0, l.n-1; i < j; i, j = i+1, j-1 {
			first, last := block[i*l.inner:][:l.inner], block[j*l.inner:][:l.inner]
			for k := range first {
				first[k], last[k] = last[k], first[k]
			}
		}
	}
}

// inFile returns the file's number for entry i along a role, once that has been made to rise.
func (p *part) inFile(r role, i int) int {
	if p.reversed[r] {
		i = p.spans[r].count - 1 - i
	}
	return p.spans[r].at(i)
}
