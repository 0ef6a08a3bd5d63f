package datasets

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// matWriter writes MAT v5 by the format's description, with what SciPy does not: either byte order and narrow storage.
type matWriter struct {
	order    binary.ByteOrder
	compress bool
}

var little = matWriter{order: binary.LittleEndian}

func packed[T any](w matWriter, values ...T) []byte {
	data, err := binary.Append(nil, w.order, values)
	if err != nil {
		panic(err)
	}
	return data
}

func (w matWriter) element(kind uint32, data []byte) []byte {
	tag := packed(w, kind, uint32(len(data)))
	if len(data) > 0 && len(data) <= 4 {
		tag = packed(w, uint32(len(data))<<16|kind)
	}
	return slices.Concat(tag, data, make([]byte, -(len(tag)+len(data))&7))
}

// array returns an array of class double, made of the given parts.
func (w matWriter) array(name string, shape []int32, parts ...[]byte) []byte {
	flags := uint32(6 | (len(parts)-1)*matComplexFlag)
	array := w.element(matArray, slices.Concat(
		w.element(6, packed(w, flags, 0)), w.element(5, packed(w, shape...)), w.element(1, []byte(name)), slices.Concat(parts...)))
	if !w.compress {
		return array
	}
	var deflated bytes.Buffer
	z := zlib.NewWriter(&deflated)
	if _, err := z.Write(array); err != nil || z.Close() != nil {
		panic("cannot compress")
	}
	return append(packed(w, matCompressed, uint32(deflated.Len())), deflated.Bytes()...)
}

func (w matWriter) doubles(values ...float64) []byte { return w.element(9, packed(w, values...)) }

func (w matWriter) vector(name string, values []float64) []byte {
	return w.array(name, []int32{1, int32(len(values))}, w.doubles(values...))
}

// matrix samples u as [x, time].
func (w matWriter) matrix(name string, xs, ts []float64, u func(x, t float64) float64) []byte {
	var values []float64
	for _, t := range ts {
		for _, x := range xs {
			values = append(values, u(x, t))
		}
	}
	return w.array(name, []int32{int32(len(xs)), int32(len(ts))}, w.doubles(values...))
}

func (w matWriter) file(arrays ...[]byte) []byte {
	text := "MATLAB 5.0 MAT-file"
	header := slices.Concat([]byte(text), bytes.Repeat([]byte{' '}, 124-len(text)), packed[uint16](w, 0x0100, 'M'<<8|'I'))
	return append(header, slices.Concat(arrays...)...)
}

func readBytes(content []byte, opts Options) (File, error) {
	return read(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), "", opts)
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func narrow[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32](w matWriter, kind uint32, extreme T) ([]byte, float64) {
	return w.element(kind, packed(w, extreme, 1, 2, 3, 4, 5, 6, 7, 8, 9)), float64(extreme)
}

func TestMATStorage(t *testing.T) {
	for _, w := range []matWriter{little, {binary.LittleEndian, true}, {binary.BigEndian, false}, {binary.BigEndian, true}} {
		check := func(values []byte, first float64) {
			t.Helper()
			got, err := readBytes(w.file(
				w.array("t", []int32{2, 1}, w.element(2, []byte{3, 5})), // a small element
				w.array("solution", []int32{5, 2}, values, w.element(2, make([]byte, 10))),
				w.array("x", []int32{1, 5}, w.element(3, packed[int16](w, -2, -1, 0, 1, 2))),
			), Options{Periodic: true})
			if err != nil || !slices.Equal(got.Values, []float64{first, 1, 2, 3, 4, 5, 6, 7, 8, 9}) ||
				!slices.Equal(got.Times, []float64{3, 5}) || got.Grid.Origin != -2 || got.Grid.Period != 5 {
				t.Errorf("%v, first value %g: got %+v, %v", w, first, got.Trajectories, err)
			}
		}
		check(narrow[int8](w, 1, math.MinInt8))
		check(narrow[uint8](w, 2, math.MaxUint8))
		check(narrow[int16](w, 3, math.MinInt16))
		check(narrow[uint16](w, 4, math.MaxUint16-1))
		check(narrow[int32](w, 5, math.MinInt32))
		check(narrow[uint32](w, 6, math.MaxUint32-1))
		check(narrow[float32](w, 7, -0.1))
		check(narrow[int64](w, 12, math.MinInt64))
		check(narrow[uint64](w, 13, 1<<63))
	}
}

func TestNoPrefixOfAFileOpens(t *testing.T) {
	for _, name := range []string{"plain.mat", "compressed.mat", "stored.npz", "bare.npy"} {
		content, opts := fixture(t, name), Options{}
		if name == "bare.npy" {
			opts = Options{Period: 1, Dt: 1, Axes: "n,t,x"}
		}
		for size := 10; size < len(content); size += 7 {
			if _, err := readBytes(content[:size], opts); err == nil {
				t.Fatalf("%s opens with %d of its %d bytes", name, size, len(content))
			}
		}
		_, err := readBytes(content[:len(content)-9], opts)
		wantError(t, err, "truncated")
	}
}

func TestChecksumsAreChecked(t *testing.T) {
	mat := fixture(t, "compressed.mat")
	mat[len(mat)-1]++
	_, err := readBytes(mat, Options{})
	wantError(t, err, "damaged", "checksum")

	npz := fixture(t, "stored.npz")
	npz[400]++
	_, err = readBytes(npz, Options{})
	wantError(t, err, "damaged", "checksum")
}

func npyFile(header string) []byte {
	return slices.Concat([]byte("\x93NUMPY\x01\x00"), packed(little, uint16(len(header))), []byte(header))
}

// allocated returns the bytes that work asks for.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestClaimedSizesCostNothing(t *testing.T) {
	zipped := matWriter{binary.LittleEndian, true}
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{zipped.file(zipped.array("u", []int32{10_000, 10_000}, packed[uint32](little, 9, 8e8))), "truncated"},
		{little.file(little.array("u", []int32{10_000, 10_000}, little.doubles(1))), "damaged"},
		{little.file(little.array("u", []int32{math.MaxInt32, math.MaxInt32}, little.doubles(1))), "limit of 134217728"},
		{npyFile("{'descr': '<f8', 'fortran_order': False, 'shape': (10000, 10000), }\n"), "truncated"},
		{npyFile("{'descr': '<f8', 'fortran_order': False, 'shape': (-4, -4), }\n"), "damaged"},
		{npyFile("{'shape': (4, 4), 'descr': '<f8', 'fortran_order': False}"), "malformed"},
		{[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"), "malformed"},
	} {
		var err error
		used := allocated(func() { _, err = readBytes(c.content, Options{Period: 1, Dt: 1, Axes: "x,t"}) })
		if wantError(t, err, c.want); used > 1<<20 {
			t.Errorf("%d bytes were allocated before: %v", used, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"plain.mat", "compressed.mat", "single.mat", "stored.npz", "fortran.npz", "bare.npy", "plane.npz", "fno_pair.mat", "fno_generator.mat"} {
		f.Add(fixture(f, name), name == "bare.npy" || strings.HasPrefix(name, "fno"))
	}
	f.Fuzz(func(t *testing.T, content []byte, bare bool) {
		var opts Options
		if bare {
			opts = Options{Period: 1, Dt: 1, Axes: "n,t,x", Trajectories: Slice{From: 1}, Snapshots: Slice{Step: 2}}
		}
		if file, err := readBytes(content, opts); err == nil && file.Validate() != nil {
			t.Fatalf("the file opens, but %v", file.Validate())
		}
	})
}
