package hdf5

import (
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Attribute is a few numbers or texts. A boolean is 0 or 1.
// The texts of DIMENSION_LIST are the path of each axis's coordinate, or empty where it has none.
type Attribute struct {
	Numbers []float64
	Texts   []string
}

// Text returns the first text, if there is one.
func (a Attribute) Text() string { return append(slices.Clip(a.Texts), "")[0] }

// maxAttribute is the most bytes in an attribute that is read. Larger ones are arrays, which say nothing of a layout.
const maxAttribute = 1 << 12

func (k *call) attributes(object id) map[string]Attribute {
	attributes := map[string]Attribute{}
	for _, name := range listen(func() { k.check(c.H5Aiterate2(object, 0, 0, 0, hearAttribute(), 0)) }) {
		handle := k.own(c.H5Aopen(object, name, 0))
		stored := k.own(c.H5Aget_type(handle))
		count, size := int(c.H5Sget_simple_extent_npoints(k.own(c.H5Aget_space(handle)))), c.H5Tget_size(stored)
		if count < 1 || size < 1 || count > maxAttribute/size {
			continue
		}
		var a Attribute
		switch class := c.H5Tget_class(stored); {
		case class == integerClass, class == floatClass, class == enumClass:
			a.Numbers = readAttribute[float64](k, handle, double, count)
		case class == stringClass && c.H5Tis_variable_str(stored) > 0:
			for _, text := range readAttribute[*byte](k, handle, stored, count) {
				a.Texts = append(a.Texts, unix.BytePtrToString(text))
				c.H5free_memory(unsafe.Pointer(text))
			}
		case class == stringClass:
			for text := range slices.Chunk(readAttribute[byte](k, handle, stored, count*size), size) {
				a.Texts = append(a.Texts, strings.TrimRight(unix.ByteSliceToString(text), " "))
			}
		case class == listClass && name == "DIMENSION_LIST":
			for _, scales := range readAttribute[references](k, handle, k.own(c.H5Tvlen_create(objectReference)), count) {
				a.Texts = append(a.Texts, k.firstPath(object, scales))
				c.H5free_memory(unsafe.Pointer(scales.first))
			}
		}
		attributes[name] = a
	}
	return attributes
}

func readAttribute[T float64 | byte | *byte | references](k *call, attribute, memory id, count int) []T {
	values := make([]T, count)
	if k.check(c.H5Aread(attribute, memory, unsafe.Pointer(&values[0]))) < 0 {
		return nil
	}
	return values
}

// references is an hvl_t of references to objects.
type references struct {
	count int
	first *uint64
}

// firstPath is empty if there is no reference, or if it leads nowhere, as after a dataset was copied between files.
func (k *call) firstPath(from id, list references) string {
	if list.count == 0 {
		return ""
	}
	target := c.H5Rdereference2(from, 0, 0, list.first)
	if target < 0 {
		return ""
	}
	name := make([]byte, maxAttribute)
	c.H5Iget_name(k.own(target), name, len(name))
	return strings.TrimPrefix(unix.ByteSliceToString(name), "/")
}
