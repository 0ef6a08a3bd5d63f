//go:build xla && cgo

package backend

import "github.com/gomlx/go-xla/compute/xla"

func openXLA(options string) (Backend, error) {
	config, err := xlaConfig(options)
	if err != nil {
		return Backend{}, err
	}
	// A user's program may link go-xla's downloader.
	xla.EnableAutoInstall(false)
	var b *xla.Backend
	if panicked := Catch(func() { b, err = xla.NewWithOptions(config, nil) }); panicked != nil {
		return Backend{}, panicked
	}
	if err != nil {
		return Backend{}, err
	}
	info := Info{Name: "xla", SIMD: hasSIMD, Instructions: b.Description() + ", " + b.DeviceDescription(0), Accelerator: !b.IsCPU()}
	if info.GPU = "none is used, because the plugin is for the CPU"; info.Accelerator {
		info.GPU = b.DeviceDescription(0)
	}
	return Backend{b, info}, nil
}
