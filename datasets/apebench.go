package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

var apebenchName = regexp.MustCompile(`^(.*)_(train|test)\.npy$`)

// apebenchLayout reads NAME_train.npy or NAME_test.npy as [sample, time, channel, x, ...] if NAME.json is beside it.
// That file has the period and the time step of a physical scenario.
func apebenchLayout(u variable, path string) variable {
	name := apebenchName.FindStringSubmatch(path)
	if name == nil || len(u.shape) < 4 || len(u.shape) > 6 {
		return u
	}
	var settings struct {
		Info *struct {
			Extent float64 `json:"domain_extent"`
			Dt     float64 `json:"dt"`
		} `json:"info"`
	}
	text, err := os.ReadFile(name[1] + ".json")
	if err == nil {
		err = json.Unmarshal(text, &settings)
	}
	beside := filepath.Base(name[1] + ".json")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		u.refusal = fmt.Errorf("cannot read APEBench's settings in %s (%w): repair that file or move it away", beside, err)
	}
	if settings.Info == nil {
		return u
	}
	axes, shape := namedAxes("trajectory", "time", "channel", "x", "y", "z")[:len(u.shape)], asKnown(u, u.shape)
	even := func(key string, step float64, n int) *variable {
		if !positive(step) {
			return nil
		}
		return new(computed(key+" in "+beside, func(i int) float64 { return float64(i) * step }, n))
	}
	axes[1].coordinate = even("dt", settings.Info.Dt, shape[1])
	for i := 3; i < len(axes); i++ {
		axes[i].coordinate = even("domain_extent", settings.Info.Extent/float64(shape[i]), shape[i])
	}
	u.axes, u.distinctEnds, u.periodic = asKnown(u, axes), true, true
	u.notes = []string{"it is read as APEBench data, with the settings in " + beside}
	return u
}
