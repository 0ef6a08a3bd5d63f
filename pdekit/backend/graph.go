package backend

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/pdekit/lab/pdekit/backend/internal/trace"
)

// Catch runs f, which builds or runs a graph, and returns the panic that GoMLX reports a failure by as an error.
func Catch(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = oneLine{cause}
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	f()
	return nil
}

// oneLine hides the stack trace that some of GoMLX's messages have printed into them.
type oneLine struct{ error }

func (e oneLine) Error() string {
	line, _, _ := strings.Cut(e.error.Error(), "\n")
	return line
}

func (e oneLine) Unwrap() error { return e.error }

// Build makes the parameters and operations of a graph, and returns its outputs.
type Build func(g *graph.Graph) []*graph.Node

// Compile builds a graph and compiles it for b.
func (b Backend) Compile(build Build) (*graph.Graph, error) { return compile(b.Backend, build) }

func compile(b compute.Backend, build Build) (g *graph.Graph, err error) {
	if panicked := Catch(func() {
		g = graph.NewGraph(b, "pdekit")
		err = g.Compile(build(g)...)
	}); panicked != nil {
		return nil, panicked
	}
	return g, err
}

// Digest builds a graph without compiling it, and identifies what it computes:
// every operation that reaches an output, with its arguments and shape, and the value of every constant.
func (b Backend) Digest(build Build) ([sha256.Size]byte, error) {
	r := &recorder{Backend: b.Backend, capabilities: trace.Capabilities(b.Capabilities())}
	_, err := compile(r, build)
	return r.sum, err
}

type recorder struct {
	compute.Backend
	capabilities compute.Capabilities
	sum          trace.Sum
}

func (r *recorder) Capabilities() compute.Capabilities { return r.capabilities }

func (r *recorder) Builder(name string) compute.Builder {
	return trace.NewBuilder(r.Backend.Builder(name), func(p *trace.Program) (compute.Executable, error) {
		r.sum = p.Sum()
		return nil, checkProducts(p)
	})
}

// checkProducts refuses the products that GoMLX differentiates wrongly. Its rule takes the summed axes of each factor
// to be listed in rising order, and gives a transposed gradient, with no error, if they are not but have equal lengths.
func checkProducts(p *trace.Program) error {
	for _, op := range p.Ops {
		if op.Name == "DotGeneral" && (!slices.IsSorted(op.Args[0].([]int)) || !slices.IsSorted(op.Args[2].([]int))) {
			return fmt.Errorf("a product sums axes %v against axes %v, for which GoMLX's gradient is wrong: transpose a factor so that both lists rise", op.Args[0], op.Args[2])
		}
	}
	return nil
}
