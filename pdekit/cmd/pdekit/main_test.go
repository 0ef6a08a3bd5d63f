package main

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

// outcome is what a shell sees of one command line.
type outcome struct {
	code           int
	stdout, stderr string
}

func outcomeOf(ctx context.Context, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := execute(ctx, args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func TestExitCodes(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"docter"}, exitUsage, "doctor"},
		{[]string{"doctor", "--nope"}, exitUsage, "pdekit doctor --help"},
		{[]string{"report"}, exitUsage, "pdekit report --help"},
		{[]string{"lab", "a", "b"}, exitUsage, "after --"},
		{[]string{"lab", absent}, exitFailure, "not a folder"},
		{[]string{"report", absent}, exitFailure, absent},
		{[]string{"report", "main.go"}, exitFailure, "not a notebook"},
	} {
		got := outcomeOf(t.Context(), c.args...)
		if got.code != c.code || got.stdout != "" || !strings.HasPrefix(got.stderr, "pdekit: ") || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%q: got %+v, want exit %d and a message with %q", c.args, got, c.code, c.says)
		}
	}
}

func TestDoctorOnBareMachine(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	got := outcomeOf(t.Context(), "doctor", "--json")
	var result struct {
		Backend  string
		SIMD     *bool
		Findings []finding
	}
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || got.code != 0 || result.Backend == "" || result.SIMD == nil {
		t.Fatalf("got %+v, %v; want JSON with backend and simd", got, err)
	}
	remedies := map[string]string{}
	for _, f := range result.Findings {
		if !f.Found {
			remedies[f.Name] = f.Detail
		}
	}
	for name, want := range map[string]string{"Go": "install Go", "source": "change to the checkout", "Jupyter": "micromamba", "kernel": "pdekit lab", "MathJax": "pdekit report"} {
		if !strings.Contains(remedies[name], want) {
			t.Errorf("%s: got the remedy %q, want one with %q", name, remedies[name], want)
		}
	}
}
