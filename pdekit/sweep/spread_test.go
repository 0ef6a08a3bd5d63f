package sweep_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/internal/graphtest"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/surrogate"
	"github.com/pdekit/lab/pdekit/sweep"
)

func TestShardsCoverTheWorkOnceInAnyOrder(t *testing.T) {
	ctx, s := t.Context(), storeIn(t, t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		times, of := make([]int, rapid.IntRange(0, 30).Draw(t, "parts")), rapid.IntRange(1, 40).Draw(t, "shards")
		work := sweep.Work{
			Keys: make([]store.Key, len(times)),
			Done: func(part int) (bool, error) { return times[part] > 0, nil },
			Do: func(_ context.Context, parts []int) (sweep.Count, error) {
				for _, part := range parts {
					times[part]++
				}
				return sweep.Count{Trained: len(parts)}, nil
			},
		}
		shards := make([]sweep.Shard, of)
		for i := range shards {
			shards[i] = sweep.Shard{Index: i, Of: of}
		}
		left := len(times)
		for _, shard := range rapid.Permutation(shards).Draw(t, "order") {
			count, err := sweep.Spread(sweep.WithShard(ctx, must(sweep.ParseShard(shard.String()))), s, work)
			unfinished, _ := errors.AsType[sweep.Unfinished](err)
			if left -= count.Trained; unfinished.Missing != left || (err == nil) != (left == 0) || count.Trained > len(times)/of+1 {
				t.Fatalf("shard %s: got %+v, %v with %d left", shard, count, err, left)
			}
		}
		if slices.ContainsFunc(times, func(n int) bool { return n != 1 }) {
			t.Fatalf("the parts were done %v times", times)
		}
	})
}

// heard collects notes.
type heard struct{ strings.Builder }

func (*heard) Progress(progress.Report) {}
func (h *heard) Note(text string)       { h.WriteString(text) }

func TestAnotherMachinesRunsAreUsedOnlyByShards(t *testing.T) {
	here, there := graphtest.Backend(t), graphtest.Backend(t)
	there.Info.Name, there.Info.Instructions = "xla", "a GPU"
	s, theirs, ours := storeIn(t, t.TempDir()), seeds(t, there, tiny, 4), seeds(t, here, tiny, 4)
	if _, err := sweep.Train(sweep.WithShard(t.Context(), sweep.Shard{Index: 0, Of: 2}), s, theirs); !errors.As(err, new(sweep.Unfinished)) {
		t.Fatalf("got %v", err)
	}
	var notes heard
	ctx, merged := progress.With(t.Context(), &notes), slices.Concat(ours, ours[:1])
	count := must(sweep.Train(sweep.WithShard(ctx, sweep.Shard{Index: 1, Of: 2}), s, merged))
	var keys []store.Key
	for _, job := range merged {
		keys = append(keys, must(sweep.Load(s, job)).Key)
	}
	if want := []store.Key{theirs[0].Key, ours[1].Key, theirs[2].Key, ours[3].Key, theirs[0].Key}; !cmp.Equal(keys, want) || theirs[0].Key == ours[0].Key ||
		count != (sweep.Count{Trained: 2, Reused: 2, Updates: 20, Elsewhere: "xla on a GPU"}) || count.Plus(count).Plus(sweep.Count{}).Elsewhere != count.Elsewhere {
		t.Errorf("got %+v and the keys %v", count, keys)
	}
	if count := must(sweep.Train(ctx, s, ours)); count.Trained != 2 || !strings.Contains(notes.String(), "--shard 0/1") {
		t.Errorf("alone, this machine got %+v and the notes %q", count, &notes)
	}
}

func TestPortableKeysTellRunsApart(t *testing.T) {
	b := graphtest.Backend(t)
	seen := map[store.Key]bool{}
	for _, key := range fit.PortableKeys(slices.Concat(seeds(t, b, tiny, 2), seeds(t, b, surrogate.FNO{Width: 3, Modes: 3, Depth: 2}, 2), seeds(t, b, tiny, 3))) {
		seen[key] = true
	}
	if len(seen) != 5 {
		t.Errorf("five runs have %d keys", len(seen))
	}
}
