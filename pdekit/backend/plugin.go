package backend

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

const pluginAdvice = "With an NVIDIA GPU, install JAX's CUDA package (pip install 'jax[cuda12]') and set " +
	"PJRT_PLUGIN_LIBRARY_PATH to the folder that holds its xla_cuda_plugin.so."

// Plugin returns the path of the PJRT plugin to load, or "" if there is none. It loads nothing.
// That is the one that GOMLX_BACKEND names by path, or else the first CUDA plugin in PJRT_PLUGIN_LIBRARY_PATH,
// in go-xla's folders, or in the JAX of the active Python environment.
func Plugin() string {
	config, _, _ := strings.Cut(os.Getenv("GOMLX_BACKEND"), ",")
	if path, ok := strings.CutPrefix(config, "xla:"); ok && filepath.IsAbs(path) {
		return path
	}
	folders := filepath.SplitList(os.Getenv("PJRT_PLUGIN_LIBRARY_PATH"))
	home, _ := os.UserHomeDir()
	for _, root := range []string{filepath.Join(home, ".local"), "/usr/local"} {
		folders = append(folders, filepath.Join(root, "lib", "go-xla"), filepath.Join(root, "lib", "go-xla", "nvidia"))
	}
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if root := os.Getenv(variable); root != "" {
			folders = append(folders, filepath.Join(root, "lib", "python3*", "site-packages", "jax_plugins", "xla_cuda*"))
		}
	}
	for _, folder := range folders {
		if found, _ := filepath.Glob(filepath.Join(folder, "*cuda*plugin.so")); len(found) > 0 && filepath.IsAbs(folder) {
			return found[0]
		}
	}
	return ""
}

// pointAtCUDA tells XLA where the compiler of a pip-installed JAX is, as JAX's Python would. go-xla looks for it
// one folder too deep, and prints a long warning. The plugin is in site-packages/jax_plugins/xla_cudaNN.
func pointAtCUDA(plugin string) error {
	flags := os.Getenv("XLA_FLAGS")
	for _, name := range []string{"cu13", "cuda_nvcc"} {
		folder := filepath.Join(plugin, "..", "..", "..", "nvidia", name)
		if _, err := os.Stat(folder); err == nil && !strings.Contains(flags, "xla_gpu_cuda_data_dir") {
			return errors.Join(os.Setenv("GOPJRT_CUDA_CHECKS", "0"), os.Setenv("XLA_FLAGS", flags+" --xla_gpu_cuda_data_dir='"+folder+"'"))
		}
	}
	return nil
}
