package jupyter

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAReportIsKnownHoweverItsMarkWasWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	for page, ours := range map[string]bool{
		`<meta name="generator" content="pdekit report">`:  true,
		`<meta content="pdekit report" name="generator"/>`: true,
		`<p>My notes on pdekit report</p>`:                 false,
	} {
		if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckPage(path); (err == nil) != ours {
			t.Errorf("%s: got %v", page, err)
		}
	}
}
