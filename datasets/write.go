package datasets

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/table"
)

// Write saves trajectories or predictions, in the format that path ends in: as [WriteNPZ] does, or as a .csv file with
// a row for each value and the same names for its columns.
func Write(path string, t field.Trajectories) error {
	if err := CheckExtension(path); err != nil {
		return err
	}
	if isCSV(path) {
		return writeTrajectories(path, t, writeLongRows)
	}
	return WriteNPZ(path, t)
}

// WriteNPZ writes the float64 arrays u [trajectory, time, x] or [trajectory, time, x, y], its coordinates x, y and t,
// coef_NAME [trajectory] for each coefficient, any masks as obstacles [trajectory, x(, y)], and any tasks as
// task [trajectory]. The file appears whole or not at all, and [Open] reads it back.
func WriteNPZ(path string, t field.Trajectories) error {
	if isCSV(path) {
		return fmt.Errorf("cannot write %s, since this output is .npz: give a name that ends in that", path)
	}
	return writeTrajectories(path, t, func(w io.Writer, t field.Trajectories) error { return writeArrays(w, trajectoryArrays(t)) })
}

func writeTrajectories(path string, t field.Trajectories, write func(io.Writer, field.Trajectories) error) error {
	if err := t.Validate(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if t.Channels != 1 {
		return fmt.Errorf("cannot write %s: the data has %d channels, and only scalar fields are supported", path, t.Channels)
	}
	return writeWhole(path, func(w io.Writer) error { return write(w, t) })
}

// WriteTable saves a table of results, in the format that path ends in. The file appears whole or not at all.
//
// A .csv file is [table.Table.CSV]. A .npz file holds an array for each of [table.Table.Columns], of float64 or of text.
func WriteTable(path string, t table.Table) error {
	if err := CheckExtension(path); err != nil {
		return err
	}
	return writeWhole(path, func(w io.Writer) error {
		if !isCSV(path) {
			return writeArrays(w, tableArrays(t))
		}
		_, err := io.WriteString(w, t.CSV())
		return err
	})
}

func isCSV(path string) bool { return strings.EqualFold(filepath.Ext(path), ".csv") }

// CheckExtension returns an error unless path ends in .npz or .csv.
func CheckExtension(path string) error {
	if !isCSV(path) && !strings.EqualFold(filepath.Ext(path), ".npz") {
		return fmt.Errorf("cannot write %q: give a name that ends in .npz or .csv", path)
	}
	return nil
}

func writeWhole(path string, write func(io.Writer) error) (err error) {
	file, err := pendingFile(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	if err := write(file); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return file.CloseAtomicallyReplace()
}

// CheckWritable returns the error that [Write] would meet in creating path, and changes nothing. Call it before long work.
func CheckWritable(path string) error {
	file, err := pendingFile(path)
	if err != nil {
		return err
	}
	return file.Cleanup()
}

func pendingFile(path string) (*renameio.PendingFile, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it exists and is not a plain file, so choose another name", path)
	}
	folder := filepath.Dir(path)
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(folder), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write %s: %w; choose a folder that exists and that you may write to", path, cause.Err)
	}
	return file, err
}
