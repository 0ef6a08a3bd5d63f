package datasets

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pdekit/lab/datasets/internal/hdf5"
	"github.com/pdekit/lab/pdekit/field"
)

// Options supplies what a file leaves out, and chooses a part of it. Each field is the command-line flag of the same name.
type Options struct {
	// Var names the variable that holds u, when more than one could.
	Var string
	// Axes names that variable's axes in order, such as "x,time" or "trajectory,time,x,y", when the file does not tell.
	Axes string
	// Period, PeriodY and Dt stand in for missing x, y and t coordinates. If the file has those, they must agree with it.
	Period, PeriodY, Dt float64
	// Periodic accepts a field that does not look periodic, such as one whose shock stays on the boundary.
	Periodic bool
	// Trajectories and Snapshots choose what is read, and nothing else takes memory. With no choice of trajectories,
	// a field of up to 2²⁵ values is read whole, and a larger one gives its first 64, with a note.
	Trajectories, Snapshots Slice
}

// File is the trajectories that a file holds.
type File struct {
	field.Trajectories
	// Parameters are the file's other numbers that could be coefficients, such as PDEBench's attributes, with a value
	// for each trajectory. [File.For] uses those that an equation asks for.
	Parameters map[string][]float64
	// Notes are what the user should know about how the file was read.
	Notes []string
}

// String describes the data in a line, with a further line for each note.
func (f File) String() string {
	line := fmt.Sprintf("%d × %d snapshots (trajectories × times) of %s", f.Len(), len(f.Times), describeGrid(f.Grid))
	return strings.Join(append([]string{line}, f.Notes...), "\n")
}

// Open reads a periodic scalar field in one or two dimensions from a .npy, .npz, MAT, HDF5, netCDF-4 or CSV file,
// whatever its name. It knows the layouts of PDEBench, The Well, APEBench, xarray and the original FNO data.
//
// The field is an array over time, x and perhaps y and trajectories, in any order. The axes' names or the lengths of
// their coordinates tell them apart. Where they do not, the error names the option that will. A last point that
// repeats the first is dropped, with a note.
func Open(path string, opts Options) (File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() {
		return File{}, fmt.Errorf("%s is not a plain file: name a %s file", path, formatNames)
	}
	source, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	file, err := read(io.NewSectionReader(source, 0, info.Size()), path, opts)
	if err == nil {
		recordFile(path, io.NewSectionReader(source, 0, info.Size()), file)
	}
	if err = errors.Join(err, source.Close()); err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

const formatNames = ".npy, .npz, MAT, HDF5, netCDF-4 or CSV"

func read(source *io.SectionReader, path string, opts Options) (file File, err error) {
	for i, value := range []float64{opts.Period, opts.PeriodY, opts.Dt} {
		if value != 0 && !positive(value) {
			return File{}, fmt.Errorf("--%s is %g: it must be positive", []string{"period", "period-y", "dt"}[i], value)
		}
	}
	err = withVariables(source, path, opts, func(variables []variable) error {
		found, err := identify(fnoLayout(variables), opts)
		if err == nil {
			file, err = found.load(opts)
		}
		return err
	})
	if errors.Is(err, errTruncated) {
		err = fmt.Errorf("%w at byte %d: copy or save it again", err, source.Size())
	}
	return file, err
}

// withVariables tells the format by the file's content, and calls use while its variables can be read.
func withVariables(source *io.SectionReader, path string, opts Options, use func([]variable) error) error {
	start, err := io.ReadAll(io.NewSectionReader(source, 0, matHeaderSize))
	if err != nil {
		return err
	}
	starts := func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) }
	var variables []variable
	switch order := matByteOrder(start); {
	case len(start) == 0:
		return errors.New("the file is empty: copy or save it again")
	case order != nil:
		variables, err = matVariables(source, order)
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		variables, err = npzVariables(source)
	case starts("\x93NUMPY"):
		var v variable
		var numeric bool
		if v, numeric, err = npyVariable("u", func(bool) (io.Reader, error) { return io.NewSectionReader(source, 0, source.Size()), nil }); numeric {
			variables = []variable{apebenchLayout(v, path)}
		}
	case hdf5.Signed(source):
		return withHDF5(path, source.Size(), use)
	case starts("MATLAB "), starts("\x89HDF"):
		return errTruncated
	case starts("CDF\x01"), starts("CDF\x02"), starts("CDF\x05"):
		return errors.New(`this is a netCDF-3 file, which is not supported: convert it with nccopy -k nc4, or save it with xarray's to_netcdf(engine="netcdf4")`)
	case starts("# Created by Octave"):
		return errors.New("this is Octave's text format, which is not supported: save it with save -v7")
	case isText(start):
		if variables, err = csvVariables(source, opts); err != nil {
			return err
		}
	default:
		return fmt.Errorf("this is not a %s file: unpack it if it is compressed, or save u, x and t with numpy.savez or MATLAB's save", formatNames)
	}
	if err != nil {
		return damaged(err)
	}
	return use(variables)
}

// isText reports whether a file starts as UTF-16 does, or with no control character but those of spacing.
func isText(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) ||
		!bytes.ContainsFunc(start, func(r rune) bool { return r < '\t' || r > '\r' && r < ' ' })
}
