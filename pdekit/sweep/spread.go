package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pdekit/lab/pdekit/slurm"
	"github.com/pdekit/lab/pdekit/store"
)

// Work is a sweep in parts that do not depend on each other, so that several machines can share it.
type Work struct {
	// Parts says what they are, in the plural.
	Parts string
	// Keys identifies each part. They are distinct, and the same on every machine, as is their order.
	Keys []store.Key
	// Done says whether a part is in the store.
	Done func(part int) (bool, error)
	// Do computes here whatever the store lacks of some parts.
	Do func(ctx context.Context, parts []int) (Count, error)
	// Announce, if it is not nil, tells the user what some parts will take, before they are submitted.
	Announce func(ctx context.Context, parts []int) error
	// Tally counts some parts that were missing and that other machines have now done.
	Tally func(parts []int) Count
}

// Spreads says whether the context is that of [WithShard] or [slurm.With].
func Spreads(ctx context.Context) bool {
	_, onSlurm := slurm.From(ctx)
	return onSlurm || ctx.Value(shardKey{}) != nil
}

// Spread has the work done as a context that [Spreads] says. With no error, all of it is in the store, and the count
// has what was trained for this call. In the Slurm task that this work was submitted to, it ends the process.
func Spread(ctx context.Context, s store.Store, w Work) (Count, error) {
	options, onSlurm := slurm.From(ctx)
	shard, sharded := ctx.Value(shardKey{}).(*sharding)
	switch {
	case onSlurm && sharded:
		return Count{}, errors.New("an array's tasks are shards already: ask for Slurm or for a shard, not both")
	case sharded:
		return shard.do(ctx, w)
	case onSlurm && slurm.InTask():
		w.serve(ctx)
		return Count{}, nil
	case onSlurm:
		return w.submit(ctx, s, options)
	}
	return w.Do(ctx, w.all())
}

func (w Work) all() []int {
	parts := make([]int, len(w.Keys))
	for i := range parts {
		parts[i] = i
	}
	return parts
}

func (w Work) missing(among []int) (missing []int, err error) {
	for _, part := range among {
		done, err := w.Done(part)
		if err != nil {
			return nil, err
		}
		if !done {
			missing = append(missing, part)
		}
	}
	return missing, nil
}

func (w Work) submit(ctx context.Context, s store.Store, options slurm.Options) (Count, error) {
	wanted, err := w.missing(w.all())
	if err != nil || len(wanted) == 0 {
		return Count{}, err
	}
	if err := s.Writable(); err != nil {
		return Count{}, err
	}
	if w.Announce != nil {
		if err := w.Announce(ctx, wanted); err != nil {
			return Count{}, err
		}
	}
	left := wanted
	err = options.Run(ctx, slurm.Work{Store: s.Dir(), Parts: w.Parts, Missing: func() (names []string, err error) {
		left, err = w.missing(left)
		for _, part := range left {
			names = append(names, w.Keys[part].String())
		}
		return names, err
	}})
	return w.Tally(wanted), err
}

// serve returns only if the sweep is one that came before the task's own. Nothing after that one may run here:
// the rest of the program, which writes the user's files, belongs to the process that submitted it.
func (w Work) serve(ctx context.Context) {
	earlier, err := w.doShare(ctx)
	switch {
	case errors.Is(err, context.Canceled):
		_, _ = fmt.Fprintln(os.Stderr, "Interrupted.")
		os.Exit(1)
	case err != nil:
		_, _ = fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	case !earlier:
		os.Exit(0)
	}
}

func (w Work) doShare(ctx context.Context) (earlier bool, err error) {
	share, err := slurm.OwnShare()
	if err != nil {
		return false, err
	}
	slices.Sort(share.Work)
	own := slices.DeleteFunc(w.all(), func(part int) bool {
		_, found := slices.BinarySearch(share.Work, w.Keys[part].String())
		return !found
	})
	if len(own) == len(share.Work) {
		count, err := w.Do(ctx, own)
		if err == nil {
			_, _ = fmt.Fprintln(os.Stderr, count)
		}
		return false, err
	}
	missing, err := w.missing(w.all())
	if err == nil && len(missing) > 0 {
		err = errors.New("this is not the study that was submitted. A data file has changed since, or the program depends on the clock, on unseeded " +
			"random numbers or on the machine. Fix that, or make the data once and read it from a file")
	}
	return true, err
}
