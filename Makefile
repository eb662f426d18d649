PREFIX ?= $(HOME)/.local
BINDIR ?= $(PREFIX)/bin
DIST := host/internal/bundled/dist
TOOLS := $(CURDIR)/.tools
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'

# Folders are listed too, so that a removed file is noticed.
CHECKER_SOURCES := go.mod $(shell find checkers pdk internal/bundle -name cases -prune -o ! -name '*_test.go' -print)

.PHONY: build bundle install test proof lint bench generate clean

build: bundle
	$(BUILD) -o bin/ ./cmd/...

bundle: $(DIST)/.built

$(DIST)/.built: $(CHECKER_SOURCES)
	go run ./internal/bundle checkers $(DIST)
	@touch $@

# Renaming replaces a program that is running.
install: build
	mkdir -p "$(BINDIR)"
	for program in cchost cchost-hook; do \
		cp bin/$$program "$(BINDIR)/.$$program.new" && mv -f "$(BINDIR)/.$$program.new" "$(BINDIR)/$$program" || exit; \
	done
	"$(BINDIR)/cchost" init

clean:
	rm -rf bin $(DIST)/*/ $(DIST)/.built
