package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/bench"
)

// LightGBM 4.7.0's held-out loss is from `peers.py boost --loss` with the same flags.
func TestBenchBoostMatchesLightGBMsLoss(t *testing.T) {
	got := resultOf[struct{ MS, Loss float64 }](t, "bench", "boost", "--seconds", "0.01", "--per-core", "--loss")
	if !(got.MS > 0 && math.Abs(got.Loss/0.59626-1) < 0.01) {
		t.Errorf("got %+v", got)
	}
}

// Two of the eight training rows are events, and too few to split. One of the two held-out rows is.
func TestBenchBoostReadsTheWildfireColumns(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "fires.csv"), "lon,lat,temperature_c,precipitation_mm,relative_humidity,wind_speed_ms,type_id\n"
	for id := range strings.FieldsSeq("3 2 4 1 5 1 1 5 1 1") {
		text += "1,2,3,4,5,6," + id + "\n"
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	got := resultOf[struct{ Loss float64 }](t, "bench", "boost", "--csv", path, "--seconds", "0.01", "--loss")
	if want := -math.Log(0.25*0.75) / 2; math.Abs(got.Loss-want) > 1e-9 {
		t.Errorf("got %g, want %g", got.Loss, want)
	}
}

func TestBenchTrainsEveryModel(t *testing.T) {
	for name := range bench.Models {
		if got := resultOf[struct{ MS float64 }](t, "bench", "train", "--model", name, "--width", "2", "--grid", "8", "--batch", "4", "--seconds", "0.001"); !(got.MS > 0) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
