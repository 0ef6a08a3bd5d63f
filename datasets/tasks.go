package datasets

import (
	"fmt"
	"strings"

	"github.com/pdekit/lab/pdekit/field"
)

// JoinTasks returns the data sets as one, in which the trajectories of set i are task i in every split.
// See [field.JoinTasks].
func JoinTasks(sets ...Splits) (Splits, error) {
	var all Splits
	var names []string
	var parts [3][]field.Trajectories
	for _, s := range sets {
		names, all.Notes, all.Forecast = append(names, s.Name), append(all.Notes, s.Notes...), all.Forecast || s.Forecast
		for i, part := range []field.Trajectories{s.Train, s.Validation, s.Test} {
			parts[i] = append(parts[i], part)
		}
	}
	all.Name = strings.Join(names, " + ")
	for i, to := range []*field.Trajectories{&all.Train, &all.Validation, &all.Test} {
		var err error
		if *to, err = field.JoinTasks(parts[i]...); err != nil {
			return Splits{}, fmt.Errorf("cannot join the data sets: %w", err)
		}
	}
	return all, nil
}
