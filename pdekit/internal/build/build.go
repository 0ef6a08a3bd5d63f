// Package build says which pdekit is running.
package build

import (
	"runtime/debug"
	"strings"
)

// Version is the release that this source is, or leads to. The Makefile names the archive by it.
const Version = "0.1.0-dev"

const edited = "-dirty"

// stamp is the commit as git describes it. The Makefile gives it to the linker, and writes it into
// each copy of the source that it installs, since a copy has no history.
var stamp string

// Commit returns the commit that the program was built from, followed by " with edits" if the
// source differed from it, or else "unknown".
func Commit() string {
	info, _ := debug.ReadBuildInfo()
	return commit(stamp, info)
}

func commit(stamp string, info *debug.BuildInfo) string {
	if stamp == "" {
		stamp = stampOf(info)
	}
	return strings.Replace(stamp, edited, " with edits", 1)
}

// stampOf returns what a plain go build has recorded. In another module's program that is the
// other module's commit, so pdekit's version as a dependency takes its place.
func stampOf(info *debug.BuildInfo) string {
	const module, unknown = "github.com/pdekit/lab", "unknown"
	if info == nil {
		return unknown
	}
	for _, dependency := range info.Deps {
		if dependency.Path == module && dependency.Replace == nil && dependency.Sum != "" {
			return dependency.Version
		}
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	revision := settings["vcs.revision"]
	if info.Main.Path != module || revision == "" {
		return unknown
	}
	revision = revision[:min(12, len(revision))]
	if settings["vcs.modified"] == "true" {
		revision += edited
	}
	return revision
}
