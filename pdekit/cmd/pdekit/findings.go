package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/paper"
	"github.com/pdekit/lab/pdekit/progress"
	"github.com/pdekit/lab/pdekit/study"
	"github.com/pdekit/lab/pdekit/sweep"
)

// findingsJSON is the JSON of one of the first paper's experiments. Its rows are runs or, if it trains nothing, measures.
type findingsJSON[Row runRow | measureRow] struct {
	Settings string       `json:"settings"`
	Rows     []Row        `json:"rows"`
	Measures []measureRow `json:"measures,omitempty"`
	sweep.Count
}

type runRow struct {
	Family       string  `json:"family"`
	Series       string  `json:"series,omitempty"`
	Viscosity    float64 `json:"nu,omitempty"`
	Density      float64 `json:"density"`
	Noise        float64 `json:"noise"`
	Dt           float64 `json:"dt"`
	Width        int     `json:"width"`
	Points       int     `json:"points"`
	Trajectories int     `json:"trajectories"`
	Draw         int     `json:"draw,omitempty"`
	Arm          string  `json:"arm"`
	Seed         uint64  `json:"seed"`
	Error        number  `json:"error"`
	Rollout      number  `json:"rollout"`
	Chosen       string  `json:"chosen"`
	Diverged     int     `json:"diverged"`
}

type measureRow struct {
	Family   string  `json:"family"`
	Quantity string  `json:"quantity"`
	At       float64 `json:"at"`
	Value    number  `json:"value"`
}

func emitFindings(cmd *cobra.Command, result paper.Report) error {
	found := result.Found()
	var measures []measureRow
	for _, m := range found.Measures {
		measures = append(measures, measureRow{m.Family, m.Quantity, m.At, number(m.Value)})
	}
	if found.Conditions == nil {
		if sweep.Spreads(cmd.Context()) {
			progress.Note(cmd.Context(), "This experiment has no runs to share out, so all of it was computed here.")
		}
		return emit(cmd, findingsJSON[measureRow]{Settings: found.Settings, Rows: measures}, result.String())
	}
	out := findingsJSON[runRow]{Settings: found.Settings, Measures: measures, Count: found.Count}
	for _, c := range found.Conditions {
		for _, arm := range c.Arms {
			for _, run := range arm.Runs {
				out.Rows = append(out.Rows, runRow{
					c.Family.Name, c.Series, c.Viscosity, c.Density, c.Noise, c.Dt, c.Width, c.Points, c.Trajectories, c.Draw,
					arm.Name, run.Seed, number(run.OneStep), number(run.Rollout), run.Config.String(), run.Diverged,
				})
			}
		}
	}
	return emit(cmd, out, result.String())
}

const recordFlag = "record"

// checkRecord finds, before the work, what would keep the record from being written or would lose another file.
func checkRecord(cmd *cobra.Command) error {
	path := cmd.Flag(recordFlag).Value.String()
	if path == "" {
		return nil
	}
	if cmd.Flags().Changed("shard") {
		return usagef("a shard may end with no result to record: give --record to the command that merges the shards")
	}
	if err := checkOutput("--"+recordFlag, path); err != nil {
		return err
	}
	text, _ := os.ReadFile(path)
	if _, err := paper.DecodeRecord(text); len(text) > 0 && err != nil {
		return fmt.Errorf("%s exists and is not a record that this pdekit reads, so it is not replaced: choose another name", path)
	}
	return nil
}

// record writes a result to the file that --record names, if it names one.
func record(cmd *cobra.Command, scale study.Scale, flags *studyFlags, settings string, parts []fmt.Stringer, numbers paper.Numbers) error {
	path := cmd.Flag(recordFlag).Value.String()
	if path == "" {
		return nil
	}
	r, err := paper.NewRecord(settings, parts)
	if err != nil {
		return err
	}
	r.Invocation, r.Numbers = paper.Invocation{Experiment: experimentName(cmd), Scale: scale, Set: map[string]string{}}, numbers
	for _, set := range flags.sets {
		name, value, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(set), "")), "=")
		r.Set[name] = value
	}
	text, err := r.Encode()
	if err == nil {
		err = os.WriteFile(path, text, 0o644)
	}
	if err != nil {
		return fmt.Errorf("cannot write the record: %w", err)
	}
	return nil
}
