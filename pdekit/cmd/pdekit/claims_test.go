package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type listedClaims struct {
	Claims []struct {
		ID, Paper, Status, Cut string
		Ours                   *string
	}
}

func TestClaimsListsEachWithThePapersFigureAndAStatus(t *testing.T) {
	claims := resultOf[listedClaims](t, "claims").Claims
	if len(claims) < 30 {
		t.Errorf("there are %d claims", len(claims))
	}
	text := outcomeOf(t.Context(), "claims").stdout
	for _, c := range claims {
		if c.Paper == "" || c.Ours == nil && c.Status != "not-run" || !strings.Contains(text, c.ID+": "+c.Status) {
			t.Errorf("got %+v", c)
		}
	}
}

func TestClaimsJudgesYourOwnRecord(t *testing.T) {
	t.Setenv("PDEKIT_STORE", t.TempDir())
	dir := t.TempDir()
	mine, unrelated, other := filepath.Join(dir, "mine.json"), filepath.Join(dir, "solvers.json"), filepath.Join(dir, "other.json")
	resultOf[struct{}](t, "run", "closure", "--scale", "smoke", "--set", "family=burgers", "--record", mine)
	claims := resultOf[listedClaims](t, "claims", mine).Claims
	for _, c := range claims {
		if !strings.HasPrefix(c.ID, "closure-") || c.Ours == nil || c.Status != "not-run" || !strings.Contains(c.Cut, "Scale smoke") {
			t.Errorf("got %+v", c)
		}
	}
	if len(claims) != 4 {
		t.Errorf("Burgers bears on 4 claims, not %d", len(claims))
	}

	resultOf[struct{}](t, "run", "solvers", "--scale", "smoke", "--set", "family=heat", "--record", unrelated)
	if err := os.WriteFile(other, []byte(`{"rows": []}`), 0o644); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		unrelated: "no claim is about", other: "not a record", filepath.Join(dir, "absent"): "--record", "../../paper/testdata/record-1.json": "format 1",
	} {
		if got := outcomeOf(t.Context(), "claims", path); got.code != exitFailure || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", path, got, want)
		}
	}
}
