package sweep

import (
	"strings"
	"testing"
	"time"
)

func TestAForecastInWords(t *testing.T) {
	for d, want := range map[time.Duration]string{
		34 * time.Second: "30 seconds", 130 * time.Second: "2 minutes", 150 * time.Minute: "2.5 hours", 72 * time.Hour: "3.0 days",
	} {
		if got := (forecast{Runs: 12, Begun: 2, Time: d}).String(); !strings.HasPrefix(got, "Runs to train: 12 (2 from a checkpoint), in about "+want+" ") {
			t.Errorf("%v: got %s", d, got)
		}
	}
}
