package backend

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

func goBackend(t *testing.T) Backend {
	b, err := Open("go")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func parameter(g *graph.Graph, name string, dims ...int) *graph.Node {
	return graph.Parameter(g, name, shapes.Make(dtypes.Float32, dims...))
}

func TestDigestSeesEveryChangeThatMatters(t *testing.T) {
	b := goBackend(t)
	digest := func(name string, f func(x, y *graph.Node) *graph.Node) [32]byte {
		sum, err := b.Digest(func(g *graph.Graph) []*graph.Node {
			return []*graph.Node{f(parameter(g, name, 64, 64), parameter(g, "y", 64, 64))}
		})
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	filter := func(entry float32) func(x, _ *graph.Node) *graph.Node {
		return func(x, _ *graph.Node) *graph.Node {
			taps := make([]float32, 64)
			taps[41] = entry
			return graph.DotProduct(x, graph.Const(x.Graph(), taps))
		}
	}
	branch := func(f func(*graph.Node) *graph.Node) func(x, y *graph.Node) *graph.Node {
		return func(x, y *graph.Node) *graph.Node {
			of := func(n *graph.Node) *graph.Function {
				return graph.NewClosure(x.Graph(), func(*graph.Graph) []*graph.Node { return []*graph.Node{f(n)} })
			}
			return graph.If(graph.IsFinite(graph.ReduceAllSum(x)), of(x), of(y))[0]
		}
	}
	variants := []func(x, y *graph.Node) *graph.Node{
		graph.Add, graph.Sub, func(x, y *graph.Node) *graph.Node { return graph.Sub(y, x) },
		func(x, _ *graph.Node) *graph.Node { return graph.ReduceSum(x, 0) },
		func(x, _ *graph.Node) *graph.Node { return graph.ReduceSum(x, 1) },
		filter(1), filter(1.0000001), branch(graph.Sin), branch(graph.Cos),
	}
	seen := map[[32]byte]int{}
	for i, f := range variants {
		sum := digest("x", f)
		if j, ok := seen[sum]; ok {
			t.Errorf("variants %d and %d have one digest", j, i)
		}
		seen[sum] = i
		if digest("renamed", func(x, y *graph.Node) *graph.Node { graph.Exp(y); return f(x, y) }) != sum {
			t.Errorf("variant %d: a name or dead code changed the digest", i)
		}
	}
}

// If the first half fails, GoMLX has mended its gradient, and checkProducts can go.
func TestProductsThatGoMLXDifferentiatesWronglyAreRefused(t *testing.T) {
	b := goBackend(t)
	trace := func(g *graph.Graph) []*graph.Node {
		x := parameter(g, "x", 1, 2, 2)
		product := graph.DotGeneral(x, []int{1, 2}, nil, graph.Const(g, [][][]float32{{{1}, {2}}, {{3}, {4}}}), []int{1, 0}, nil)
		return autodiff.Gradient(graph.ReduceAllSum(product), x)
	}
	g, err := b.Compile(trace)
	if err != nil {
		t.Fatal(err)
	}
	if got := tensors.MustCopyFlatData[float32](g.Run([][][]float32{{{0, 0}, {0, 0}}})[0]); got[1] == 3 {
		t.Errorf("the gradient %v is right", got)
	}
	if _, err := b.Digest(trace); err == nil || !strings.Contains(err.Error(), "transpose a factor") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingOperationIsNamed(t *testing.T) {
	_, err := goBackend(t).Digest(func(g *graph.Graph) []*graph.Node { return []*graph.Node{graph.RealFFT(parameter(g, "x", 8))} })
	if err == nil || !strings.Contains(err.Error(), "FFT") || strings.Contains(err.Error(), ".go:") {
		t.Errorf("got %v", err)
	}
}

func TestABackendThatIsAskedForMustStart(t *testing.T) {
	for _, config := range []string{"xla:/no/such/cuda_plugin.so", "tpu", "go:nonsense", "xla:cuda,tf32"} {
		if _, err := Open(config); err == nil || !strings.Contains(err.Error(), "unset GOMLX_BACKEND") {
			t.Errorf("%s: got %v", config, err)
		}
	}
}

// fakePlugin makes a file that has a plugin's name and is not one, in a folder that is searched first.
func fakePlugin(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "xla_cuda_plugin.so")
	if err := os.WriteFile(path, []byte("not a library"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOMLX_BACKEND", "")
	t.Setenv("PJRT_PLUGIN_LIBRARY_PATH", filepath.Dir(path))
	return path
}

func TestAPluginThatCannotStartLeavesTheGoBackend(t *testing.T) {
	path := fakePlugin(t)
	if b, err := Open(""); err != nil || b.Info.Name != "go" || !strings.Contains(b.Info.GPU, path+" did not start") {
		t.Errorf("got %+v, %v", b.Info, err)
	}
}

func TestTF32IsAlwaysOff(t *testing.T) {
	path := fakePlugin(t)
	for options, want := range map[string]string{
		"": path + ",notf32", "cuda,preallocate=true": path + ",preallocate=true,notf32", "/a.so,tf32=1": "/a.so,notf32", "cpu,notf32": "cpu,notf32",
	} {
		if got, err := xlaConfig(options); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", options, got, err, want)
		}
	}
}

func TestJAXInAVirtualEnvironmentIsFound(t *testing.T) {
	root := t.TempDir()
	packages := filepath.Join(root, "lib", "python3.12", "site-packages")
	plugin, compiler := filepath.Join(packages, "jax_plugins", "xla_cuda12", "xla_cuda_plugin.so"), filepath.Join(packages, "nvidia", "cuda_nvcc")
	if err := errors.Join(os.MkdirAll(plugin, 0o700), os.MkdirAll(compiler, 0o700)); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": root, "VIRTUAL_ENV": root, "GOMLX_BACKEND": "", "PJRT_PLUGIN_LIBRARY_PATH": "", "XLA_FLAGS": "", "GOPJRT_CUDA_CHECKS": ""} {
		t.Setenv(name, value)
	}
	if got, err := xlaConfig(""); got != plugin+",notf32" || err != nil || !strings.Contains(os.Getenv("XLA_FLAGS"), compiler) {
		t.Errorf("got %q, %v, and XLA_FLAGS=%s", got, err, os.Getenv("XLA_FLAGS"))
	}
}

func ExampleBackend_Compile() {
	b, _ := Open("go")
	g, _ := b.Compile(func(g *graph.Graph) []*graph.Node { return []*graph.Node{graph.Square(parameter(g, "x", 3))} })
	fmt.Println(g.Run([]float32{1, 2, 3})[0].Value())
	// Output: [1 4 9]
}
