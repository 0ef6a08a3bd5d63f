package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/paper"
)

func init() { register(newClaimsCommand) }

type claimsJSON struct {
	Claims []claimJSON `json:"claims"`
}

type claimJSON struct {
	ID         string       `json:"id"`
	Statement  string       `json:"statement"`
	Source     string       `json:"source"`
	Experiment string       `json:"experiment"`
	Kind       paper.Kind   `json:"kind"`
	Rule       string       `json:"rule"`
	Paper      string       `json:"paper"`
	Ours       *string      `json:"ours"`
	Status     paper.Status `json:"status"`
	Cut        string       `json:"cut,omitempty"`
	Note       string       `json:"note,omitempty"`
	Origin     string       `json:"origin,omitempty"`
	Cases      []caseJSON   `json:"cases"`
}

type caseJSON struct {
	Name  string       `json:"name"`
	Paper estimateJSON `json:"paper"`
	Ours  estimateJSON `json:"ours"`
	Meets bool         `json:"meets"`
	Cut   string       `json:"cut,omitempty"`
}

type estimateJSON struct {
	Value number `json:"value"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

func newClaimJSON(r paper.Ruling) claimJSON {
	out := claimJSON{
		ID: r.ID, Statement: r.Statement, Source: r.Source, Experiment: r.Experiment, Kind: r.Kind, Rule: r.Kind.Rule(),
		Paper: r.Paper(), Status: r.Status, Cut: r.Cut, Note: r.Note, Origin: r.Origin,
	}
	if r.Measured() {
		out.Ours = new(r.Ours())
	}
	for _, c := range r.Cases {
		out.Cases = append(out.Cases, caseJSON{
			c.Name, estimateJSON{number(c.Paper.Value), number(c.Paper.Low), number(c.Paper.High)},
			estimateJSON{number(c.Ours.Value), number(c.Ours.Low), number(c.Ours.High)}, r.Kind.Holds(c.Paper, c.Ours), c.Cut,
		})
	}
	return out
}

func newClaimsCommand() *cobra.Command {
	var markdown bool
	cmd := &cobra.Command{
		Use:   "claims [RECORD...]",
		Short: "Set each claim of the two papers beside the recorded result",
		Long: "Set each claim of the two papers beside the recorded result.\n\n" +
			"With no argument the records are those that pdekit ships. Given your own, from pdekit run --record,\nit lists only the claims that they bear on, judged by them alone.",
		Example: "  pdekit claims\n  pdekit run closure --record mine.json && pdekit claims mine.json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if markdown && cmd.Flags().Changed(jsonFlag) {
				return usagef("--markdown and --json are two forms of one list: keep one")
			}
			ledger, err := ledgerOf(paths)
			if err != nil {
				return err
			}
			var out claimsJSON
			for _, r := range ledger {
				out.Claims = append(out.Claims, newClaimJSON(r))
			}
			if markdown {
				return emit(cmd, out, ledger.Markdown())
			}
			return emit(cmd, out, ledger.String())
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write tables in Markdown")
	return cmd
}

// ledgerOf judges the records in some files, or those that pdekit ships if there are none.
func ledgerOf(paths []string) (paper.Ledger, error) {
	records := make([]paper.Record, len(paths))
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the record: %w. Write one with pdekit run NAME --record FILE", err)
		}
		if records[i], err = paper.DecodeRecord(text); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if records[i].Format == 1 {
			return nil, fmt.Errorf("%s is a record of format 1, which keeps no numbers to judge: repeat its pdekit run, which finds the runs in the store", path)
		}
	}
	ledger, err := paper.Claims(records...)
	if err != nil || len(paths) == 0 {
		return ledger, err
	}
	if ledger = slices.DeleteFunc(ledger, func(r paper.Ruling) bool { return !r.Measured() }); len(ledger) == 0 {
		return nil, fmt.Errorf("no claim is about the conditions in %s: pdekit claims lists them all", strings.Join(paths, " or "))
	}
	return ledger, nil
}
