package datasets

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/pdekit/field"
)

const (
	// axesComment starts the zip comment in which WriteNPZ names u's axes. NumPy ignores it, and Open needs it
	// when lengths tie, as they do for 64 trajectories of 64 points.
	axesComment = "pdekit axes: "
	// coefPrefix starts the name of a vector that holds a coefficient's value for each trajectory.
	coefPrefix = "coef_"
)

// WriteNPZ writes the float64 arrays u [trajectory, time, x], x and t, and coef_NAME [trajectory] for each of t's
// coefficients. The file appears whole or not at all, and [Open] reads it back.
func WriteNPZ(path string, t field.Trajectories) (err error) {
	if err := t.Validate(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if t.Channels != 1 {
		return fmt.Errorf("cannot write %s: the data has %d channels, and only scalar fields are supported", path, t.Channels)
	}
	file, err := pendingFile(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	if err := writeArrays(zip.NewWriter(file), t); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return file.CloseAtomicallyReplace()
}

// CheckWritable returns the error that [WriteNPZ] would meet in creating path, and changes nothing. Call it before long work.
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

func writeArrays(archive *zip.Writer, t field.Trajectories) error {
	err := errors.Join(
		writeArray(archive, "u", axesComment+"trajectory,time,x", t.Values, t.Len(), len(t.Times), t.Grid.N),
		writeArray(archive, "x", "", t.Grid.X(), t.Grid.N),
		writeArray(archive, "t", "", t.Times, len(t.Times)),
	)
	for _, name := range slices.Sorted(maps.Keys(t.Coefs)) {
		err = errors.Join(err, writeArray(archive, coefPrefix+name, "", t.Coefs[name], t.Len()))
	}
	return errors.Join(err, archive.Close())
}

// writeArray stores an array uncompressed, as numpy.savez does. npyio takes three axes only as nested slices,
// which it walks by reflection, so the header is written here: version 1.0, padded to 128 bytes.
func writeArray(archive *zip.Writer, name, comment string, values []float64, shape ...int) error {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Comment: comment, Method: zip.Store})
	if err != nil {
		return err
	}
	var lengths string
	for _, n := range shape {
		lengths += fmt.Sprint(n, ",")
	}
	text := fmt.Sprintf("%-117s\n", "{'descr': '<f8', 'fortran_order': False, 'shape': ("+lengths+"), }")
	if _, err := entry.Write(append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(text)), 0}, text...)); err != nil {
		return err
	}
	for chunk := range slices.Chunk(values, 1<<13) {
		if err := binary.Write(entry, binary.LittleEndian, chunk); err != nil {
			return err
		}
	}
	return nil
}
