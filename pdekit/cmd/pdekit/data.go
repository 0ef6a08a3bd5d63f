package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pdekit/lab/datasets"
	"github.com/pdekit/lab/pdekit/equation"
	"github.com/pdekit/lab/pdekit/progress"
)

// problemFlags are the flags of the commands that take an equation and a data file.
type problemFlags struct {
	text  string
	coefs []string
	file  datasets.Options
}

func (p *problemFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&p.text, "equation", "", `the equation, such as "u_t = -u*u_x + nu*u_xx" (required)`)
	flags.StringSliceVar(&p.coefs, "coef", nil, "a coefficient's `NAME=VALUE`; repeat it for each name")
	flags.Var((*positiveFlag)(&p.file.Period), "period", "the length of the domain, if the file has no x")
	flags.Var((*positiveFlag)(&p.file.PeriodY), "period-y", "its length in y, if the file has no y")
	flags.Var((*positiveFlag)(&p.file.Dt), "dt", "the time between snapshots, if the file has no t")
	flags.StringVar(&p.file.Var, "var", "", "the variable that holds u, if more than one could")
	flags.StringVar(&p.file.Axes, "axes", "", "u's axes in order, such as x,time or trajectory,time,x,y, if the file does not tell")
	flags.Var(&p.file.Trajectories, "trajectories", "which to read: 64, 100:164 or all; without it, all of a small file and the first 64 of a large one")
	flags.Var(&p.file.Snapshots, "snapshots", "which to read: 50, 10:60 or ::2; without it, all")
	flags.BoolVar(&p.file.Periodic, "periodic", false, "accept a field that does not look periodic, such as one whose shock stays on the boundary")
}

// oneFile accepts the arguments of such a command.
func oneFile(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one data file, not %d, and put the equation in quotes", len(args))
	}
	return nil
}

// equation returns the equation with the --coef values bound, and notes its warnings.
func (p *problemFlags) equation(ctx context.Context) (equation.Equation, error) {
	eq, err := p.parse()
	if err != nil {
		return eq, err
	}
	for _, warning := range eq.Warnings() {
		progress.Note(ctx, warning)
	}
	return eq, nil
}

func (p *problemFlags) parse() (equation.Equation, error) {
	if p.text == "" {
		return equation.Equation{}, usagef(`give the equation, as in --equation "u_t = -u*u_x + 0.1*u_xx"`)
	}
	eq, err := equation.Parse(p.text)
	if err != nil {
		return eq, usagef("--equation: %w", err)
	}
	given := map[string]bool{}
	for _, coef := range p.coefs {
		name, number, _ := strings.Cut(coef, "=")
		name = strings.TrimSpace(name)
		value, err := equation.Number(number)
		if err != nil {
			return eq, usagef("--coef %q is not a name and a number: write it as --coef nu=0.02", coef)
		}
		if given[name] {
			return eq, usagef("--coef gives %s twice: keep one value", name)
		}
		given[name] = true
		if eq = eq.With(name, value); eq.Err() != nil {
			return eq, usagef("--coef %s: %w", coef, eq.Err())
		}
	}
	return eq, nil
}

// open reads a data file and notes how it was read. The result's Coefs are exactly the equation's unbound names.
func (p *problemFlags) open(ctx context.Context, path string) (datasets.File, error) {
	eq, err := p.parse()
	if err != nil {
		return datasets.File{}, err
	}
	file, err := datasets.Open(path, p.file)
	if err != nil {
		return file, err
	}
	if file, err = file.For(eq); errors.Is(err, datasets.ErrNoValue) {
		return file, usagef("%s: %w", path, err)
	} else if err != nil {
		return file, err
	}
	for _, note := range file.Notes {
		progress.Note(ctx, path+": "+note)
	}
	return file, nil
}

// positiveFlag is a number that is zero unless given, so that a zero on the command line cannot pass for "not given".
type positiveFlag float64

func (f *positiveFlag) String() string { return fmt.Sprint(float64(*f)) }
func (f *positiveFlag) Type() string   { return "number" }

func (f *positiveFlag) Set(text string) error {
	value, err := equation.Number(text)
	if err != nil || value <= 0 {
		return errors.New("give a positive number, such as 0.5, 1e-3 or 2*pi")
	}
	*f = positiveFlag(value)
	return nil
}
