PREFIX ?= $(HOME)/.local
BINDIR ?= $(PREFIX)/bin
SHAREDIR ?= $(PREFIX)/share
DIST := host/internal/embedded/dist
TOOLS := $(CURDIR)/.tools
GOFUMPT := v0.12.0
GOLANGCI := v2.15.0
# Sources that are not a Git checkout have no version, unless it is given: make VERSION=1.2.3
VERSION = $(shell packaging/version)
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
# OUT is where the programs go.
OUT = bin
GO_FLAGS := -trimpath -buildvcs=false
# The hook's //go:debug lines, and one that they do not accept: Go's runtime otherwise records a stack for a memory profile at each start.
HOOK_GODEBUG := $(shell sed -n 's|^//go:debug \(.*\)|\1,|p' cmd/cchost-hook/main.go | tr -d '\n')profstackdepth=0

# Folders are listed too, so that a removed file is noticed.
CHECKER_SOURCES := go.mod go.sum sources.go $(shell find checkers pdk host/internal/bundler host/internal/fuel host/internal/wasm \( -name cases -o -name rust -o -name assemblyscript \) -prune -o ! -name '*_test.go' -print)

.PHONY: build bundle install install-manual uninstall dist test race proof traps specs agents fuzz lint index generate bench clean

build: bundle
	CGO_ENABLED=0 go build $(GO_FLAGS) -tags=prebuilt -ldflags='-s -w -X cchost/host/cli.stampedVersion=$(VERSION)' -o "$(OUT)/" ./cmd/cchost
	CGO_ENABLED=0 go build $(GO_FLAGS) -ldflags='-s -w -X runtime.godebugDefault=$(HOOK_GODEBUG)' -o "$(OUT)/" ./cmd/cchost-hook

bundle: $(DIST)/.built

$(DIST)/.built: $(CHECKER_SOURCES)
	env -u GOOS -u GOARCH go run ./host/internal/dev/buildcheckers . $(DIST)
	@touch $@

# Renaming replaces a program that is running.
install: build
	mkdir -p "$(BINDIR)"
	for program in cchost cchost-hook; do \
		cp bin/$$program "$(BINDIR)/.$$program.new" && mv -f "$(BINDIR)/.$$program.new" "$(BINDIR)/$$program" || exit; \
	done
	"$(BINDIR)/cchost" init

# Man pages, and completions for bash, zsh and fish.
install-manual: bundle
	CGO_ENABLED=0 go run $(GO_FLAGS) -tags=prebuilt ./host/internal/dev/manual "$(SHAREDIR)" "$(VERSION)"

# Configuration, installed checkers and the log stay.
uninstall:
	"$(BINDIR)/cchost" init --undo
	rm -f "$(BINDIR)/cchost" "$(BINDIR)/cchost-hook" "$(SHAREDIR)"/man/man1/cchost.1 "$(SHAREDIR)"/man/man1/cchost-*.1 \
		"$(SHAREDIR)"/bash-completion/completions/cchost "$(SHAREDIR)"/zsh/site-functions/_cchost "$(SHAREDIR)"/fish/vendor_completions.d/cchost.fish

# Archives, Debian packages and their checksums, in dist/.
dist: bundle
	packaging/dist dist "$(VERSION)" $(PLATFORMS)

# Tests that need a missing program are skipped, and listed at the end.
test: build
	@rm -f bin/skipped
	CCHOST_TEST_SKIPS=$(CURDIR)/bin/skipped go test -count=1 -timeout 30m ./...
	@test ! -e bin/skipped || cat bin/skipped

race: build
	go test -race -count=1 -timeout 30m -run 'Concurrent' ./host/...

# The long form of the proofs in docs/security.md. Run .ci/programs first, to have more programs to run among traps.
# PROGRAMS is a pattern that picks some of them, and USES is how many commands of each are tried.
MORE_PROGRAMS = $(wildcard $(or $(CCHOST_PROOF_PROGRAMS),/opt/cchost-programs))
USES ?= 40
proof: build traps
	for seed in 1 2 3 4; do CCHOST_TEST_ALL=1 CCHOST_PROOF_SCRIPTS=25000 CCHOST_PROOF_SEED=$${seed}000000000000 \
		go test -count=1 -timeout 0 -v -run TestGeneratedScripts ./host/internal/dev/proof/differential || exit; done
	CCHOST_TEST_ALL=1 CCHOST_PROOF_TREES=150 CCHOST_PROOF_SEED=10 go test -count=1 -timeout 0 -v ./host/internal/dev/proof/losses
	CCHOST_TEST_ALL=1 CCHOST_PROOF_MUTANTS=6000 CCHOST_PROOF_SEED=21 go test -count=1 -timeout 0 -v ./host/internal/dev/proof/groundtruth -skip 'Traps|World'
	CCHOST_TEST_ALL=1 CCHOST_PROOF_PROGRAM_COUNT=25000 go test -count=1 -timeout 0 -v ./host/internal/dev/proof/code

traps: bundle
	bash -c '. .ci/clients && exec "$$@"' - env CCHOST_TEST_ALL=1 CCHOST_PROOF_PROGRAMS=$(MORE_PROGRAMS) CCHOST_PROOF_USES=$(USES) \
		CCHOST_PROOF_TRAPS='$(or $(PROGRAMS),.*)' go test -count=1 -timeout 0 -v ./host/internal/dev/proof/groundtruth -run 'Traps|World'

# Compares the specs with the help of the programs that are installed. PROGRAMS picks some.
specs:
	go run ./host/internal/dev/proof/speccheck $(PROGRAMS)

# Tests the hook with each agent's real client, which it installs into .tools.
agents: build
	.ci/agents

FUZZTIME ?= 10s
fuzz: bundle
	@for package in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package || exit; \
	done; done

lint: bundle $(TOOLS)/gofumpt-$(GOFUMPT) $(TOOLS)/golangci-lint-$(GOLANGCI)
	@unformatted=$$($(TOOLS)/gofumpt-$(GOFUMPT) -l .) && test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet -tags agents ./...
	GOOS=darwin go vet ./cmd/... ./host/...
	GOOS=wasip1 GOARCH=wasm go vet ./pdk
	$(TOOLS)/golangci-lint-$(GOLANGCI) run --build-tags agents

$(TOOLS)/gofumpt-%:
	GOBIN=$(TOOLS) go install mvdan.cc/gofumpt@$* && mv $(TOOLS)/gofumpt $@

$(TOOLS)/golangci-lint-%:
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$* && mv $(TOOLS)/golangci-lint $@

# With BASE, a git revision, nothing that was published there may have changed.
index: build
	@set -e; home=$$(mktemp -d); trap 'rm -rf "$$home"' EXIT; \
	$(if $(BASE),git show $(BASE):registry/index/index.json > "$$home/base.json";) \
	HOME=$$home bin/cchost checker verify-index registry/index $(if $(BASE),--since "$$home/base.json")

generate:
	go generate ./...

# docs/performance.md explains the figures. BENCH picks some, as in: make bench BENCH=Hook
BENCH ?= .
BENCHTIME ?= 2s
bench: build
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime $(BENCHTIME) -timeout 0 ./host/...

clean:
	rm -rf bin dist $(DIST)/*/ $(DIST)/.built $(DIST)/sources.sum
