package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pdekit/lab/datasets"
)

func TestDataGet(t *testing.T) {
	const content = "a,b\n1,2\n"
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, known := map[string]string{"/good": content, "/changed": "a,b\n1,3\n", "/long": content + "3,4\n"}[r.URL.Path]
		if !known {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	published, folder := datasets.PublicFiles, t.TempDir()
	defer func() { datasets.PublicFiles = published }()
	datasets.PublicFiles = nil
	for _, name := range []string{"good", "changed", "long", "gone"} {
		datasets.PublicFiles = append(datasets.PublicFiles, datasets.Public{
			Name: name, File: "set/" + name + ".csv", URL: server.URL + "/" + name, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Bytes: int64(len(content)),
		})
	}
	t.Setenv("PDEKIT_DATA", folder)
	expect := func(args string, code int, says string, asks int64) {
		t.Helper()
		got := outcomeOf(t.Context(), strings.Fields(args)...)
		if asked := requests.Swap(0); got.code != code || !strings.Contains(got.stdout+got.stderr, says) || asked != asks {
			t.Errorf("%s: got %+v after %d requests; want exit %d and %q after %d", args, got, asked, code, says, asks)
		}
	}
	expect("data", 0, "has not been fetched", 0)
	expect("data get", exitUsage, "good, changed", 0)
	expect("data get good god", exitUsage, `no data set "god"`, 0)
	expect("data get changed", exitFailure, "does not have the SHA-256", 1)
	expect("data get long", exitFailure, "does not have the SHA-256", 1)
	expect("data get gone", exitFailure, "404", 1)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("failed downloads left %v", left)
	}
	expect("data get good --json", 0, `"downloaded": true`, 1)
	expect("data get GOOD.csv", 0, "already there", 0)
	path := filepath.Join(folder, "set", "good.csv")
	if got, err := os.ReadFile(path); string(got) != content || os.WriteFile(path, []byte("mine"), 0o666) != nil {
		t.Fatalf("the file holds %q, %v", got, err)
	}
	expect("data get good", exitFailure, "move it away", 0)
	if got, _ := os.ReadFile(path); string(got) != "mine" {
		t.Errorf("the user's own file now holds %q", got)
	}
}

func TestPinsMatchThePublicFiles(t *testing.T) {
	if os.Getenv("PDEKIT_DATA") == "" {
		t.Skip("set PDEKIT_DATA to a folder that holds wildfire/ and chebfun/")
	}
	for _, p := range datasets.PublicFiles {
		path, err := p.Find()
		if err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Size() != p.Bytes || filepath.Base(p.URL) != info.Name() {
			t.Errorf("%s is not %d bytes from %s: %v", path, p.Bytes, p.URL, err)
		}
	}
}
