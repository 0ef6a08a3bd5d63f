package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/pdekit/lab/pdekit/field"
)

// Options supplies what a file leaves out. Each field is the command-line flag of the same name.
type Options struct {
	// Var names the variable that holds u, when more than one could.
	Var string
	// Axes names that variable's axes in order, such as "x,time" or "trajectory,time,x", when their lengths do not tell.
	Axes string
	// Period and Dt stand in for missing x and t coordinates. If the file has those, they must agree with it.
	Period, Dt float64
}

// File is the trajectories that a file holds.
type File struct {
	field.Trajectories
	// Notes are what the user should know about how the file was read.
	Notes []string
}

// String describes the data in a line, with a further line for each note.
func (f File) String() string {
	line := fmt.Sprintf("%d × %d snapshots (trajectories × times) of %s", f.Len(), len(f.Times), describeGrid(f.Grid))
	return strings.Join(append([]string{line}, f.Notes...), "\n")
}

// Open reads a scalar field on a periodic line from a MAT v5, .npz or .npy file, whatever its name.
//
// The field is an array over time, x and perhaps trajectories, in any order. The lengths of the coordinates x and t
// tell the axes apart. Where they do not, the error names the option that will. A last point that repeats the first
// is dropped, with a note.
func Open(path string, opts Options) (File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return File{}, fmt.Errorf("%s is not a plain file: name a .mat, .npz or .npy file", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	file, err := read(io.NewSectionReader(source, 0, info.Size()), opts)
	if err = errors.Join(err, source.Close()); err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func read(source *io.SectionReader, opts Options) (File, error) {
	if opts.Period != 0 && !positive(opts.Period) {
		return File{}, fmt.Errorf("--period is %g: it must be positive", opts.Period)
	}
	if opts.Dt != 0 && !positive(opts.Dt) {
		return File{}, fmt.Errorf("--dt is %g: it must be positive", opts.Dt)
	}
	variables, err := listVariables(source)
	if err != nil {
		return File{}, err
	}
	found, err := identify(variables, opts)
	if err != nil {
		return File{}, err
	}
	return found.load(opts)
}

// listVariables tells the format by the file's first bytes.
func listVariables(source *io.SectionReader) (variables []variable, err error) {
	start, err := io.ReadAll(io.NewSectionReader(source, 0, matHeaderSize))
	if err != nil {
		return nil, err
	}
	switch order := matByteOrder(start); {
	case order != nil:
		variables, err = matVariables(source, order)
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("PK\x05\x06")):
		variables, err = npzVariables(source)
	case bytes.HasPrefix(start, []byte("\x93NUMPY")):
		var v variable
		var numeric bool
		open := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(source, 0, source.Size())), nil }
		if v, numeric, err = npyVariable("u", open); numeric {
			variables = []variable{v}
		}
	default:
		return nil, unsupported(string(start))
	}
	if err != nil {
		return nil, damaged(err)
	}
	return variables, nil
}

// unsupported names the format of a file that starts this way, and the way to one that can be read.
func unsupported(start string) error {
	const convert = "which is not supported: save u, x and t with numpy.savez, or with MATLAB's or Octave's save -v7"
	switch {
	case start == "":
		return errors.New("the file is empty: copy or save it again")
	case strings.HasPrefix(start, "MATLAB 7.3"):
		return errors.New("this is a MAT v7.3 (HDF5) file, " + convert)
	case strings.HasPrefix(start, "MATLAB 5") && len(start) < matHeaderSize:
		return damaged(io.ErrUnexpectedEOF)
	case strings.HasPrefix(start, "\x89HDF"):
		return errors.New("this is an HDF5 file, " + convert)
	case strings.HasPrefix(start, "CDF\x01"), strings.HasPrefix(start, "CDF\x02"):
		return errors.New("this is a netCDF-3 file, " + convert)
	case utf8.ValidString(start) && !strings.Contains(start, "\x00"):
		return errors.New("this is a text file such as CSV, " + convert)
	}
	return errors.New("this is not a MAT v5, .npz or .npy file but some other format, " + convert)
}
