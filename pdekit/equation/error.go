package equation

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SyntaxError is a mistake in an equation's text, or a form that is out of scope.
type SyntaxError struct {
	Text string
	// Column counts characters from 1.
	Column int
	// Problem says what is wrong and what to write.
	Problem string
}

func syntaxError(text string, offset int, problem string) error {
	return &SyntaxError{Text: text, Column: utf8.RuneCountInString(text[:offset]) + 1, Problem: problem}
}

// Error gives the column and the problem, then the text with a caret under that column.
func (e *SyntaxError) Error() string {
	line := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, e.Text)
	return fmt.Sprintf("column %d of the equation: %s\n  %s\n  %*s", e.Column, e.Problem, line, e.Column, "^")
}
