package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/price"
)

func init() { register(newPriceCommand) }

func newPriceCommand() *cobra.Command {
	var q price.Question
	var flags studyFlags
	var blocks string
	var screenOnly bool
	cmd := &cobra.Command{
		Use:   "price TABLE --target COL --monotone a=+,b=-",
		Short: "Measure what a hard monotone prior costs on your table, and bound that cost",
		Example: `  pdekit price fires.csv --target severity --order low,medium,high \
    --monotone heat=+,rain=- --free lat,lon --blocks lat,lon:2`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("give one CSV file, not %d, and put quotes around a list that holds a space", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := completeQuestion(&q, blocks); err != nil {
				return err
			}
			t, err := datasets.OpenTable(args[0])
			if err != nil {
				return err
			}
			s, err := q.Study(t)
			if err != nil {
				return err
			}
			if err := priceSettings(&s, &flags); err != nil {
				return err
			}
			if screenOnly {
				screening, err := s.Screen(cmd.Context())
				if err != nil {
					return err
				}
				return emit(cmd, newScreening(screening), screening.String())
			}
			result, err := s.Run(cmd.Context())
			if err != nil {
				return err
			}
			return emit(cmd, newPricing(result), result.String())
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&q.Target, "target", "", "the `COLUMN` to predict (required)")
	f.StringSliceVar(&q.Monotone, "monotone", nil, "the drivers with their signs, as `a=+,b=-` (required)")
	f.StringSliceVar(&q.Free, "free", nil, "the `COLUMNS` that stay unconstrained")
	f.StringSliceVar(&q.Order, "order", nil, "the target's `CLASSES` from lowest to highest; b=c makes one class of two")
	f.BoolVar(&q.Regression, "regression", false, "take a target of up to ten whole numbers as a quantity, not as classes")
	f.StringVar(&blocks, "blocks", "", "add the protocol spatial, which holds out whole squares, as `lat,lon:SIZE`")
	f.StringSliceVar(&q.Point, "point", nil, "add the protocol point, which keeps together the rows that agree in these `COLUMNS`")
	f.StringVar(&q.Folds, "fold-column", "", "add the protocol given, whose test folds are this `COLUMN`'s values")
	f.BoolVar(&q.ScreenSigns, "screen-signs", false, "add an arm whose signs are those that each training fold shows")
	f.StringVar(&q.Auxiliary, "auxiliary", "", "add arms that see what the drivers do not explain of this `COLUMN`")
	f.BoolVar(&screenOnly, "screen", false, "only say whether the experiment can show anything, with no constrained fit")
	flags.add(cmd, "folds, foldings, trees, leaves and minleaf")
	return spreadable(cmd)
}

func trimmed(texts []string) []string {
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return texts
}

// completeQuestion checks the flags before the table is read.
func completeQuestion(q *price.Question, blocks string) (err error) {
	if q.Target == "" || len(q.Monotone) == 0 {
		return usagef("give the column to predict with --target, and the prior with --monotone, as in --monotone heat=+,rain=-")
	}
	for _, text := range q.Monotone {
		if _, _, err := price.ParseSign(text); err != nil {
			return usagef("--monotone: %w", err)
		}
	}
	if q.Order = trimmed(q.Order); blocks == "" {
		return nil
	}
	columns, size, _ := strings.CutLast(blocks, ":")
	q.Blocks = strings.Split(columns, ",")
	if q.BlockSize, err = strconv.ParseFloat(strings.TrimSpace(size), 64); err != nil || !(q.BlockSize > 0) {
		return usagef("--blocks %s: give the columns and then a size above 0, as in lat,lon:2", blocks)
	}
	return nil
}

// priceSettings reads the scale and --set.
func priceSettings(s *price.Study, flags *studyFlags) error {
	scale, err := flags.parseScale()
	if err != nil {
		return err
	}
	*s = s.At(scale)
	return flags.apply(map[string]setter{
		"folds": one(&s.Folds, parseCount), "foldings": one(&s.Foldings, parseCount),
		"trees": one(&s.Learner.Trees, parseCount), "leaves": one(&s.Learner.Leaves, parseCount), "minleaf": one(&s.Learner.MinLeaf, parseCount),
	})
}
