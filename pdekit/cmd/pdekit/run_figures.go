package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/figure"
)

const figuresFlag = "figures"

// checkFigures makes the folder that --figures names, so that a fault in it shows before the work.
func checkFigures(cmd *cobra.Command) error {
	dir := cmd.Flag(figuresFlag).Value.String()
	if dir == "" {
		return nil
	}
	if cmd.Flags().Changed("shard") {
		return usagef("a shard may end with no result to draw: give --%s to the command that merges the shards", figuresFlag)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("--%s needs a folder that you can write to: %w", figuresFlag, err)
	}
	return datasets.CheckWritable(filepath.Join(dir, figureName(cmd, 1)+".png"))
}

func figureName(cmd *cobra.Command, n int) string {
	return fmt.Sprintf("%s-%02d", experimentName(cmd), n)
}

// saveFigures draws a result's figures and animations into that folder, if there is one.
func saveFigures(cmd *cobra.Command, parts []fmt.Stringer) error {
	dir, n := cmd.Flag(figuresFlag).Value.String(), 0
	if dir == "" {
		return nil
	}
	next := func(extension string) string {
		n++
		return filepath.Join(dir, figureName(cmd, n)+extension)
	}
	var err error
	for _, part := range parts {
		switch part := part.(type) {
		case figure.Figure:
			err = errors.Join(err, part.Save(next(".png")))
		case figure.Animation:
			err = errors.Join(err, part.Save(next(".gif")))
		}
	}
	return err
}
