package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/price"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

// WildfireArms are those of Table I of "The Cost of a Physics Prior Is Bounded by the Ablation Gap".
// MONO_sc comes first of the priced arms, since the paper's headline price is its.
var WildfireArms = price.Arms{
	{Name: "MAJORITY"},
	{Name: "GEO_ONLY", Shielded: true},
	{Name: "WX_ONLY", Drivers: price.Unconstrained},
	{Name: "MC", Drivers: price.Unconstrained, Shielded: true},
	{Name: "MONO_sc", Drivers: price.Screened, Shielded: true},
	{Name: "MONO_naive", Drivers: price.Declared, Shielded: true},
	{Name: "PHYS", Drivers: price.Declared},
	{Name: "PHYS_sc", Drivers: price.Screened},
	{Name: "MIB", Drivers: price.Screened, Shielded: true, Auxiliary: price.Unconstrained},
	{Name: "MIB_fp", Drivers: price.Screened, Shielded: true, Auxiliary: price.Rising},
	{Name: "MIB_fm", Drivers: price.Screened, Shielded: true, Auxiliary: price.Falling},
}

// WildfireProtocols is the validation ladder.
var WildfireProtocols = []string{"iid", "point", "spatial"}

// WildfireConfig is one row of Table II.
type WildfireConfig struct {
	Tag, About string
	// Block is the side of a spatial block, in degrees.
	Block float64
	Gate  price.Gate
	// SolarDriver makes sunshine a fifth driver, in place of the auxiliary channel.
	SolarDriver bool
	// FourClasses parts forest from natural fires, and drops those of peat.
	FourClasses bool
	// Repeat marks a configuration that should equal the headline, and so stays out of the ledger.
	// Replicate is as in [price.Study].
	Repeat    bool
	Replicate int
}

// WildfireConfigs are the paper's nine. The first is the headline.
var WildfireConfigs = []WildfireConfig{
	{Tag: "ctx", About: "the headline", Block: 2},
	{Tag: "b1", About: "small blocks, where coordinates shield most", Block: 1},
	{Tag: "b2", About: "the headline fitted again, to check that it is deterministic", Block: 2, Repeat: true, Replicate: 1},
	{Tag: "b5", About: "larger blocks", Block: 5},
	{Tag: "b10", About: "the largest blocks", Block: 10},
	{Tag: "closed", About: "the gate is kept shut", Block: 2, Gate: price.GateShut},
	{Tag: "glob", About: "the gate is decided once, on all rows", Block: 2, Gate: price.GateOnAllRows, Repeat: true},
	{Tag: "drv", About: "sunshine is a fifth driver", Block: 2, SolarDriver: true},
	{Tag: "k5", About: "four classes, without peat fires", Block: 2, FourClasses: true},
}

// WildfireConfigsNamed returns the configurations with these tags.
func WildfireConfigsNamed(tags ...string) ([]WildfireConfig, error) {
	return named("configuration", WildfireConfigs, func(c WildfireConfig) string { return c.Tag }, tags)
}

// named picks from a list by name, regardless of case, in the list's order.
func named[T any](kind string, all []T, name func(T) string, wanted []string) (picked []T, err error) {
	var names []string
	for _, item := range all {
		if names = append(names, name(item)); slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, name(item)) }) {
			picked = append(picked, item)
		}
	}
	for _, w := range wanted {
		if !slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(w, n) }) {
			return nil, fmt.Errorf("there is no %s %q: choose from %s", kind, w, strings.Join(names, ", "))
		}
	}
	return picked, nil
}

// Wildfire is the paper's study: hard monotone constraints on the weather, for the severity of 26,681 fires.
type Wildfire struct {
	Scale   study.Scale
	Configs []WildfireConfig
	// Protocols and Arms name those to run, and empty means all. An arm brings its reference, its ablation and,
	// if none has a price, the arm with the textbook signs.
	Protocols, Arms []string
	// PaperFolds uses the paper's folds wherever it has them. Those of point and spatial are not stratified.
	PaperFolds bool
	// BatchScaler repeats the paper's fault of that name: see [price.Auxiliary].
	BatchScaler bool
	// Trees and Foldings, if not 0, replace the scale's.
	Trees, Foldings int
	// Stride keeps one row in so many.
	Stride int
	// Synthetic puts [datasets.SyntheticFires] in place of the real table.
	Synthetic bool
}

// WildfireAt returns the study at a scale. Only smoke scale cuts anything.
func WildfireAt(s study.Scale) Wildfire {
	return Wildfire{Scale: s, Configs: slices.Clone(WildfireConfigs), Stride: study.Pick(s, 12, 1, 1)}
}

// OrSynthetic returns the study on the synthetic table if the real one has not been fetched.
func (w Wildfire) OrSynthetic() Wildfire {
	_, err := datasets.Wildfire.Find()
	w.Synthetic = w.Synthetic || errors.Is(err, datasets.ErrNotFetched)
	return w
}

// String says what the scale is and how the settings differ from the paper's.
func (w Wildfire) String() string {
	var cuts []string
	for _, cut := range []struct {
		made bool
		text string
	}{
		{w.Synthetic, "SYNTHETIC data"},
		{w.Stride > 1, fmt.Sprintf("one row in %d", w.Stride)},
		{w.trees() != paperTrees, fmt.Sprintf("trees %d (paper %d)", w.trees(), paperTrees)},
		{len(w.Configs) != len(WildfireConfigs), fmt.Sprintf("configurations %d (paper %d)", len(w.Configs), len(WildfireConfigs))},
		{len(w.Protocols) > 0, "protocols " + strings.Join(w.Protocols, " and ")},
		{len(w.Arms) > 0, "arms " + strings.Join(w.Arms, " and ")},
		{!w.PaperFolds, "our stratified folds"}, {w.PaperFolds && !w.Synthetic, "the paper's folds"}, {w.PaperFolds && w.Synthetic, "unstratified folds"},
		{!w.BatchScaler, "the training scaler"}, {w.BatchScaler, "the paper's batch scaler"},
	} {
		if cut.made {
			cuts = append(cuts, cut.text)
		}
	}
	return fmt.Sprintf("Scale %s: %s.", w.Scale, strings.Join(cuts, ", "))
}

const paperTrees = 300

func (w Wildfire) trees() int {
	return cmp.Or(w.Trees, price.Study{}.At(w.Scale).Learner.Trees, paperTrees)
}

// syntheticRows is the size of the table that stands in for the real one.
const syntheticRows = 24000

// Table returns all the rows of the study's table.
func (w Wildfire) Table() (datasets.Table, error) {
	if w.Synthetic {
		return datasets.SyntheticFires(syntheticRows, 0), nil
	}
	path, err := datasets.Wildfire.Find()
	if err != nil {
		return datasets.Table{}, err
	}
	return datasets.OpenTable(path)
}

// Question returns the configuration's target, prior and ladder.
func (c WildfireConfig) Question() price.Question {
	place := []string{"lat", "lon"}
	q := price.Question{
		Target: "type_name", Order: []string{"Controlled burn", "Uncontrolled burn", "Forest fire=Natural fire=Peat fire"},
		Monotone: []string{"temperature_c=+", "relative_humidity=-", "wind_speed_ms=+", "precipitation_mm=-"},
		Free:     place, Point: place, Blocks: place, BlockSize: c.Block, Auxiliary: "solar_radiation",
	}
	if c.SolarDriver {
		q.Monotone, q.Auxiliary = append(q.Monotone, q.Auxiliary+"=+"), ""
	}
	if c.FourClasses {
		q.Order = append(q.Order[:2], "Forest fire", "Natural fire")
	}
	return q
}

// peat is the type_id of the fires that [WildfireConfig.FourClasses] drops.
const peat = 2

// Study returns one configuration's study of the table that [Wildfire.Table] gives.
func (w Wildfire) Study(t datasets.Table, c WildfireConfig) (price.Study, error) {
	kinds, err := t.Numbers("type_id")
	if err != nil {
		return price.Study{}, err
	}
	// The stride counts within each kind of fire, so that the rare ones stay.
	seen, kept := map[float64]int{}, make([]bool, t.Len())
	for row, kind := range kinds.Values {
		kept[row] = seen[kind]%max(w.Stride, 1) == 0 && (!c.FourClasses || kind != peat)
		seen[kind]++
	}
	s, err := c.Question().Study(t.Where(func(row int) bool { return kept[row] }))
	if err != nil {
		return s, err
	}
	s = s.At(w.Scale)
	s.Learner.Trees, s.Foldings, s.Replicate, s.Notes = w.trees(), cmp.Or(w.Foldings, s.Foldings), c.Replicate, nil
	s.Auxiliary.Gate, s.Auxiliary.BatchScaler = c.Gate, w.BatchScaler
	if s.Arms, err = w.arms(); err != nil {
		return s, err
	}
	if len(w.Protocols) > 0 {
		if s.Protocols, err = named("protocol", s.Protocols, func(p price.Protocol) string { return p.Name }, w.Protocols); err != nil {
			return s, err
		}
	}
	if w.PaperFolds {
		err = w.usePaperFolds(&s, c, kept)
	}
	return s, err
}

// Check returns an error if the study has no configuration, or names an arm or a protocol that there is not.
func (w Wildfire) Check() error {
	if len(w.Configs) == 0 {
		return errors.New("the wildfire study has no configuration: start from paper.WildfireAt")
	}
	_, armErr := w.arms()
	_, err := named("protocol", WildfireProtocols, func(name string) string { return name }, w.Protocols)
	return cmp.Or(armErr, err)
}

func (w Wildfire) arms() (price.Arms, error) {
	name := func(a price.Arm) string { return a.Name }
	arms, err := named("arm", WildfireArms, name, w.Arms)
	if len(arms) == 0 {
		return slices.Clone(WildfireArms), err
	}
	var names []string
	for _, a := range arms {
		names = append(names, a.Name, WildfireArms[WildfireArms.Reference(a)].Name, WildfireArms[WildfireArms.Ablation(a)].Name)
	}
	if !slices.ContainsFunc(arms, price.Arm.Priced) {
		names = append(names, map[bool]string{true: "MONO_naive", false: "PHYS"}[arms[0].Shielded])
	}
	return named("arm", WildfireArms, name, names)
}

// WildfireRun is the result of one configuration.
type WildfireRun struct {
	Config WildfireConfig
	price.Result
}

// WildfireResult holds the runs. Each cell's floor takes in its protocol's inversions in every configuration.
type WildfireResult struct {
	Wildfire Wildfire
	Runs     []WildfireRun
	sweep.Count
}

// Run fits whatever the store lacks. Configurations share the fits that they have in common.
func (w Wildfire) Run(ctx context.Context) (WildfireResult, error) {
	r := WildfireResult{Wildfire: w}
	if err := w.Check(); err != nil {
		return r, err
	}
	t, err := w.Table()
	if err != nil {
		return r, err
	}
	studies := make([]price.Study, len(w.Configs))
	for i, c := range w.Configs {
		if studies[i], err = w.Study(t, c); err != nil {
			return r, err
		}
		if len(w.Configs) > 1 {
			studies[i].Name = fmt.Sprintf("%s, %d of %d", c.Tag, i+1, len(w.Configs))
		}
	}
	// One round of shards, or one array, does every configuration.
	fitted := 0
	if sweep.Spreads(ctx) {
		if fitted, err = price.Spread(ctx, studies...); err != nil {
			return r, err
		}
	}
	for i, c := range w.Configs {
		result, err := studies[i].Run(ctx)
		if err != nil {
			return r, fmt.Errorf("configuration %s: %w", c.Tag, err)
		}
		r.Runs, r.Trained, r.Reused = append(r.Runs, WildfireRun{c, result}), r.Trained+result.Trained, r.Reused+result.Reused
	}
	r.Count = r.Crediting(fitted)
	ledger := r.Ledger()
	for _, run := range r.Runs {
		for i, c := range run.Cells {
			run.Cells[i].Floor = max(c.Floor, ledger.Under(c.Protocol).Floor())
		}
	}
	return r, nil
}

// Ledger returns the certified comparisons of every configuration but the repeats.
func (r WildfireResult) Ledger() (l price.Ledger) {
	for _, run := range r.distinct() {
		l = append(l, run.Ledger()...)
	}
	return l
}

// distinct returns the runs without those that repeat the first.
func (r WildfireResult) distinct() []WildfireRun {
	return append(r.Runs[:1:1], slices.DeleteFunc(slices.Clone(r.Runs[1:]), func(run WildfireRun) bool {
		return run.Config.Repeat && r.Runs[0].Config == WildfireConfigs[0]
	})...)
}
