package show

import (
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"
	"pgregory.net/rapid"
)

// Each of these has the forms of the one before it, and a richer one.
type (
	plain   string
	formula struct{ plain }
	markup  struct{ formula }
	drawing struct {
		markup
		svg string
		err error
	}
	group []fmt.Stringer
)

func (p plain) String() string         { return string(p) }
func (formula) LaTeX() string          { return `u_t` }
func (markup) HTML() string            { return "<table></table>" }
func (d drawing) SVG() (string, error) { return d.svg, d.err }
func (group) String() string           { return "a group" }
func (g group) Parts() []fmt.Stringer  { return g }

func ExampleIt() {
	It(group{plain("verdict"), group{formula{"equation"}}}, markup{formula{"table\n"}})
	// Output:
	// verdict
	// equation
	// table
}

func TestRichestFormWins(t *testing.T) {
	for _, c := range []struct {
		value fmt.Stringer
		mime  protocol.MIMEType
		want  string
	}{
		{plain("text"), protocol.MIMETextPlain, "text"},
		{formula{"text"}, mimeLaTeX, "$$u_t$$"},
		{markup{formula{"text"}}, protocol.MIMETextHTML, "<table></table>"},
		{drawing{markup: markup{formula{"text"}}}, protocol.MIMETextHTML, "<img "},
	} {
		got, err := render(c.value)
		if err != nil || !strings.Contains(fmt.Sprint(got[c.mime]), c.want) || got[protocol.MIMETextPlain] != "text" || len(got) > 2 {
			t.Errorf("%T: got %q, %v; want its text, and %q as %s", c.value, got, err, c.want, c.mime)
		}
	}
}

func TestFigureErrorIsReturned(t *testing.T) {
	want := errors.New("no points")
	if _, err := render(drawing{err: want}); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

// awkwardText is made of the characters that mean something in HTML or to fmt.
var awkwardText = rapid.StringOfN(rapid.RuneFrom([]rune(`<>&"'/%$ abν`)), 1, 20, -1)

func TestFigureKeepsItsTextAndDrawing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, svg := awkwardText.Draw(t, "text"), rapid.String().Draw(t, "svg")
		output, err := render(drawing{markup: markup{formula{plain(text)}}, svg: svg})
		if err != nil {
			t.Fatal(err)
		}
		var page struct {
			Image struct {
				Alt    string `xml:"alt,attr"`
				Source string `xml:"src,attr"`
			} `xml:"img"`
		}
		decoder := xml.NewDecoder(strings.NewReader(fmt.Sprint(output[protocol.MIMETextHTML])))
		decoder.AutoClose = xml.HTMLAutoClose
		decoder.Strict = false
		if err := decoder.Decode(&page); err != nil {
			t.Fatal(err)
		}
		drawn, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(page.Image.Source, "data:image/svg+xml;base64,"))
		if err != nil || page.Image.Alt != text || string(drawn) != svg {
			t.Fatalf("got text %q and drawing %q, %v", page.Image.Alt, drawn, err)
		}
	})
}
