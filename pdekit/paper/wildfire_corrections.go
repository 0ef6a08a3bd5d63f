package paper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/table"
)

// Corrections is the first configuration under spatial blocks, run three times: with the paper's folds and its batch
// scaler, then with the scaler corrected, and then with the folds stratified too.
type Corrections [3]WildfireResult

// Corrections runs the three.
func (w Wildfire) Corrections(ctx context.Context) (steps Corrections, err error) {
	w.Configs, w.Protocols = w.Configs[:min(1, len(w.Configs))], []string{"spatial"}
	for i := range steps {
		w.BatchScaler, w.PaperFolds = i < 1, i < 2
		if steps[i], err = w.Run(ctx); err != nil {
			break
		}
	}
	return steps, err
}

// Table sets what the corrections can move side by side.
func (steps Corrections) Table() table.Table {
	t := table.Table{
		Caption: "The paper's two faults, corrected in turn. The last column: " + steps[2].Wildfire.String(),
		Header:  []string{"", "both faults", "training scaler", "and stratified folds"},
	}
	add := func(name string, of func(price.Cell) float64) {
		row := []string{name}
		for _, step := range steps {
			row = append(row, price.Format(of(step.Headline().Cells[0])))
		}
		t.Rows = append(t.Rows, row)
	}
	s := steps[0].Headline().Study
	if len(s.Notes) > 0 {
		t.Caption += " In the first two: " + strings.Join(s.Notes, " ")
	}
	lowest := func(c price.Cell) []float64 {
		shares := make([]float64, c.Folds.Count())
		for row, fold := range c.Folds {
			if s.Target.Values[row] == 0 {
				shares[fold]++
			}
		}
		floats.Scale(1/floats.Sum(shares), shares)
		return shares
	}
	add("least share of the lowest class in a fold", func(c price.Cell) float64 { return slices.Min(lowest(c)) })
	add("greatest share", func(c price.Cell) float64 { return slices.Max(lowest(c)) })
	for _, a := range s.Arms {
		add("macro-F1 of "+a.Name, func(c price.Cell) float64 { return c.Score(a.Name).Value })
	}
	add("price of MONO_sc", func(c price.Cell) float64 { return c.Cost("MONO_sc").Price.Value })
	add("its gap", func(c price.Cell) float64 { return c.Cost("MONO_sc").Gap.Value })
	for _, a := range s.Arms {
		if a.Auxiliary != price.Absent {
			add(fmt.Sprintf("violations of its own signs by %s", a.Name), func(c price.Cell) float64 { return c.Score(a.Name).Own().Total().Rate() })
		}
	}
	add("MONO_sc − MIB_fm, which sets the paper's floor", func(c price.Cell) float64 { return c.Difference("MONO_sc", "MIB_fm").Value })
	add("largest inversion", func(c price.Cell) float64 { return c.Ledger.Floor() })
	add("floor", func(c price.Cell) float64 { return c.Floor })
	return t
}

// String returns the table as text.
func (steps Corrections) String() string { return steps.Table().String() }
