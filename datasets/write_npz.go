package datasets

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/table"
)

// axesComment starts the zip comment in which Write names u's axes. NumPy ignores it, and Open needs it
// when lengths tie, as they do for 64 trajectories of 64 points.
const axesComment = "pdekit axes: "

// npyArray is an entry of a .npz file: numbers in a shape, or else a vector of texts.
type npyArray struct {
	name, comment string
	shape         []int
	numbers       []float64
	texts         []string
}

func npyVector(name string, numbers []float64) npyArray {
	return npyArray{name: name, shape: []int{len(numbers)}, numbers: numbers}
}

func trajectoryArrays(t field.Trajectories) []npyArray {
	arrays := []npyArray{
		{name: "u", comment: axesComment + "trajectory,time,x", shape: append([]int{t.Len(), len(t.Times)}, t.Grid.Dims()...), numbers: t.Values},
		npyVector("x", t.Grid.X()), npyVector("t", t.Times),
	}
	if t.Grid.Planar() {
		arrays[0].comment += ",y"
		arrays = append(arrays, npyVector("y", t.Grid.Y.Grid().X()))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Coefs)) {
		arrays = append(arrays, npyVector(coefPrefix+name, t.Coefs[name]))
	}
	if t.Masks != nil {
		arrays = append(arrays, npyArray{name: obstaclesName, shape: append([]int{t.Len()}, t.Grid.Dims()...), numbers: t.Masks})
	}
	if t.Tasks != nil {
		tasks := make([]float64, len(t.Tasks))
		for i, task := range t.Tasks {
			tasks[i] = float64(task)
		}
		arrays = append(arrays, npyVector(taskName, tasks))
	}
	return arrays
}

func tableArrays(t table.Table) []npyArray {
	var arrays []npyArray
	for _, column := range t.Columns() {
		arrays = append(arrays, npyArray{name: column.Name, shape: []int{len(t.Rows)}, numbers: column.Numbers, texts: column.Texts})
	}
	return arrays
}

// writeArrays stores the arrays uncompressed, as numpy.savez does.
func writeArrays(w io.Writer, arrays []npyArray) error {
	archive := zip.NewWriter(w)
	for _, a := range arrays {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: a.name + ".npy", Comment: a.comment, Method: zip.Store})
		if err == nil {
			err = a.write(entry)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// write gives the array a header of version 1.0, padded to 128 bytes. npyio takes three axes only as nested slices,
// which it walks by reflection.
func (a npyArray) write(w io.Writer) error {
	descr, width := "<f8", 1
	for _, text := range a.texts {
		width = max(width, utf8.RuneCountInString(text))
		descr = fmt.Sprint("<U", width)
	}
	var lengths string
	for _, n := range a.shape {
		lengths += fmt.Sprint(n, ",")
	}
	text := fmt.Sprintf("%-117s\n", "{'descr': '"+descr+"', 'fortran_order': False, 'shape': ("+lengths+"), }")
	if _, err := w.Write(append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(text)), 0}, text...)); err != nil {
		return err
	}
	var encoded []byte
	for chunk := range slices.Chunk(a.numbers, 1<<13) {
		encoded, _ = binary.Append(encoded[:0], binary.LittleEndian, chunk) // It fails only for other types.
		if _, err := w.Write(encoded); err != nil {
			return err
		}
	}
	for _, text := range a.texts {
		if err := binary.Write(w, binary.LittleEndian, append([]rune(text), make([]rune, width)...)[:width]); err != nil {
			return err
		}
	}
	return nil
}
