package build

import (
	"fmt"
	"runtime/debug"
	"testing"
)

func ExampleCommit() {
	defer func(was string) { stamp = was }(stamp)
	stamp = "0123456789ab-dirty"
	fmt.Println(Commit())
	// Output: 0123456789ab with edits
}

func TestCommitOfPlainGoBuild(t *testing.T) {
	const (
		ours     = "mod\tgithub.com/pdekit/lab\t(devel)\t\n"
		theirs   = "mod\texample.com/study\t(devel)\t\n"
		revision = "build\tvcs.revision=0123456789abcdef\n"
	)
	for text, want := range map[string]string{
		ours:            "unknown",
		ours + revision: "0123456789ab",
		ours + revision + "build\tvcs.modified=true\n":                     "0123456789ab with edits",
		theirs + "dep\tgithub.com/pdekit/lab\t(devel)\t\n" + revision:      "unknown",
		theirs + "dep\tgithub.com/pdekit/lab\tv0.3.0\th1:abc\n" + revision: "v0.3.0",
	} {
		info, err := debug.ParseBuildInfo(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := commit("", info); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
