package kernel

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Workspace says what Init did. Its files are named from its folder.
type Workspace struct {
	Dir     string   `json:"dir"`
	Source  string   `json:"source"`
	Created []string `json:"created"`
	Kept    []string `json:"kept"`
	// Linked says that its go.mod points at Source, as one that was there before may not.
	Linked bool `json:"linked"`
}

// Init fills dir with the notebooks, the manual that they cite, and a Go module that points at this
// source. It overwrites nothing.
func (c Checkout) Init(dir string) (Workspace, error) {
	w := Workspace{Dir: dir, Source: c.Root, Created: []string{}, Kept: []string{}}
	if err := c.fill(&w); err != nil {
		return Workspace{}, fmt.Errorf("cannot make a workspace in %s (%w): name a folder that you can write to", dir, err)
	}
	return w, nil
}

func (c Checkout) fill(w *Workspace) error {
	for _, part := range []struct{ pattern, into string }{{"notebooks/*.ipynb", ""}, {"docs/*.*", "docs"}} {
		paths, err := fs.Glob(os.DirFS(c.Root), part.pattern)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if err := w.copy(filepath.Join(part.into, filepath.Base(path)), filepath.Join(c.Root, path)); err != nil {
				return err
			}
		}
	}
	goMod, err := c.workspaceGoMod()
	if err != nil {
		return err
	}
	if err := w.create("go.mod", goMod); err != nil {
		return err
	}
	root, _ := pointedAt(w.Dir)
	if w.Linked = root == c.Root; !w.Linked {
		return nil
	}
	return w.copy("go.sum", filepath.Join(c.Root, "go.sum"))
}

// workspaceGoMod lists pdekit's requirements too, so that a program builds with no go mod tidy.
func (c Checkout) workspaceGoMod() ([]byte, error) {
	source, err := readGoMod(c.Root)
	if err != nil {
		return nil, err
	}
	var file modfile.File
	if err := errors.Join(file.AddModuleStmt("workspace"), file.AddGoStmt(source.Go.Version),
		file.AddReplace(modulePath, "", c.Root, ""), file.AddRequire(modulePath, "v0.0.0")); err != nil {
		return nil, err
	}
	for _, r := range source.Require {
		file.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
	}
	file.SortBlocks()
	return file.Format()
}

// pointedAt returns the folder from which the module in dir takes pdekit, if it names one.
func pointedAt(dir string) (string, bool) {
	file, err := readGoMod(dir)
	if err != nil {
		return "", false
	}
	for _, r := range file.Replace {
		if r.Old.Path == modulePath && r.New.Version == "" {
			if filepath.IsAbs(r.New.Path) {
				return filepath.Clean(r.New.Path), true
			}
			return filepath.Join(dir, r.New.Path), true
		}
	}
	return "", false
}

func (w *Workspace) copy(name, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return w.create(name, data)
}

// create writes a file unless its name is taken, and leaves no part of one that a later Init would keep.
func (w *Workspace) create(name string, data []byte) error {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		w.Kept = append(w.Kept, name)
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	w.Created = append(w.Created, name)
	return nil
}
