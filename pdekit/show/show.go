// Package show puts values into a notebook: figures, tables, equations, text and live progress.
//
// Outside a notebook the same calls print plain text, results to standard output and progress to
// standard error, so that a cell's code also runs as a program. In a Slurm task, which is such a
// program, they print only progress and errors.
package show

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/pdekit/lab/pdekit/slurm"
)

const mimeLaTeX protocol.MIMEType = "text/latex"

// It shows each value in turn, in the first of these forms that it has a method for:
//
//	Parts() []fmt.Stringer   each part in turn
//	SVG() (string, error)    a figure; an error fails the cell
//	GIF() ([]byte, error)    an animation, likewise
//	HTML() string            markup, in which the value has escaped its own text
//	LaTeX() string           a formula, without delimiters
//	String() string          plain text
//
// Under pdekit report --export, each figure, animation and table is also saved as files.
func It(values ...fmt.Stringer) {
	for _, value := range values {
		if whole, ok := value.(interface{ Parts() []fmt.Stringer }); ok {
			It(whole.Parts()...)
		} else if gonbui.IsNotebook {
			display("", labelled(Must(render(value)), Must(export(value))))
		} else {
			Text("%v", value)
		}
	}
}

// Text shows one line or more of plain text, formatted as by fmt.Printf.
func Text(format string, args ...any) {
	if slurm.InTask() {
		return
	}
	text := strings.TrimSuffix(fmt.Sprintf(format, args...), "\n")
	if gonbui.IsNotebook {
		display("", forms{protocol.MIMETextPlain: text})
	} else {
		fmt.Println(text)
	}
}

// render returns a value's richest form, and its text for viewers that cannot show that.
func render(value fmt.Stringer) (forms, error) {
	text := strings.TrimSuffix(fmt.Sprint(value), "\n")
	switch v := value.(type) {
	case drawable:
		svg, err := v.SVG()
		if err != nil {
			return nil, err
		}
		return asImage(text, "image/svg+xml", []byte(svg)), nil
	case playable:
		gif, err := v.GIF()
		if err != nil {
			return nil, err
		}
		return asImage(text, "image/gif", gif), nil
	case interface{ HTML() string }:
		return withHTML(text, v.HTML()), nil
	case interface{ LaTeX() string }:
		return forms{protocol.MIMETextPlain: text, mimeLaTeX: "$$" + v.LaTeX() + "$$"}, nil
	}
	return forms{protocol.MIMETextPlain: text}, nil
}

// asImage holds a file in the page. An image is a document of its own, so two figures' ids and styles cannot clash.
func asImage(text, mediaType string, file []byte) forms {
	return withHTML(text, fmt.Sprintf(`<img alt="%s" style="max-width:100%%" src="data:%s;base64,%s">`,
		html.EscapeString(text), mediaType, base64.StdEncoding.EncodeToString(file)))
}

// withHTML pairs text with markup in which MathJax does not take dollar signs for a formula.
func withHTML(text, markup string) forms {
	return forms{
		protocol.MIMETextPlain: text,
		protocol.MIMETextHTML:  `<div class="mathjax_ignore tex2jax_ignore">` + markup + `</div>`,
	}
}
