package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/boost"
	"github.com/pdekit/lab/pdekit/fit"
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/study"
)

// studyFlags are the flags that change a study.
type studyFlags struct {
	scale string
	sets  []string
}

func (f *studyFlags) add(cmd *cobra.Command, names string) {
	cmd.Flags().StringVar(&f.scale, "scale", "", "smoke, quick or paper (default PDEKIT_SCALE, or quick)")
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "change a setting, as `NAME=VALUE`; lists take commas; the names are "+names)
}

func (f *studyFlags) parseScale() (study.Scale, error) {
	scale, err := study.ParseScale(f.scale)
	if err != nil {
		return scale, usagef("%w", err)
	}
	return scale, nil
}

// setter reads the value of one --set.
type setter func(value string) error

// apply passes each --set to the setter with its name.
func (f *studyFlags) apply(setters map[string]setter) error {
	given := map[string]bool{}
	for _, set := range f.sets {
		name, value, _ := strings.Cut(set, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if setters[name] == nil {
			return usagef("--set %s: this study's settings are %s", set, strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
		}
		if given[name] {
			return usagef("--set gives %s twice: keep one, with commas if it is a list", name)
		}
		given[name] = true
		if err := cmp.Or(setters[name](strings.TrimSpace(value)), checkLimits(name, value)); err != nil {
			return usagef("--set %s: %w", set, err)
		}
	}
	return nil
}

// limits are the least and the most of each count, in every study that has it.
var limits = map[string][2]int{
	"seeds": {1, study.MaxSeeds}, "epochs": {1, fit.MaxUpdates}, "updates": {1, fit.MaxUpdates},
	"points": {4, 1 << 16}, "width": {1, 1 << 14}, // One wider layer would have more than surrogate.MaxWeights.
	"folds": {2, price.MaxFolds}, "foldings": {1, price.MaxFolds}, "leaves": {2, boost.MaxLeaves}, "trees": {1, 1_000_000},
}

// checkLimits refuses a count in the list that no study takes. Whether the list holds counts is for its setter to say.
func checkLimits(name, list string) error {
	limit, limited := limits[name]
	for text := range strings.SplitSeq(list, ",") {
		if n, err := strconv.Atoi(strings.TrimSpace(text)); limited && err == nil && (n < limit[0] || n > limit[1]) {
			return fmt.Errorf("%d is out of range: give a number from %d to %d", n, limit[0], limit[1])
		}
	}
	return nil
}

func one[T any](to *T, parse func(string) (T, error)) setter {
	return func(value string) (err error) {
		*to, err = parse(value)
		return err
	}
}

// several reads a list, and drops any entry that repeats an earlier one.
func several[T any](to *[]T, parse func(string) (T, error)) setter {
	return func(list string) error {
		*to = nil
		for text := range strings.SplitSeq(list, ",") {
			value, err := parse(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(*to, func(other T) bool { return fmt.Sprint(other) == fmt.Sprint(value) }) {
				*to = append(*to, value)
			}
		}
		return nil
	}
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a whole number of at least 1", text)
	}
	return n, nil
}

func parseShare(text string) (float64, error) {
	share, err := strconv.ParseFloat(text, 64)
	if err != nil || !(share > 0 && share <= 1) {
		return 0, fmt.Errorf("%q is not a number above 0 and at most 1", text)
	}
	return share, nil
}

func parsePositive(text string) (float64, error) {
	var value positiveFlag
	err := value.Set(text)
	return float64(value), err
}

func parseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return on, nil
}

// armOf returns a reader of one of the names.
func armOf(names []string) func(string) (string, error) {
	return func(text string) (string, error) {
		if name := strings.ToLower(text); slices.Contains(names, name) {
			return name, nil
		}
		return "", fmt.Errorf("there is no arm %q: the arms are %s and %s", text, strings.Join(names[:len(names)-1], ", "), names[len(names)-1])
	}
}

var parseArm = armOf(study.StandardArms)

// number is a float that JSON shows as null when it is not finite, as the error of a diverged run is not.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}
