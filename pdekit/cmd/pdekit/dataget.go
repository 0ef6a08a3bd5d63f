package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/table"
)

func init() { register(newDataCommand) }

func newDataCommand() *cobra.Command {
	data := &cobra.Command{
		Use:   "data",
		Short: "List the public data sets, or download one",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return listData(cmd) },
	}
	data.AddCommand(&cobra.Command{
		Use:     "get NAME...",
		Short:   "Download a public data set from its pinned address into PDEKIT_DATA, and check its hash",
		Example: "  pdekit data get wildfire",
		RunE:    getData,
	})
	return data
}

type fileJSON struct {
	Name       string `json:"name"`
	Path       string `json:"path"`
	URL        string `json:"url"`
	SHA256     string `json:"sha256"`
	Present    bool   `json:"present"`
	Downloaded bool   `json:"downloaded"`
}

func listData(cmd *cobra.Command) error {
	t := table.Table{Header: []string{"name", "what", "where"}}
	var files []fileJSON
	for _, p := range datasets.PublicFiles {
		where, err := p.Find()
		if files = append(files, fileJSON{p.Name, where, p.URL, p.SHA256, err == nil, false}); err != nil {
			where = err.Error()
		}
		t.Rows = append(t.Rows, []string{p.Name, p.About, where})
	}
	return emit(cmd, map[string][]fileJSON{"files": files}, t.String())
}

// publicFilesNamed finds files by their name, their file's or their folder's.
func publicFilesNamed(names []string) (found []datasets.Public, err error) {
	var known []string
	for _, p := range datasets.PublicFiles {
		known = append(known, p.Name)
	}
	if len(names) == 0 {
		return nil, usagef("name a data set: there are %s", strings.Join(known, ", "))
	}
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(datasets.PublicFiles), func(p datasets.Public) bool {
			return !strings.EqualFold(name, p.Name) && !strings.EqualFold(name, path.Base(p.File)) && !strings.EqualFold(name, path.Dir(p.File))
		})
		if len(matches) == 0 {
			return nil, usagef("there is no data set %q: there are %s", name, strings.Join(known, ", "))
		}
		found = append(found, matches...)
	}
	return found, nil
}

func getData(cmd *cobra.Command, names []string) error {
	wanted, err := publicFilesNamed(names)
	if err != nil {
		return err
	}
	var files []fileJSON
	var lines []string
	for _, p := range wanted {
		where, downloaded, err := p.Get(cmd.Context())
		if err != nil {
			return err
		}
		files = append(files, fileJSON{p.Name, where, p.URL, p.SHA256, true, downloaded})
		lines = append(lines, fmt.Sprintf("%s %s, and its hash is right. It holds %s.", where, map[bool]string{true: "was downloaded", false: "is already there"}[downloaded], p.About))
	}
	return emit(cmd, map[string][]fileJSON{"files": files}, strings.Join(lines, "\n"))
}
