package figure

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		log       bool
		low, high float64
		want      string
	}{
		{true, 3e-7, 2e-3, "10⁻⁶ 10⁻⁵ 10⁻⁴ 10⁻³"},
		{true, 1e-13, 50, "10⁻¹² 10⁻⁹ 10⁻⁶ 10⁻³ 10⁰"},
		{true, 9e-6, 6e-5, "10⁻⁵ 2×10⁻⁵ 5×10⁻⁵"},
		{true, 0.55, 3.4, "0.7 1 2 3"},
		{true, 1.05e-5, 1.45e-5, "1.1×10⁻⁵ 1.2×10⁻⁵ 1.3×10⁻⁵ 1.4×10⁻⁵"},
		{false, -1, 1, "−1.0 −0.5 0 0.5 1.0"},
		{false, 0, 2 * math.Pi, "0 2 4 6"},
	} {
		var labels []string
		for _, tick := range (extent{log: c.log}).with(c.low, c.high).ticks(5) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%g to %g: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestCrowdedLabelsAreLeftOut(t *testing.T) {
	var labels []string
	for _, tick := range (extent{}).with(1.01e-5, 1.05e-5).xTicks(140) {
		labels = append(labels, tick.Label)
	}
	if got, want := strings.Join(labels, "|"), "1.01×10⁻⁵||1.03×10⁻⁵||1.05×10⁻⁵"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryAxisHasTrueLabels(t *testing.T) {
	plain := strings.NewReplacer("×10", "e", "−", "-", "⁻", "-",
		"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	rapid.Check(t, func(t *rapid.T) {
		low := math.Pow(10, rapid.Float64Range(-40, 40).Draw(t, "low"))
		high := low * (1 + math.Pow(10, rapid.Float64Range(-12, 30).Draw(t, "span")))
		axis := extent{log: rapid.Bool().Draw(t, "log")}.with(low, high).padded(0.05)
		labelled := 0
		for _, tick := range axis.ticks(4) {
			if tick.IsMinor() {
				continue
			}
			labelled++
			label := tick.Label
			if strings.HasPrefix(label, "10") && strings.ContainsAny(label, superscripts) && !strings.Contains(label, "×") {
				label = "1×" + label
			}
			value, err := strconv.ParseFloat(plain.Replace(label), 64)
			if err != nil || math.Abs(axis.place(value)-tick.Value) > 1e-3 {
				t.Fatalf("%q belongs at %g, and is at %g: %v", tick.Label, axis.place(value), tick.Value, err)
			}
		}
		if labelled < 2 || labelled > 7 {
			t.Fatalf("%d labels on %+v", labelled, axis)
		}
	})
}
