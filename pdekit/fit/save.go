package fit

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/backend"
	"github.com/pdekit/lab/pdekit/field"
	"github.com/pdekit/lab/pdekit/objective"
	"github.com/pdekit/lab/pdekit/surrogate"
)

// A saved model is the line "pdekit model 2", a line of JSON that holds a [description], the values, and a SHA-256 of
// all that. The values are little-endian float32: the weights, a probe state, and the change that the model makes to it.
// Format 1 differs only in its description.
const (
	modelMagic  = "pdekit model "
	modelFormat = "2"
	// maxModelBytes leaves room for the most weights, and as much again for the rest.
	maxModelBytes = 8 * surrogate.MaxWeights
)

// description is all of a saved model but its values.
type description struct {
	// Model is nil unless it is a built-in one. Format 1 has FNO in its place, with no name.
	Model      *surrogate.Description `json:"model"`
	FNO        *surrogate.Description `json:"fno,omitempty"`
	Axes       []savedAxis            `json:"axes"`
	Interval   float64                `json:"dt"`
	Mean       float64                `json:"mean"`
	Deviation  float64                `json:"deviation"`
	Parameters []parameter            `json:"parameters"`
	// Step scales the changes in a support set, and Masked says that the model reads a mask.
	Step   float64 `json:"step,omitempty"`
	Masked bool    `json:"masked,omitempty"`
}

type savedAxis struct {
	N      int     `json:"points"`
	Period float64 `json:"period"`
	Origin float64 `json:"origin"`
}

type parameter struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
}

func parametersOf(l *surrogate.Layout) []parameter {
	parameters := make([]parameter, len(l.Params))
	for i, p := range l.Params {
		parameters[i] = parameter{p.Name, p.Dims}
	}
	return parameters
}

func sameParameters(want, got []parameter) error {
	for i := range min(len(want), len(got)) {
		if want[i].Name != got[i].Name || !slices.Equal(want[i].Shape, got[i].Shape) {
			return fmt.Errorf("it asks for the parameter %q %v where %q %v was trained", got[i].Name, got[i].Shape, want[i].Name, want[i].Shape)
		}
	}
	if len(want) != len(got) {
		return fmt.Errorf("it asks for %d parameters where %d were trained", len(got), len(want))
	}
	return nil
}

// Save is [Predictor.Save]. It refuses a run that diverged.
func (t Trained) Save(ctx context.Context, path string) error {
	if t.Diverged {
		return fmt.Errorf("%s is not written, because training diverged: lower the rate or the penalty's weight", path)
	}
	return t.Predictor().Save(ctx, path)
}

// CheckSavePath returns what would stop a model from being saved there. A model replaces no file but another model.
func CheckSavePath(path string) error {
	if err := datasets.CheckWritable(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(modelMagic))))
	if len(start) > 0 && string(start) != modelMagic {
		return fmt.Errorf("%s exists and is not a saved model, so it is not replaced: choose another name", path)
	}
	return err
}

// Save writes the model to one file, which appears whole or not at all. It holds no training data.
func (m Predictor) Save(ctx context.Context, path string) error {
	if m.program == nil {
		return errUntrained
	}
	if err := CheckSavePath(path); err != nil {
		return err
	}
	grid, units := m.Grid(), m.program.data.units
	d := description{
		Axes:     []savedAxis{{grid.N, grid.Period, grid.Origin}, savedAxis(grid.Y)}[:len(grid.Dims())],
		Interval: units.Interval, Mean: units.Mean, Deviation: units.Deviation, Parameters: parametersOf(m.program.layout),
		Step: units.Step, Masked: m.program.layout.Masked,
	}
	if model, ok := m.program.layout.Description(); ok {
		d.Model = &model
	}
	state := m.probeState()
	change, err := m.change(ctx, state)
	if err != nil {
		return err
	}
	values := slices.Clone(m.weights)
	for _, v := range slices.Concat(state.Values, change.Values) {
		values = append(values, float32(v))
	}
	file := bytes.NewBufferString(modelMagic + modelFormat + "\n")
	if err := errors.Join(json.NewEncoder(file).Encode(d), binary.Write(file, binary.LittleEndian, values)); err != nil {
		return err
	}
	sum := sha256.Sum256(file.Bytes())
	if err := renameio.WriteFile(path, append(file.Bytes(), sum[:]...), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Load reads a saved model of a built-in kind. On the same backend and instruction set it predicts the same bits as the
// one that was saved. One that reads a support set then needs [Predictor.Given].
func Load(ctx context.Context, path string) (Predictor, error) { return LoadInto(ctx, path, nil) }

// LoadInto reads a saved model of any kind. A file cannot hold Go code, so the model is given again. It is refused
// unless it has the saved parameters and, with them, predicts what the saved one did for a state that the file keeps.
func LoadInto(ctx context.Context, path string, model surrogate.Model) (Predictor, error) {
	m, err := load(ctx, path, model)
	if err != nil {
		return Predictor{}, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return m, nil
}

var errDamaged = errors.New("it is damaged or cut short: copy it or save it again")

func load(ctx context.Context, path string, model surrogate.Model) (Predictor, error) {
	d, values, err := readModel(path)
	if err != nil {
		return Predictor{}, err
	}
	grid, count, ok := d.measure(len(values))
	if !ok {
		return Predictor{}, errDamaged
	}
	remedy := "give the model as it was when the file was saved"
	if model == nil {
		if d.Model == nil {
			return Predictor{}, errors.New("its model is a Go function, which a file cannot hold: give that function to fit.LoadInto in a notebook or program")
		}
		remedy = "open it with the release of pdekit that saved it"
		if model, err = d.Model.Model(); err != nil {
			return Predictor{}, fmt.Errorf("this release has no model %q: %s", d.Model.Name, remedy)
		}
	}
	b, err := backend.Default()
	if err != nil {
		return Predictor{}, err
	}
	m, err := newPredictor(b, model, grid, d.Masked, objective.Units{Mean: d.Mean, Deviation: d.Deviation, Interval: d.Interval, Step: d.Step}, values[:count])
	if err != nil {
		return Predictor{}, err
	}
	if err := sameParameters(d.Parameters, parametersOf(m.program.layout)); err != nil {
		return Predictor{}, fmt.Errorf("this is not the model that was saved, since %w: %s", err, remedy)
	}
	if m.ReadsSupport() && !(d.Step > 0) {
		return Predictor{}, errDamaged
	}
	state, want := fieldOf(grid, values[count:]), fieldOf(grid, values[count+grid.Points():])
	got, err := m.change(ctx, state)
	if err != nil {
		return Predictor{}, err
	}
	if !sameChange(got, want) {
		return Predictor{}, fmt.Errorf("this is not the model that was saved, since with the same weights it predicts something else: %s", remedy)
	}
	return m, nil
}

func fieldOf(grid field.Grid, values []float32) field.Field {
	f := field.Field{Grid: grid, Values: make([]float64, grid.Points())}
	for i := range f.Values {
		f.Values[i] = float64(values[i])
	}
	return f
}

// sameChange allows for another backend's rounding, and for a model that has no value on the probe state.
func sameChange(got, want field.Field) bool {
	if !finite(want.Norm()) {
		return !finite(got.Norm())
	}
	return got.Sub(want).Norm() <= 1e-4*want.Norm()+roundingOfState
}

// readModel reads a file whose format and checksum are right.
func readModel(path string) (d description, values []float32, err error) {
	file, err := os.Open(path)
	if err != nil {
		return d, nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader := bufio.NewReader(io.LimitReader(file, maxModelBytes))
	start, err := reader.Peek(len(modelMagic) + 8)
	line, _, whole := strings.Cut(string(start), "\n")
	switch format, ours := strings.CutPrefix(line, modelMagic); {
	case err != nil && !errors.Is(err, io.EOF):
		return d, nil, err
	case !ours:
		return d, nil, errors.New("it is not a saved pdekit model: give a file that Save or compare --save wrote")
	case whole && !slices.Contains([]string{"1", modelFormat}, strings.TrimSpace(format)):
		return d, nil, fmt.Errorf("it has format %q, and this release reads formats up to %s: use a newer pdekit", format, modelFormat)
	}
	all, err := io.ReadAll(reader)
	if err != nil {
		return d, nil, err
	}
	end := max(len(all)-sha256.Size, 0)
	sum, parts := sha256.Sum256(all[:end]), bytes.SplitN(all[:end], []byte("\n"), 3)
	if !bytes.Equal(sum[:], all[end:]) || len(parts) < 3 || json.Unmarshal(parts[1], &d) != nil {
		return d, nil, errDamaged
	}
	if d.FNO != nil {
		d.Model, d.FNO.Name = d.FNO, "fno"
	}
	values = make([]float32, len(parts[2])/4)
	_, err = binary.Decode(parts[2], binary.LittleEndian, values)
	return d, values, err
}

// measure returns the grid and the number of weights, and whether the description is sound and fits that many values.
func (d description) measure(values int) (grid field.Grid, weights int, ok bool) {
	if len(d.Axes) < 1 || len(d.Axes) > 2 || !(d.Interval > 0 && d.Deviation > 0) || d.Model != nil && (d.Model.Depth > len(d.Parameters) || d.Model.Heads > values) {
		return grid, 0, false
	}
	grid = field.Grid{N: d.Axes[0].N, Period: d.Axes[0].Period, Origin: d.Axes[0].Origin}
	if len(d.Axes) == 2 {
		grid.Y = field.Axis(d.Axes[1])
	}
	// Sizes are multiplied as floats, which cannot wrap round.
	size := func(dims []int) float64 {
		product := 1.0
		for _, n := range dims {
			product *= math.Abs(float64(n))
		}
		return product
	}
	count := 0.0
	for _, p := range d.Parameters {
		count += size(p.Shape)
	}
	return grid, int(count), count+2*size(grid.Dims()) == float64(values) && grid.Validate() == nil
}
