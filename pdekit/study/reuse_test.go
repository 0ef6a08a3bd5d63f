package study_test

import (
	"os"
	"slices"
	"testing"

	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/store"
	"github.com/pdekit/lab/pdekit/study"
)

func entriesByKind(t *testing.T) map[store.Kind]store.Entries {
	return must(must(store.Default()).List(t.Context())).ByKind()
}

func TestEveryKindOfEntryIsMadeAgainIfCutShort(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	data := splits()
	train := func() study.Model {
		return must(study.Train(t.Context(), data, tiny, objective.SolverConsistent(burgers), fit.Settings{Weight: 1, Updates: 5, Batch: 4}))
	}
	want := train()
	for kind, retrained := range map[store.Kind]int{store.Run: 1, store.Score: 0, store.Solved: 0} {
		entry := entriesByKind(t)[kind][0]
		for _, length := range []int64{0, 20, entry.Bytes - 1} {
			if err := os.Truncate(entry.Path, length); err != nil {
				t.Fatal(err)
			}
			got := train()
			damaged := must(must(store.Default()).Prune(t.Context(), store.Pruning{DryRun: true}))
			if got.Count.Trained != retrained || !slices.Equal(got.Weights, want.Weights) || got.Validation.Rollout != want.Validation.Rollout || len(damaged) > 0 {
				t.Errorf("a %s of %d bytes gave %v\nand left %d entries damaged", kind, length, got, len(damaged))
			}
		}
	}
}

func TestTheSolversStepsAreKeptForEachEquationAndDataSet(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	data, fewer := splits(), splits()
	fewer.Train = fewer.Train.Select(0, 4)
	settings, penalty := fit.Settings{Weight: 1, Updates: 5, Batch: 4}, objective.SolverConsistent(burgers)
	must(study.Train(t.Context(), data, tiny, penalty, settings))
	path := entriesByKind(t)[store.Solved][0].Path
	first := must(os.Stat(path))
	if again := must(study.Train(t.Context(), data, tiny, penalty, settings)); again.Reused != 1 || !os.SameFile(first, must(os.Stat(path))) {
		t.Errorf("the steps were written again, or gave another run: %v", again)
	}
	must(study.Train(t.Context(), fewer, tiny, penalty, settings))
	must(study.Train(t.Context(), data, tiny, objective.SolverConsistent(equation.MustParse("u_t = -u*u_x + 0.1000001*u_xx")), settings))
	if kept := len(entriesByKind(t)[store.Solved]); kept != 3 {
		t.Errorf("the store has %d sets of steps, want 3", kept)
	}
}
