package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// mark is what a sheet's cells show of its decimal mark.
type mark int

const (
	unknown mark = iota
	point
	comma
	// doubtful is unknown among semicolons, which are the separator wherever 1.234 is a whole number.
	doubtful
)

var (
	// either is 1,234 or 1.234, which each convention reads in its own way.
	either = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// The two conventions, with or without groups of thousands.
	withPoint = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([,'’\p{Zs}]\d{3})+)(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([.'’\p{Zs}]\d{3})+)(,\d*)?([eE][-+]?\d+)?$`)
)

// markOf returns the mark of most of the first thousand cells that show one.
func markOf(rows [][]string, separator rune) mark {
	var points, commas int
	for i := 0; i < len(rows) && points+commas < 1000; i++ {
		for _, cell := range rows[i] {
			if len(cell) < 2 || !strings.ContainsAny(cell, ".,") || either.MatchString(cell) {
				continue
			}
			if withPoint.MatchString(cell) {
				points++
			} else if withComma.MatchString(cell) {
				commas++
			}
		}
	}
	switch {
	case commas > points:
		return comma
	case points > 0:
		return point
	case separator == ';':
		return doubtful
	}
	return unknown
}

// Missing reports whether a cell is empty, or holds one of the usual words for no value.
func Missing(cell string) bool {
	if len(cell) > 4 {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "nan", "null":
		return true
	}
	return false
}

// Number reads a cell with the sheet's decimal mark. NaN and Inf are numbers, and an empty cell is not.
// The error quotes the cell, and leaves its place to the caller.
func (s Sheet) Number(cell string) (float64, error) {
	if s.mark == doubtful && either.MatchString(cell) {
		return 0, errEither(cell)
	}
	plain := cell
	if s.mark == comma {
		plain = strings.Replace(cell, ",", ".", 1)
	}
	if value, err := strconv.ParseFloat(plain, 64); err == nil && (s.mark != comma || !strings.Contains(cell, ".")) {
		return value, nil
	}
	text, pattern, decimal := strings.ReplaceAll(cell, "−", "-"), withPoint, '.'
	if s.mark == comma {
		pattern, decimal = withComma, ','
	}
	if either.MatchString(text) && !strings.ContainsRune(text, decimal) && s.mark != point {
		return 0, errEither(cell)
	}
	if pattern.MatchString(text) {
		if value, err := strconv.ParseFloat(ungroup(text, decimal), 64); err == nil {
			return value, nil
		}
	} else if strings.ContainsAny(text, "0123456789") && (withPoint.MatchString(text) || withComma.MatchString(text)) {
		return 0, fmt.Errorf("%q is not a number with the decimal mark %q of the other cells", cell, decimal)
	}
	return 0, fmt.Errorf("%q is not a number", cell)
}

func errEither(cell string) error {
	return fmt.Errorf("%q could be a decimal or a count of thousands: save the file with commas between cells, decimal points and no thousands separator", cell)
}

// ungroup drops the separators of thousands, and writes the decimal mark as a point.
func ungroup(text string, decimal rune) string {
	return strings.Map(func(r rune) rune {
		if r == decimal {
			return '.'
		} else if strings.ContainsRune("0123456789eE+-", r) {
			return r
		}
		return -1
	}, text)
}

// isNumber reports whether a cell is a number under either decimal mark.
func (s Sheet) isNumber(cell string) bool {
	_, err := s.Number(cell)
	return err == nil || either.MatchString(cell)
}
