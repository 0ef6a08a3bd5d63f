package equation

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	numeral
	word      // a name, with any subscript
	subscript // one that stands alone, as after a bracket
	operator
)

type token struct {
	kind   tokenKind
	text   string
	offset int // in bytes
}

var patterns = []*regexp.Regexp{
	numeral:   regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`),
	word:      regexp.MustCompile(`^\pL[\pL\d_]*`),
	subscript: regexp.MustCompile(`^_[\pL\d_]*`),
	operator:  regexp.MustCompile(`^(\*\*|[-+*/^()=])`),
}

// strays says what to type in place of characters that arrive from papers, LaTeX and other languages.
var strays = []struct{ characters, hint string }{
	{"−–—‐‑", "type the plain minus sign, -"},
	{"·×⋅∗∙", "multiply with *"},
	{"÷", "divide with /"},
	{"⁰¹²³⁴⁵⁶⁷⁸⁹", "write a power as u^2"},
	{"∂'′", "write derivatives as u_t, u_x and u_xx"},
	{"∇∆", "write the Laplacian as lap(u), and a gradient by its parts u_x and u_y"},
	{"[]", "use round brackets"},
	{"{}", "leave out braces, as in u_xx, and group with round brackets"},
	{`\$`, "write plain text and not LaTeX, as in nu*u_xx"},
	{"|", "write abs(u)"},
	{"√", "write sqrt(u)"},
	{",;", "give one equation, with a point in decimals and one argument to each function"},
	{".", "write * and ^ with no dot before them"},
}

// scan cuts text into tokens, the last of which is its end.
func scan(text string) ([]token, error) {
	var tokens []token
	for rest := text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		next := token{offset: len(text) - len(rest)}
		if rest == "" {
			return append(tokens, next), nil
		}
		for kind := numeral; kind <= operator && next.text == ""; kind++ {
			next.kind, next.text = kind, patterns[kind].FindString(rest)
		}
		if next.text == "" {
			return nil, syntaxError(text, next.offset, stray(rest))
		}
		tokens, rest = append(tokens, next), rest[len(next.text):]
	}
}

// stray describes the character at the start of rest, which begins no token.
func stray(rest string) string {
	r, _ := utf8.DecodeRuneInString(rest)
	hint := "the operators are + - * / and ^"
	for _, s := range strays {
		if strings.ContainsRune(s.characters, r) {
			hint = s.hint
		}
	}
	if r > unicode.MaxASCII {
		return fmt.Sprintf("unexpected %q (%U): %s", r, r, hint)
	}
	return fmt.Sprintf("unexpected %q: %s", r, hint)
}
