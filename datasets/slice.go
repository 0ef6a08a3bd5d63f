package datasets

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Slice chooses entries From, From+Step, ... before To, counting from 0 as Python's from:to:step does.
// A To of zero is the end, and a Step of zero is 1. It is a command-line flag's value.
type Slice struct{ From, To, Step int }

// All chooses every entry, where the zero Slice leaves the choice to [Open].
var All = Slice{Step: 1}

// Set reads "64" for the first 64 entries, "100:164", "::2" or "all".
func (s *Slice) Set(text string) error {
	wrong := errors.New("give a count such as 64, a range such as 100:164 or 0:100:2, or all")
	parts := strings.Split(text, ":")
	if text == "all" {
		parts = []string{"", ""}
	} else if len(parts) == 1 && text != "" {
		parts = []string{"", text}
	}
	if len(parts) < 2 || len(parts) > 3 {
		return wrong
	}
	parsed := All
	for i, into := range []*int{&parsed.From, &parsed.To, &parsed.Step}[:len(parts)] {
		if parts[i] == "" {
			continue
		}
		var err error
		if *into, err = strconv.Atoi(parts[i]); err != nil || *into < min(i, 1) {
			return wrong
		}
	}
	*s = parsed
	return nil
}

// String writes the slice as Set reads it. The zero Slice is empty.
func (s Slice) String() string {
	if s == (Slice{}) {
		return ""
	}
	text := fmt.Sprintf("%d:", s.From)
	if s.To != 0 {
		text += strconv.Itoa(s.To)
	}
	if s.Step != 0 && s.Step != 1 {
		text += fmt.Sprintf(":%d", s.Step)
	}
	return text
}

// Type names the value in a command's help.
func (Slice) Type() string { return "FROM:TO" }

// within returns the chosen entries of the n that there are. what is the flag's name.
func (s Slice) within(n int, what string) (span, error) {
	to, step := n, max(s.Step, 1)
	if s.To != 0 {
		to = min(s.To, n)
	}
	if s.From < 0 || s.Step < 0 || s.From >= to {
		return span{}, fmt.Errorf("--%s %v chooses none of the file's %d, which count from 0", what, s, n)
	}
	return span{from: s.From, count: 1 + (to-s.From-1)/step, step: min(step, n)}, nil
}

// span is count entries along an axis.
type span struct{ from, count, step int }

// at returns the place along the axis of the span's i-th entry.
func (s span) at(i int) int { return s.from + i*s.step }

// box is a part of an array: a span for each axis.
type box []span

func whole(shape []int) box {
	b := make(box, len(shape))
	for axis, n := range shape {
		b[axis] = span{count: n, step: 1}
	}
	return b
}

func (b box) shape() []int {
	shape := make([]int, len(b))
	for axis, s := range b {
		shape[axis] = s.count
	}
	return shape
}

// maxClaim is more values than any file holds. Sizes stop there, so that they do not overflow.
const maxClaim = 1 << 50

func sizeOf(shape []int) int {
	size := 1.0
	for _, n := range shape {
		size = min(size*float64(n), maxClaim)
	}
	return int(size)
}

// runs yields the offset and length of each unbroken stretch of the box, in an array whose last axis is fastest.
func (b box) runs(shape []int) iter.Seq2[int, int] {
	outer, length, first := len(b), 1, 0
	for outer > 0 && b[outer-1].step == 1 {
		outer--
		first, length = b[outer].from*length, b[outer].count*length
		if b[outer].count < shape[outer] {
			break
		}
	}
	return func(yield func(int, int) bool) {
		for run := range sizeOf(b[:outer].shape()) {
			offset, stride := first, sizeOf(shape[outer:])
			for axis := outer - 1; axis >= 0; axis-- {
				offset += b[axis].at(run%b[axis].count) * stride
				run, stride = run/b[axis].count, stride*shape[axis]
			}
			if !yield(offset, length) {
				return
			}
		}
	}
}
