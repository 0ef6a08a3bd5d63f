package jupyter

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func ExampleOpenNotebook() {
	_, err := OpenNotebook("absent.ipynb")
	fmt.Println(err)
	// Output: open absent.ipynb: no such file or directory
}

// machineWith gives the test an empty cache, and a PATH that holds only the given shell scripts
// and what they need. It returns the folder of the scripts.
func machineWith(t *testing.T, scripts map[string]string) string {
	bin := t.TempDir()
	for _, tool := range []string{"mkdir", "ln"} {
		path, err := exec.LookPath(tool)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(path, filepath.Join(bin, tool)); err != nil {
			t.Fatal(err)
		}
	}
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv("HOME", filepath.Join(t.TempDir(), "a home"))
	for _, variable := range []string{"XDG_CACHE_HOME", "MAMBA_EXE", "CONDA_EXE"} {
		t.Setenv(variable, "")
	}
	return bin
}

func TestWhichJupyterIsUsed(t *testing.T) {
	const (
		conda  = `[ "$6 $7 $8" = "--override-channels --channel conda-forge" ] && mkdir -p "$5/bin" && ln -s "$PATH/by-conda" "$5/bin/jupyter"`
		python = `mkdir -p "$3/bin" && ln -s "$PATH/pip" "$3/bin/python"`
		pip    = `[ "$2 $3" = "pip install" ] && ln -s "$PATH/by-pip" "${0%/python}/jupyter"`
	)
	for name, c := range map[string]struct {
		scripts map[string]string
		want    string
	}{
		"the user's":                {map[string]string{"jupyter": "", "conda": conda, "by-conda": ""}, "jupyter"},
		"the user's lacks a part":   {map[string]string{"jupyter": `[ "$1" = lab ]`, "conda": conda, "by-conda": ""}, "by-conda"},
		"only Python":               {map[string]string{"python3": python, "pip": pip, "by-pip": ""}, "by-pip"},
		"conda leaves a broken one": {map[string]string{"mamba": conda, "by-conda": "exit 1", "python3": python, "pip": pip, "by-pip": ""}, "by-pip"},
	} {
		t.Run(name, func(t *testing.T) {
			machineWith(t, c.scripts)
			program, err := findOrInstall(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if target, err := filepath.EvalSymlinks(program); err != nil || filepath.Base(target) != c.want {
				t.Errorf("got %s, %v; want %s", target, err, c.want)
			}
			if found := Find(t.Context()); found != program {
				t.Errorf("afterwards Find gives %q, want %q", found, program)
			}
		})
	}
}

func TestNoWayToGetJupyterNamesCauseAndRemedy(t *testing.T) {
	machineWith(t, map[string]string{"python3": "echo No module named venv >&2; exit 1"})
	_, err := findOrInstall(t.Context())
	if err == nil || !strings.Contains(err.Error(), Remedy) || !strings.Contains(err.Error(), "No module named venv") {
		t.Errorf("got %v", err)
	}
}

func TestDownloadIsKeptOnlyWithRightHash(t *testing.T) {
	machineWith(t, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone" {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprint(w, r.URL.Path[1:])
	}))
	defer server.Close()
	const hashOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // FIPS 180-2, B.1
	check := func(dir string) error { return checkHash(filepath.Join(dir, "script"), hashOfABC) }
	for _, c := range []struct{ path, wantErr string }{{"/gone", "404"}, {"/abd", "SHA-256"}, {"/abc", ""}} {
		dir, err := install(t.Context(), "script", "try later", check, fromWeb(server.URL+c.path, "script"))
		_, missing := os.Stat(filepath.Join(dir, "script"))
		if ok := c.wantErr == ""; ok != (err == nil) || ok != (missing == nil) || !strings.Contains(fmt.Sprint(err), c.wantErr) {
			t.Errorf("%s: got %v, and of the file: %v", c.path, err, missing)
		}
	}
}

func TestFirstPage(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ add, want string }{
		{".hidden.ipynb", "/lab"},
		{"02.ipynb", "/lab/tree/02.ipynb"},
		{"01 #1.ipynb", "/lab/tree/01%20%231.ipynb"},
	} {
		if err := os.WriteFile(filepath.Join(dir, c.add), nil, 0o644); err != nil {
			t.Fatal(err)
		}
		if got, err := firstPage(dir); err != nil || got != c.want {
			t.Errorf("with %s: got %q, %v; want %q", c.add, got, err, c.want)
		}
	}
}

func TestOpenNotebook(t *testing.T) {
	path := filepath.Join(t.TempDir(), "study.ipynb")
	for text, want := range map[string]string{
		`{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["%%\n", "n"]}, {"cell_type": "markdown", "source": "a"},
			{"cell_type": "code", "source": [" \n"]}, {"cell_type": "code", "source": []}]}`: "1 of 4 cells to run, titled study",
		`{"nbformat": 4, "cells": [{"cell_type": "code", "source": "# no"}, {"cell_type": "markdown", "source": ["# Why? \n", "a"]},
			{"cell_type": "markdown", "source": "## Next"}]}`: "titled Why?,",
		`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`: "is a python notebook",
		`{"nbformat": 3}`:      "format 4",
		`{"nbformat": 4, "cel`: "not a notebook",
	} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		notebook, err := OpenNotebook(path)
		if got := fmt.Sprintf("%d of %d cells to run, titled %s, %v", notebook.codeCells, notebook.cells, notebook.Title, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
