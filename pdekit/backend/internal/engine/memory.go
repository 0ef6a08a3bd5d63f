//go:build goexperiment.simd

package engine

import "github.com/pdekit/lab/pdekit/backend/internal/kernel"

// pool holds free memory by size. The last freed is the first reused, since it is the likeliest to be in a cache.
type pool map[int][][]float32

func (p pool) get(size int) []float32 {
	free := p[size]
	if len(free) == 0 {
		return allocate(size)
	}
	p[size] = free[:len(free)-1]
	return free[len(free)-1]
}

func (p pool) put(data []float32) {
	size := len(data) - kernel.Slack
	p[size] = append(p[size], data)
}

// planMemory gives each intermediate array its memory, shared with arrays that are not needed at the same time.
func planMemory(steps []*step) {
	lastRead := map[*array]*step{}
	for _, s := range steps {
		for _, a := range s.reads {
			lastRead[a] = s
		}
	}
	free := pool{}
	claim := func(a *array, size int) {
		if !a.bound {
			a.data = free.get(size)
		}
	}
	release := func(s *step, a *array) {
		if lastRead[a] == s && !a.bound && !a.constant {
			delete(lastRead, a)
			free.put(a.data)
		}
	}
	for _, s := range steps {
		for _, a := range s.writes {
			if lastRead[a] == s {
				claim(a, min(a.size, chunk))
			} else {
				claim(a, a.size)
			}
		}
		for _, a := range s.reads {
			release(s, a)
		}
	}
}
