# The toolchain is go.mod's, and any recent go fetches it. SIMD makes training several times faster.
export GOTOOLCHAIN := $(shell sed -n 's/^toolchain //p' go.mod)
export GOEXPERIMENT := simd
# Property tests draw the same cases on every run, unless this is set.
export RAPID_SEED ?= 1

NOTEBOOK ?= notebooks/02-headline.ipynb
JUPYTER_ARGS ?=
TEST_ARGS ?=
# install.sh reads these from the environment, so that they may hold any character.
export PREFIX ?= $(HOME)/.local
export DESTDIR ?=

BUILD_PACKAGE := pdekit/internal/build
INSTALL_SH = sh pdekit/cmd/pdekit/install.sh
COMMIT = $(if $(wildcard .git),$(shell git describe --always --dirty --abbrev=12 --exclude='*'))

GO_TEST = go test -count=1 -timeout=40m $(TEST_FILTER) $(TEST_ARGS)
SYSTEM_FILES = $(shell grep -rl --include='*_test.go' '^//go:build.*system' ./pdekit ./datasets)
# Only the tests in those files, since `make test` runs the others of their packages.
SYSTEM_TESTS = $(shell grep -ho '^func Test[[:alnum:]_]*' $(SYSTEM_FILES) | cut -c6- | paste -sd'|' -)
PYTHON_SOURCES = $(shell find pdekit datasets -name '*.py')

GOLANGCI_VERSION := v2.16.0
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
PYTHON_LINTERS := .cache/python-linters/bin
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: help lab report build install uninstall dist generate test test-system lint

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

lab: build ## Open JupyterLab on the first notebook; JUPYTER_ARGS go to Jupyter
	bin/pdekit lab notebooks -- $(JUPYTER_ARGS)

report: build ## Run the headline notebook, or NOTEBOOK, and write its HTML under reports/
	bin/pdekit report "$(NOTEBOOK)" --out reports

build: ## Build bin/pdekit
	go build -tags xla -ldflags=-X=github.com/pdekit/lab/$(BUILD_PACKAGE).stamp=$(COMMIT) -o bin/pdekit ./pdekit/cmd/pdekit

install: build ## Install the program and the source that notebooks need under PREFIX, by default ~/.local
	@$(INSTALL_SH) install "$(COMMIT)"

uninstall: ## Remove them from PREFIX
	@$(INSTALL_SH) uninstall

dist: build ## Write the same as an archive under dist/
	@$(INSTALL_SH) dist "$(COMMIT)"

generate: ## Rewrite the generated kernels, the recorder and the page of results
	go generate ./...

test: ## Run the tests, and the notebooks at smoke scale; TEST_ARGS go to go test
	$(GO_TEST) ./...

test-system: TEST_FILTER = -run '^($(SYSTEM_TESTS))$$'
test-system: ## Run the tests that need a browser, an install or minutes of training
	$(GO_TEST) -p 1 -tags system $(sort $(dir $(SYSTEM_FILES)))

lint: $(GOLANGCI) $(PYTHON_LINTERS)/mypy ## Check the Go and Python sources, under every build tag
	$(GOLANGCI) run ./...
	go vet ./...
	GOEXPERIMENT=nosimd go vet ./...
	GOARCH=arm64 go vet ./...
	$(PYTHON_LINTERS)/ruff check $(PYTHON_SOURCES)
	$(PYTHON_LINTERS)/mypy --strict --ignore-missing-imports $(PYTHON_SOURCES)

$(GOLANGCI):
	GOBIN="$$PWD/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(PYTHON_LINTERS)/mypy:
	$(if $(CONDA),,$(error ruff and mypy come from conda-forge: put micromamba, mamba or conda on PATH))
	"$(CONDA)" create --yes --quiet --prefix "$$PWD/$(dir $(@D))" --override-channels --channel conda-forge ruff mypy

-include pdekit/cmd/pdekit/peers/peers.mk
