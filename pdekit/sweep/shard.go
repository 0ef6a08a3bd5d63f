package sweep

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Shard is one of several programs that divide a study between them and share a store. Index counts from 0.
type Shard struct {
	Index int `json:"shard"`
	Of    int `json:"shards"`
}

// ParseShard reads one such as "0/4".
func ParseShard(text string) (Shard, error) {
	index, of, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(strings.TrimSpace(index))
	n, errOf := strconv.Atoi(strings.TrimSpace(of))
	if errIndex != nil || errOf != nil {
		return Shard{}, fmt.Errorf("%q is not a shard: write I/N, as in 0/4", text)
	}
	return Shard{i, n}, Shard{i, n}.check()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

func (s Shard) check() error {
	if s.Index < 0 || s.Index >= s.Of {
		return fmt.Errorf("there is no shard %s: shards count from 0, so those of four are 0/4 to 3/4", s)
	}
	return nil
}

// sharding is a shard, and what it has done in all its sweeps so far.
type sharding struct {
	Shard
	mu    sync.Mutex
	count Count
}

type shardKey struct{}

// WithShard returns a context whose studies train only the shard's share. One that then lacks the others' returns [Unfinished].
func WithShard(ctx context.Context, shard Shard) context.Context {
	return context.WithValue(ctx, shardKey{}, &sharding{Shard: shard})
}

// Unfinished is the error of a shard that has done its share of a sweep, and cannot go on without the others'.
type Unfinished struct {
	Shard
	// Count is of the shard's own share, in this sweep and those before it.
	Count
	// Missing is the number of the sweep's Parts that the store still lacks.
	Missing int    `json:"missing"`
	Parts   string `json:"parts"`
}

func (u Unfinished) String() string { return u.Error() }

func (u Unfinished) Error() string {
	return fmt.Sprintf("Shard %s has done its share. %s\nLeft for the other shards: %[4]d of the %[3]s. Once all have run, run this again: it gives the study's result, or does its share of the next stage.",
		u.Shard, u.Count, u.Parts, u.Missing)
}

// do does the shard's share. That depends on nothing in the store, so shards neither overlap nor leave gaps, whenever they run.
func (s *sharding) do(ctx context.Context, w Work) (Count, error) {
	if err := s.check(); err != nil {
		return Count{}, err
	}
	var own []int
	for i := range w.Keys {
		if i%s.Of == s.Index {
			own = append(own, i)
		}
	}
	count, err := w.Do(ctx, own)
	if err != nil {
		return count, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count = s.count.Plus(count)
	missing, err := w.missing(w.all())
	if err == nil && len(missing) > 0 {
		err = Unfinished{s.Shard, s.count, len(missing), w.Parts}
	}
	return count, err
}
