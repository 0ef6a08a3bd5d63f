package paper_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/study"
)

// realWildfire returns the study at paper scale, with an empty store.
func realWildfire(t *testing.T) paper.Wildfire {
	t.Helper()
	if _, err := datasets.Wildfire.Find(); err != nil || os.Getenv("PDEKIT_DATA") == "" {
		t.Skip("set PDEKIT_DATA to a folder that holds wildfire/FiresRu.csv")
	}
	t.Setenv("PDEKIT_STORE", t.TempDir())
	return paper.WildfireAt(study.Paper)
}

func TestWildfireLedgerIsThePapers(t *testing.T) {
	var got []string
	for _, n := range paper.WildfireArms.Nestings() {
		got = append(got, fmt.Sprintf("%s:%s<%s", n.Relation(), n.Inner.Name, n.Outer.Name))
	}
	want := strings.Fields(`R1:GEO_ONLY<MONO_naive R1:GEO_ONLY<MONO_sc R1:GEO_ONLY<MIB R1:GEO_ONLY<MIB_fp R1:GEO_ONLY<MIB_fm
		R2:MAJORITY<PHYS R2:MAJORITY<PHYS_sc R3:MONO_sc<MIB R3:MONO_sc<MIB_fp R3:MONO_sc<MIB_fm R4:MIB_fp<MIB R4:MIB_fm<MIB
		R5:MONO_naive<MC R5:MONO_sc<MC R5:PHYS<WX_ONLY R5:PHYS_sc<WX_ONLY`)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Error(diff)
	}
}

// The numbers are those of the author's code.
func TestWildfireTableIsThePapers(t *testing.T) {
	w := realWildfire(t)
	table, err := w.Table()
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"ctx": "26681 429", "b1": "26681 1080", "b5": "26681 115", "b10": "26681 40", "k5": "26654 429"}
	for _, c := range w.Configs {
		s, err := w.Study(table, c)
		if got := fmt.Sprint(len(s.Target.Values), s.Clusters.Count()); err != nil || want[c.Tag] != "" && got != want[c.Tag] {
			t.Errorf("%s: got the rows and blocks %s, %v; want %s", c.Tag, got, err, want[c.Tag])
		}
	}
	w.Configs, _ = paper.WildfireConfigsNamed("glob")
	w.Trees, w.Foldings, w.Protocols, w.Arms = 1, 1, []string{"point"}, []string{"MIB"}
	result, err := w.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, gate := result.Headline().Study, result.Headline().Cells[0].Openings[0]
	if got := fmt.Sprintf("%d %.4f %.4f", s.Protocols[0].Groups.Count(), gate.Explained, gate.Remainder); got != "26680 0.2646 0.8576" {
		t.Errorf("the points, R² and remainder are %s", got)
	}
	for j, want := range []float64{.2845, .749, .0275, .015} {
		if got := s.Drivers[j].Step(); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s moves by %g, want %g", s.Drivers[j].Name, got, want)
		}
	}
}

func TestWildfireWithoutItsFile(t *testing.T) {
	t.Setenv("PDEKIT_DATA", t.TempDir())
	t.Setenv("PDEKIT_STORE", t.TempDir())
	w := paper.WildfireAt(study.Smoke)
	if _, err := w.Run(t.Context()); !strings.Contains(fmt.Sprint(err), "pdekit data get wildfire") {
		t.Errorf("got %v, want the command that fetches the table", err)
	}
	w = w.OrSynthetic()
	w.Protocols = []string{"spatial"}
	result, err := w.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if text := result.String(); !strings.Contains(text, "SYNTHETIC") || strings.Count(text, "? yes.") != 4 || strings.Contains(text, "beside the paper's") {
		t.Errorf("want a label, four identities and no comparison with the paper:\n%s", text)
	}
	if b2 := result.Runs[2]; b2.Reused > 0 || len(result.Ledger()) != 5*16+2*8 {
		t.Errorf("%s reused %d fits, and the ledger has %d entries", b2.Config.Tag, b2.Reused, len(result.Ledger()))
	}
	steps, err := w.Corrections(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range steps {
		c := step.Headline().Cells[0]
		if hidden, unstratified := c.Score("MIB").Own().Total().Wrong == 0, !slices.Equal(c.Folds, result.Headline().Cells[0].Folds); hidden != (i == 0) || unstratified != (i < 2) {
			t.Errorf("step %d: violations hidden %t, folds unstratified %t", i, hidden, unstratified)
		}
	}
}

func TestCorrectionsSayWhenThePapersFoldsAreNotKnown(t *testing.T) {
	realWildfire(t)
	w := paper.WildfireAt(study.Smoke)
	w.Configs = []paper.WildfireConfig{{Tag: "half", Block: 0.5}}
	if caption := must(w.Corrections(t.Context())).Table().Caption; !strings.Contains(caption, "folds for half under spatial are not known") {
		t.Error(caption)
	}
}
