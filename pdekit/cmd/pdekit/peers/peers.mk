SIDE_BY_SIDE := pdekit/cmd/pdekit/peers/side_by_side.py
PEERS_PYTHON ?= .cache/peers/bin/python
SUITES ?= targets models boost
WILDFIRE ?= $(wildcard $(PDEKIT_DATA)/wildfire/FiresRu.csv)

# test-gpu builds and installs nothing when it is given a binary, so that it runs where there is no network.
PDEKIT ?= bin/pdekit
GPU_PYTHON ?= python3

.PHONY: bench bench-features test-gpu

bench: build $(PEERS_PYTHON) ## Time pdekit beside JAX, PyTorch and LightGBM on the CPU; SUITES may add untuned and boost-untuned
	GOMLX_BACKEND=go "$(PEERS_PYTHON)" $(SIDE_BY_SIDE) bin/pdekit $(SUITES) --csv "$(WILDFIRE)"

bench-features: build ## Time each feature as a Go call, a command and a cell; FEATURES is a pattern of their names
	go test -tags xla ./pdekit/cmd/pdekit -run '^$$' -timeout 1h -benchtime 1x -bench 'Features/$(FEATURES)'

test-gpu: $(if $(filter file,$(origin PDEKIT)),build) ## Check XLA against the Go backend, and time it beside JAX; PDEKIT names a built binary
	"$(PDEKIT)" crosscheck
	"$(GPU_PYTHON)" $(SIDE_BY_SIDE) "$(PDEKIT)" gpu

.cache/peers/bin/python:
	$(if $(CONDA),,$(error the peers come from conda-forge: put micromamba, mamba or conda on PATH))
	"$(CONDA)" create --yes --quiet --prefix "$$PWD/.cache/peers" --override-channels --channel conda-forge python=3.12 'jaxlib=*=cpu*' jax optax pytorch-cpu 'lightgbm=*=cpu*'
