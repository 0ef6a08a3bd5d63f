// Package backend chooses where GoMLX graphs run, and keeps GoMLX's panics from going further.
//
// GOMLX_BACKEND names a backend, and one that cannot start is an error. Without it, a GPU is used if its PJRT plugin
// is found and starts, or else the Go backend. XLA is linked only under the build tag xla.
package backend

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
)

// Backend is a GoMLX backend and what is known of it.
type Backend struct {
	compute.Backend
	Info Info
}

// Info describes a backend.
type Info struct {
	// Name is "go" or "xla".
	Name string
	// SIMD says whether this build has the SIMD experiment, without which the Go backend is many times slower.
	SIMD bool
	// Instructions names the instruction set or the device. Results have the same bits wherever it is the same.
	Instructions string
	// GPU says which one is used, or why none is and how to get one.
	GPU string
	// Accelerator says that runs should be stacked into one computation, instead of taking a core each.
	Accelerator bool
}

// Default returns the backend that the environment asks for. It is started once for the process.
func Default() (Backend, error) { return openDefault() }

var openDefault = sync.OnceValues(func() (Backend, error) { return Open(os.Getenv(compute.ConfigEnvVar)) })

// Describe starts the default backend and describes it.
func Describe() (Info, error) {
	b, err := Default()
	return b.Info, err
}

// Open starts the backend that config names in GoMLX's syntax, such as "go" or "xla:cuda", or the best one if it is empty.
// "go:stock" is GoMLX's Go backend without pdekit's kernels.
func Open(config string) (Backend, error) {
	if config == "" {
		return openBest()
	}
	name, options, _ := strings.Cut(config, ":")
	var b Backend
	err := errors.New(`the backends are "go" and "xla"`)
	switch name {
	case "go":
		b, err = openGo(options)
		b.Info.GPU = fmt.Sprintf("none is used, because %s=%s", compute.ConfigEnvVar, config)
	case "xla":
		b, err = openXLA(options)
	}
	if err != nil {
		return Backend{}, fmt.Errorf("cannot start the backend %q: %w; unset %s to let pdekit choose", config, err, compute.ConfigEnvVar)
	}
	return b, nil
}

func openBest() (Backend, error) {
	why := "none is used, because no PJRT plugin was found. " + pluginAdvice
	if plugin := Plugin(); plugin != "" {
		b, err := openXLA(plugin)
		if err == nil {
			return b, nil
		}
		why = fmt.Sprintf("none is used, because %s did not start: %v", plugin, err)
	}
	b, err := openGo("")
	b.Info.GPU = why
	return b, err
}

// openGo starts the Go backend with each call on one core, since a study runs one call a core.
func openGo(options string) (Backend, error) {
	config, stock := []string{"intra_call_parallelism=1", "ops_sequential", "no_probe"}, false
	for option := range strings.SplitSeq(options, ",") {
		// GoMLX announces the option parallelism on standard output, where results go. It has nothing left to limit.
		if stock = stock || option == "stock"; option != "stock" && !strings.HasPrefix(option, "parallelism=") {
			config = append(config, option)
		}
	}
	b, err := gobackend.New(strings.Join(config, ","))
	if err != nil {
		return Backend{}, err
	}
	info := Info{Name: "go", SIMD: hasSIMD, Instructions: runtime.GOARCH + ", " + vectors()}
	if stock {
		info.Instructions += ", stock kernels"
	}
	return Backend{withEngine(b, stock), info}, nil
}

// xlaConfig completes go-xla's options: the plugin that was found if none is named, and full float32 precision.
// It also readies the environment for that plugin.
func xlaConfig(options string) (string, error) {
	parts := strings.Split(options, ",")
	if plugin := Plugin(); plugin != "" && (parts[0] == "" || parts[0] == "cuda") {
		parts[0] = plugin
	}
	if slices.Contains(parts, "tf32") || slices.Contains(parts, "tf32=true") {
		return "", errors.New("TF32 rounds to 1e-3, which would swamp the errors that pdekit measures")
	}
	parts = slices.DeleteFunc(parts, func(p string) bool { return p == "notf32" || strings.HasPrefix(p, "tf32=") })
	return strings.Join(append(parts, "notf32"), ","), pointAtCUDA(parts[0])
}
