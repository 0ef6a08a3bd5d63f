package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/pdekit/store"
)

func init() { register(newStoreCommand) }

func newStoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "store",
		Short: "List what the result store holds, with sizes, or prune it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := store.Open(cmd.Context())
			if err != nil {
				return err
			}
			entries, err := s.List(cmd.Context())
			if err != nil {
				return err
			}
			return emitEntries(cmd, s, entries, "The result store is "+s.Dir())
		},
	}
	cmd.AddCommand(newPruneCommand())
	return cmd
}

// mostDays is a century, which a Duration holds.
const mostDays = 36500

func newPruneCommand() *cobra.Command {
	var p store.Pruning
	var kinds []string
	var days float64
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove damaged and abandoned files from the result store, and any entries that the flags choose",
		Example: "  pdekit store prune --unused-days 30\n  pdekit store prune --kind checkpoint --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if p.Unused = time.Duration(days * float64(24*time.Hour)); cmd.Flags().Changed("unused-days") && !(days <= mostDays && p.Unused > 0) {
				return usagef("--unused-days is %g: give a number above 0 and up to %d, or --all", days, mostDays)
			}
			if cmd.Flags().Changed("kind") && len(kinds) == 0 {
				return usagef("--kind is empty: name a kind that `pdekit store` lists")
			}
			for _, kind := range kinds {
				p.Kinds = append(p.Kinds, store.Kind(kind))
			}
			s, err := store.Open(cmd.Context())
			if err != nil {
				return err
			}
			removed, err := s.Prune(cmd.Context(), p)
			if err != nil {
				return err
			}
			heading := "Removed from " + s.Dir()
			if p.DryRun {
				heading = "Without --dry-run, this would be removed from " + s.Dir()
			}
			if !p.All && p.Kinds == nil && p.Unused == 0 {
				heading = "Sound entries stay unless --unused-days, --kind or --all chooses them.\n" + heading
			}
			return emitEntries(cmd, s, removed, heading)
		},
	}
	cmd.Flags().Float64Var(&days, "unused-days", 0, "remove the entries that have not been used for this many `DAYS`")
	cmd.Flags().StringSliceVar(&kinds, "kind", nil, "remove the entries of these `KINDS`: run, checkpoint, score, fit, pointer, solved or other; with --unused-days, only the unused ones")
	cmd.Flags().BoolVar(&p.All, "all", false, "remove every entry")
	cmd.Flags().BoolVar(&p.DryRun, "dry-run", false, "only say what would be removed")
	cmd.MarkFlagsMutuallyExclusive("all", "kind")
	cmd.MarkFlagsMutuallyExclusive("all", "unused-days")
	return cmd
}

type sizeJSON struct {
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
}

type storeJSON struct {
	Dir string `json:"dir"`
	sizeJSON
	Kinds   map[store.Kind]sizeJSON `json:"kinds"`
	Entries store.Entries           `json:"entries"`
}

func emitEntries(cmd *cobra.Command, s store.Store, entries store.Entries, heading string) error {
	result := storeJSON{s.Dir(), sizeJSON{len(entries), entries.Bytes()}, map[store.Kind]sizeJSON{}, entries}
	for kind, some := range entries.ByKind() {
		result.Kinds[kind] = sizeJSON{len(some), some.Bytes()}
	}
	return emit(cmd, result, fmt.Sprintf("%s\n\n%s", heading, entries))
}
