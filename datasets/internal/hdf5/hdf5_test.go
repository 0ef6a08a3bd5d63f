package hdf5

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func TestLZF(t *testing.T) {
	for in, want := range map[string]string{
		"\x02abc":                    "abc",
		"\x02abc\x20\x02\x00d":       "abcabcd",
		"\x01ab\xe0\x01\x01":         strings.Repeat("ab", 6),
		"\x01ba\xe0\xf7\x00\x21\x01": "b" + strings.Repeat("a", 257) + "baa",
		"\x02ab":                     "",
		"\x00a\x20":                  "",
		"\x00a\xe0\x01":              "",
		"\x00a\x20\x01":              "",
	} {
		if got, ok := decodeLZF([]byte(in)); string(got) != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v", in, got, ok)
		}
	}
}

func FuzzLZF(f *testing.F) {
	f.Add([]byte("\x02abc\x20\x02\x00d\xe0\xf7\x00"))
	f.Fuzz(func(t *testing.T, in []byte) {
		out, ok := decodeLZF(in)
		if len(out) > 88*len(in) { // Three bytes give at most 264.
			t.Fatalf("%d bytes became %d", len(in), len(out))
		}
		if twice, _ := decodeLZF(bytes.Repeat(in, 2)); ok && !bytes.Equal(twice, bytes.Repeat(out, 2)) {
			t.Fatalf("%q decodes otherwise the second time", in)
		}
	})
}

func ExampleSigned() {
	content, _ := os.ReadFile("../../testdata/v73.mat")
	fmt.Println(string(content[:10]), Signed(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))))
	// Output: MATLAB 7.3 true
}
