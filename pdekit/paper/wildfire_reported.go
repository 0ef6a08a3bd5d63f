package paper

import (
	_ "embed" // for the folds
	"fmt"
	"math"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/price"
)

// wildfireFolds has a line for each protocol: its name, and a digit for each row's test fold. They are those of the
// paper's headline, made with scikit-learn, whose issue 32478 left the grouped ones unstratified.
//
//go:embed wildfire_folds.txt
var wildfireFolds string

// usePaperFolds gives a study the paper's folds for the rows that are kept. The synthetic table gets folds with their fault.
func (w Wildfire) usePaperFolds(s *price.Study, c WildfireConfig, kept []bool) (err error) {
	for i := range s.Protocols {
		p := &s.Protocols[i]
		switch {
		case w.Synthetic && p.Groups != nil:
			blind := datasets.Target{Values: make([]float64, len(p.Groups))}
			if p.Folds, err = datasets.Folds(blind, p.Groups, 5, 0); err != nil {
				return err
			}
		case w.Synthetic:
		case c.FourClasses || p.Name == "spatial" && c.Block != WildfireConfigs[0].Block:
			s.Notes = append(s.Notes, fmt.Sprintf("The paper's folds for %s under %s are not known, so these are ours.", c.Tag, p.Name))
		default:
			_, digits, _ := strings.Cut(wildfireFolds, p.Name+" ")
			if digits, _, _ = strings.Cut(digits, "\n"); len(digits) != len(kept) {
				return fmt.Errorf("the paper's folds are for %d rows, and this table has %d: use our folds", len(digits), len(kept))
			}
			for row, keep := range kept {
				if keep {
					p.Folds = append(p.Folds, int(digits[row]-'0'))
				}
			}
		}
	}
	return nil
}

// wildfireScores has the headline rows of Table IV, by arm and then in the order of [WildfireProtocols].
var wildfireScores = map[string][3]float64{
	"MAJORITY":   {.3132, .3132, .3132},
	"GEO_ONLY":   {.7028, .7146, .5602},
	"WX_ONLY":    {.7358, .7476, .5030},
	"MC":         {.8316, .8311, .6029},
	"MONO_naive": {.7815, .7761, .5886},
	"MONO_sc":    {.7843, .7755, .5850},
	"PHYS":       {.3842, .3888, .3679},
	"PHYS_sc":    {.3888, .3907, .3713},
	"MIB":        {.7888, .8070, .6125},
	"MIB_fp":     {.7968, .8023, .6159},
	"MIB_fm":     {.7809, .7790, .5630},
}

// WildfireScore returns the paper's macro-F1 in its headline configuration, or NaN for an arm or a protocol that it lacks.
func WildfireScore(protocol, arm string) float64 {
	scores, known := wildfireScores[arm]
	for i, name := range WildfireProtocols {
		if known && name == protocol {
			return scores[i]
		}
	}
	return math.NaN()
}

// WildfireReferenceArms depend on neither the screened signs nor the scaler. On the paper's folds, a correct
// implementation has each within [WildfireTolerance] of the paper under each protocol.
var WildfireReferenceArms = []string{"GEO_ONLY", "WX_ONLY", "MC", "MONO_naive", "PHYS"}

const (
	// WildfireTolerance allows for the difference between two libraries of boosted trees.
	WildfireTolerance = 0.015
	// WildfireFloor is the paper's largest inversion.
	WildfireFloor = 0.0220
)
