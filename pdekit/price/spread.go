package price

import (
	"context"
	"fmt"
	"slices"

	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/sweep"
)

// Spread makes every fit of some studies as one sweep, if the context is a shard's or Slurm's, and returns how many it
// made. The studies then find them in the store. [Study.Run] does this for one.
//
// What is shared out is the fold, since a fit depends on no other but those of its own fold.
func Spread(ctx context.Context, studies ...Study) (fitted int, err error) {
	return spread(ctx, false, studies)
}

// fold is one split of one study.
type fold struct {
	*runner
	split *split
}

// folds is the work of some studies. A part has the folds that hold out the same rows, which share fits.
type folds struct {
	runners    []*runner
	parts      [][]fold
	screenOnly bool
	// lacked has the fits that were missing when they were first looked for, and late the folds whose screen was.
	lacked map[store.Key]bool
	late   map[*split]bool
}

func spread(ctx context.Context, screenOnly bool, studies []Study) (fitted int, err error) {
	if !sweep.Spreads(ctx) || len(studies) == 0 {
		return 0, nil
	}
	f := folds{screenOnly: screenOnly, lacked: map[store.Key]bool{}, late: map[*split]bool{}}
	work := sweep.Work{Parts: "folds", Do: f.fit, Tally: f.tally}
	partOf := map[store.Key]int{}
	for _, s := range studies {
		r, err := s.start(ctx)
		if err != nil {
			return 0, err
		}
		f.runners = append(f.runners, r)
		for _, s := range r.splits() {
			i, ok := partOf[s.key]
			if !ok {
				i, partOf[s.key] = len(f.parts), len(f.parts)
				f.parts, work.Keys = append(f.parts, nil), append(work.Keys, store.Key{})
			}
			f.parts[i] = append(f.parts[i], fold{r, s})
			work.Keys[i] = f.name(fold{r, s}, work.Keys[i])
		}
	}
	work.Done = func(part int) (bool, error) { return f.done(ctx, part) }
	count, err := sweep.Spread(ctx, f.runners[0].store, work)
	return count.Trained, err
}

// beyondScreen says whether a fold needs more than the screen's two fits.
func (f *folds) beyondScreen(d fold) bool {
	return !f.screenOnly && slices.Contains(d.scored(), d.split)
}

// name adds a fold to the key of its part.
func (f *folds) name(d fold, part store.Key) store.Key {
	return store.KeyOf(fmt.Sprint("price fold ", f.beyondScreen(d), d.Arms, d.declared(), d.Auxiliary.Gate, d.Seed),
		part, d.key(d.job(screener, d.split)), d.keys.auxiliary, store.KeyOfValues(converted[float32](d.Clusters)))
}

func (f *folds) done(ctx context.Context, part int) (bool, error) {
	all := true
	for _, d := range f.parts[part] {
		first := d.screenArms()
		if f.beyondScreen(d) && d.screens() {
			first = append(first, screener)
		}
		done, err := f.has(d, first)
		if f.late[d.split] = f.late[d.split] || !done; done && f.beyondScreen(d) {
			if err = d.prepare(ctx, []*split{d.split}); err == nil {
				done, err = f.has(d, d.Arms)
			}
		}
		if err != nil {
			return false, err
		}
		all = all && done
	}
	return all, nil
}

// has says whether the store has some arms' fits. Those that could not be named at the first look count as lacking then.
func (f *folds) has(d fold, arms Arms) (bool, error) {
	all := true
	for _, a := range arms {
		key := d.key(d.job(a, d.split))
		found, err := d.store.Has(key)
		if err != nil {
			return false, err
		}
		if _, seen := f.lacked[key]; !seen {
			f.lacked[key] = !found || f.late[d.split]
		}
		all = all && found
	}
	return all, nil
}

func (f *folds) tally([]int) (count sweep.Count) {
	for _, lacked := range f.lacked {
		if lacked {
			count.Trained++
		}
	}
	return count
}

func (f *folds) fit(ctx context.Context, parts []int) (count sweep.Count, err error) {
	for _, r := range f.runners {
		var own, scored []*split
		for _, part := range parts {
			for _, d := range f.parts[part] {
				if d.runner != r {
					continue
				}
				if own = append(own, d.split); f.beyondScreen(d) {
					scored = append(scored, d.split)
				}
			}
		}
		clear(r.outcomes)
		r.count = sweep.Count{}
		if err := r.fitScreen(ctx, own); err != nil {
			return count, err
		}
		if err := r.fitArms(ctx, scored); err != nil {
			return count, err
		}
		count = count.Plus(r.count)
	}
	return count, nil
}
