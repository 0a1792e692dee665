# make run [DIR=folder]   build and start Fanout; with no display, serve it to a browser
# make test               the checks; each target in CHECKS also runs alone
# make test-race          the app's tests again, with the race detector; CI runs it after `make test`
# make quick              lint, types and the unit tests that are fast
# make build              build/bin/fanout and build/bin/fanout-headless
# make headless           only the second, which needs no C compiler and no GTK
# make install [PREFIX=]  both, with a desktop entry and completions; also `make uninstall`
# make deb, windows, app  packages for Debian, Windows and macOS, in build/bin
# make bench              the figures of docs/performance.md
# make generate           the front end's types, from Go
# make screenshots        a picture of every screen, in build/cache/screenshots
# make test-model         a conversation with a small real model; not part of `make test`
# make test-windows       the Windows program under Wine; not part of `make test`
#
# Each target installs what it needs. The model SDKs and SQLite are compiled again for every
# distinct set of compiler flags, so there is no -trimpath here: the window, the linter, the type
# generator and a plain `go build` or `go test` all share one set.

# The first line can start at once. On the second, which waits for the build, those that cannot use
# two cores come first, so that both stay busy to the end.
CHECKS := test-engine headless lint-frontend typecheck check-tidy test-frontend \
	test-browser test-app test-window test-packages lint-go check-generated check-windows

.PHONY: run test quick build install uninstall deb windows app notices bench generate screenshots test-race test-model test-windows test-quick lint $(CHECKS) \
	desktop frontend modules linter browser kicad app-test-programs

SYSTEM := $(shell uname -s)
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
WINDOW_TAGS := desktop,production,webkit2_41
LINK := -ldflags '-s -w'
TYPES := frontend/src/api/types.gen.ts
NODE_MODULES := frontend/node_modules/.package-lock.json
LINT_VERSION := 2.12.2
LINT := build/cache/bin/golangci-lint-$(LINT_VERSION)
NPM_RUN := npm --prefix frontend --no-update-notifier run
# Work that keeps cores busy gives way to the browser and the window, whose tests have time limits.
NICE := nice -n 5
# golangci-lint runs vet, so `go test` need not analyse every dependency again.
GO_TEST := build/isolate.sh go test -vet=off
# `make test` sets this to 1, so that the headless binary shares the window's compiled packages.
HEADLESS_CGO := 0
# These libraries compile much faster unoptimised. Leaving any package out of the detector would give false reports.
RACE := -race -gcflags=all=-dwarf=false $(foreach package,github.com/anthropics/... github.com/openai/...,'-gcflags=$(package)=-N -l -dwarf=false')
# The detector slows PDFium, which is WebAssembly, and packages that only compute, by minutes. test-race leaves them out.
COMPUTING := $(addprefix fanout/app/internal/,claims claims/measure demo roles tools/files/picture) \
	$(addprefix fanout/app/internal/hardware/,bom calculation circuit copper datasheet design diff drawing explain firmware gerber layoutrules netlist parity rules schedit sexpr tools)
# It also leaves out the tests of app/e2e that draw PDFs or run one command after another on a board.
COMPUTING_E2E := 'ThreeHelpersResearch|ReviewerChecksThePowerTree|FromABlockingFaultToAPackage|AnAgentExportsOnly|CheckAgreesWithKiCad|^TestDiff'
APP_PACKAGES := $$(go list ./... | grep -v ^fanout/helpers)
SYNCED := $(if $(filter output-sync,$(.FEATURES)),--output-sync=target)
# Fanout runs without the sandbox too.
TRY_SANDBOX := build/packages.sh sandbox || echo "Without bubblewrap, mode auto asks before each command." >&2

ifeq ($(SYSTEM),Darwin)
HAS_DISPLAY := yes
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
else
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)
endif

ifneq ($(HAS_DISPLAY),)
run: desktop
	@$(TRY_SANDBOX)
	build/bin/fanout $(if $(DIR),"$(DIR)")
else
run: headless
	@$(TRY_SANDBOX)
	build/bin/fanout-headless serve $(if $(DIR),--project "$(DIR)")
endif

build: desktop headless

desktop: frontend
	@build/packages.sh cgo window
	CGO_ENABLED=1 go build -tags $(WINDOW_TAGS) $(LINK) -o build/bin/fanout .

headless: frontend
	CGO_ENABLED=$(HEADLESS_CGO) go build $(LINK) -o build/bin/fanout-headless .

frontend: $(NODE_MODULES)
	$(NPM_RUN) build

install: build notices
	build/package/install.sh "$(PREFIX)"
	@echo "Installed $(PREFIX)/bin/fanout"

uninstall:
	build/package/install.sh "$(PREFIX)" remove

deb: build notices
	@build/packages.sh deb
	build/package/deb.sh

# The window's program has no console, so commands are for the second.
windows: frontend notices
	GOOS=windows CGO_ENABLED=0 go build -tags desktop,production -ldflags '-s -w -H windowsgui' -o build/bin/windows/fanout.exe .
	GOOS=windows CGO_ENABLED=0 go build $(LINK) -o build/bin/windows/fanout-headless.exe .
	cp build/cache/notices.txt build/bin/windows

app: build notices
	build/package/app.sh

notices: $(NODE_MODULES) modules
	@mkdir -p build/cache
	build/package/notices.sh >build/cache/notices.txt

bench: build modules
	@build/packages.sh window-test git
	build/bench/run.sh peers steps threads helpers
	go build -tags $(WINDOW_TAGS) $(LINK) -o build/cache/bin/empty-window ./app/internal/desktop/testdata/empty
	$(GO_TEST) -tags window -run NONE -bench Window -benchtime 1x -timeout 30m ./app/e2e -binary "$(CURDIR)/build/bin/fanout-headless"

# The file is replaced only by complete output.
generate:
	@mkdir -p build/cache
	go run ./app/internal/api/tsgen >build/cache/types.new.ts
	mv build/cache/types.new.ts $(TYPES)

# System packages come first and at once, since jobs cannot share apt or a password prompt.
# The compiler and the linter take less time when they collect garbage less often.
test:
	@build/packages.sh cgo window window-test package-test browser git sandbox gerbers
	@$(MAKE) --no-print-directory kicad
	@$(MAKE) --no-print-directory browser
	@$(MAKE) --no-print-directory -j3 $(SYNCED) OVERLAP=yes HEADLESS_CGO=1 GOGC=400 GOMEMLIMIT=3GiB $(CHECKS)
	@echo "All checks passed."

# Side by side, these would each compile what the window's build compiles, and Go would read
# frontend/dist while Vite rewrites it.
ifdef OVERLAP
test-window test-app lint-go check-generated check-windows: headless
headless: desktop
endif

lint: lint-go lint-frontend typecheck

# These spend their time in other programs.
SLOW := app/e2e|claims/measure|demo|hardware/(kicad|datasheet|schedit|tools)|tiers/repo
BOARD_TESTS := TestDiffsOf|TestPublicBoardsAreQuiet|TestMistakesThatPeopleMade
quick: modules $(NODE_MODULES)
	@$(MAKE) --no-print-directory -j2 $(SYNCED) test-quick lint test-frontend

test-quick:
	$(GO_TEST) -skip '$(BOARD_TESTS)' $$(go list ./... | grep -vE '/($(SLOW))$$')

# The second run is for the one file that stands in for the window. The other linters would analyse every dependency again.
lint-go: linter
	@build/packages.sh cgo window
	$(NICE) $(LINT) run --build-tags $(WINDOW_TAGS),window,model ./...
	$(LINT) run --enable-only depguard,errcheck,ineffassign ./app/internal/desktop/

lint-frontend: $(NODE_MODULES)
	$(NPM_RUN) lint

typecheck: $(NODE_MODULES)
	$(NPM_RUN) typecheck

check-generated:
	@mkdir -p build/cache
	go run ./app/internal/api/tsgen >build/cache/types.check.ts
	@diff -u $(TYPES) build/cache/types.check.ts || { echo "$(TYPES) is stale: run make generate" >&2; exit 1; }

check-tidy:
	go mod tidy -diff

check-windows: modules
	$(NICE) go run ./build/typecheck windows desktop,production

# This build is not shipped, so it is not optimised, which saves a third of its time.
test-windows: modules
	@build/packages.sh wine
	build/wine/test.sh -gcflags 'all=-N -l -dwarf=false'

# These tests often wait, so more run at once than there are cores.
MANY := -p 4 -parallel 3 -timeout 20m
test-engine: modules
	@build/packages.sh cgo git
	$(NICE) $(GO_TEST) $(RACE) $(MANY) ./helpers/...

test-app test-race: modules kicad app-test-programs
test-app:
	$(NICE) $(GO_TEST) $(MANY) $(APP_PACKAGES)

# This compiles every dependency again, so it is not part of `make test`.
test-race:
	$(GO_TEST) $(RACE) $(MANY) -skip $(COMPUTING_E2E) $$(printf '%s\n' $(APP_PACKAGES) | grep -vx $(addprefix -e ,$(COMPUTING)))

app-test-programs:
	@build/packages.sh cgo git sandbox gerbers
	@build/claude.sh

test-frontend: $(NODE_MODULES)
	build/isolate.sh $(NPM_RUN) test

test-browser: headless browser kicad
	build/isolate.sh $(NPM_RUN) e2e

# -count=1, because Go's test cache does not know that these tests depend on the binary.
test-window: desktop modules kicad
ifeq ($(SYSTEM),Linux)
	@build/packages.sh window-test
	$(GO_TEST) -tags window -count=1 ./app/e2e/ ./app/internal/desktop/ -run Window
else
	@echo "Skipped: the window tests run only on Linux."
endif

test-packages: build notices $(if $(shell command -v dpkg),deb) modules
ifeq ($(SYSTEM),Linux)
	@build/packages.sh window-test package-test git
	build/package/test.sh
else
	@echo "Skipped: the packages are tested only on Linux."
endif

screenshots: headless browser kicad
	@build/packages.sh japanese
	build/isolate.sh $(NPM_RUN) e2e -- -c playwright.tour.config.ts

test-model: headless modules
	build/model/test.sh

$(NODE_MODULES): frontend/package.json frontend/package-lock.json
	npm --prefix frontend --no-update-notifier ci --no-audit --no-fund
	@touch $@

# Tests run without the caller's proxy settings, so their modules are fetched beforehand.
modules:
	@go mod download

linter:
	@build/linter.sh $(LINT_VERSION) $(LINT)

browser: $(NODE_MODULES)
	@build/browser.sh

kicad:
	@build/kicad.sh
