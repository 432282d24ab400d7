# The project's tasks. None needs root. A test that lacks a program or data skips and says so.

MODULES := $(patsubst %/go.mod,%,$(addprefix ./,$(shell git ls-files go.mod '*/go.mod')))

# A tool that is not installed is built from source.
tool = $(or $(shell command -v $(1)),go run $(2))
GOLANGCI_LINT ?= $(call tool,golangci-lint,github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2)
ACTIONLINT ?= $(call tool,actionlint,github.com/rhysd/actionlint/cmd/actionlint@v1.7.12)

# The linter caches a finding with its file's path, and looks there for a nolint line.
# A cache shared between checkouts would bring such findings back once one of them is deleted.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.golangci_cache

.PHONY: help test test-race test-purego test-arm64 test-acceptance soak cross lint lint-go lint-console lint-python lint-workflows generate check-generated corpora bench

help: ## List the tasks
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 18

test: ## Run the tests
	go test ./...

test-race: ## Run them with the race detector
	go test -race -timeout 30m ./...

test-purego: ## Test the plain Go twins of the assembly kernels
	go test -tags purego ./internal/engine/... ./internal/input/audio/...

# A Raspberry Pi 4 has the Cortex-A72, and Graviton 2 the Neoverse N1, which adds SDOT.
# Emulated floating point is slow, so there are fewer random cases, and the longest trials are left out.
test_on_arm64 = CGO_ENABLED=0 GOOS=linux GOARCH=arm64 RAPID_CHECKS=10 go test -exec 'qemu-aarch64 -cpu $(1)'
LONG_TRIALS := EventWordsAreRecognisedAtAnyTempo|WordsAreHeardAtAnyTempoAndShuffled|NearProbesEarn|AJoinOfMany|TheVerdictOnPictures
THROUGH_HTTP := ARecallsWholeAnswer|ABatchIsItsRecalls|AssociationOfAnalogue|TheSamplesAreRecognised|WordsAreReportedWhile

test-arm64: ## Test the engine, audio and some requests for arm64, under qemu-user
	$(call test_on_arm64,cortex-a72) ./internal/engine/simd ./internal/engine/recogniser/encoder
	$(call test_on_arm64,neoverse-n1) -skip '$(LONG_TRIALS)' ./internal/engine/... ./internal/input/audio/...
	$(call test_on_arm64,neoverse-n1) -run '$(THROUGH_HTTP)' ./internal/handlers

test-acceptance: ## Test the deployment files, the console in a browser, and the docs' commands
	cd acceptance && go test -count=1 -timeout 30m ./...

soak: ## Hold the server to memory limits of 512 MiB and 2 GiB, for three minutes each
	go test ./cmd/server/e2e -run Soak -count=1 -v -timeout 30m -soak 3m -soak-limits 512MiB,2GiB

cross: ## Check that the server builds for other machines
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -trimpath -o /dev/null ./cmd/server
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -trimpath -o /dev/null ./cmd/server

lint: lint-go lint-console lint-python lint-workflows ## Run every linter

lint-go:
	set -e; for module in $(MODULES); do (cd $$module && go mod tidy -diff && $(GOLANGCI_LINT) run ./...); done
	GOARCH=arm64 $(GOLANGCI_LINT) run ./internal/engine/simd

lint-console:
	cd internal/handlers/console && npm ci --no-audit --no-fund && npm run check

lint-python: .venv/bin/mypy
	.venv/bin/ruff check . && .venv/bin/ruff format --check . && .venv/bin/mypy

.venv/bin/mypy: Makefile
	python3 -m venv .venv && .venv/bin/pip install --quiet 'ruff==0.17.*' 'mypy==2.5.*' 'numpy==2.4.*' && touch $@

lint-workflows:
	$(ACTIONLINT)

generate: ## Write the assembly kernels from their generators
	cd internal/engine/simd/gen && go generate ./...

check-generated: ## Fail if generated code is stale
	before=$$(git diff | cksum) && $(MAKE) generate && test "$$(git diff | cksum)" = "$$before" || { git diff --stat; exit 1; }

corpora: ## Download the public corpora for tests, benchmarks and training (over 10 GB); NAMES=digits fetches some
	go run ./internal/testenv/fetch $(NAMES)

bench: ## Run the benchmarks beside their peers; SUITE=recall runs one
	bench/run $(SUITE)
