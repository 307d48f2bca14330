# `make help` lists the targets. Make only calls commands: CMake and Python do the building.
VENV ?= .venv
BUILD ?= build
include folders.mk
BASE_PYTHON ?= python3
PYTHON := $(VENV)/bin/python
PYTEST_ARGS ?=
# A test that hangs fails after ten minutes, and shows where each thread stood.
PYTEST_DEADLINE := -o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true

# What the package needs to build, and what the tests need on top of that.
BUILD_PACKAGES := g++ cmake ninja-build python3-dev python3-venv
TEST_PACKAGES := verilator iverilog opensta libxrt-dev uuid-dev libgtest-dev tcl device-tree-compiler xilinx-bootgen git
TEST_PACKAGES += gcc-avr avr-libc libsimavr-dev libelf-dev pkg-config
SLOW_TEST_PACKAGES := clang libclang-rt-dev g++-aarch64-linux-gnu qemu-user chromium arduino-builder arduino-core-avr
SLOW_TEST_PACKAGES += tshark iproute2 iputils-ping
INSTALL_PACKAGES := sh tests/install-packages.sh

EXTENSION_SOURCES := pyproject.toml CMakeLists.txt $(shell find $(addprefix host/,cmake driver include protocol python transport) hls/ascon/spec -type f) \
	$(addprefix hls/ascon/,front/packet/format.hpp front/frames/wire.hpp front/frames/schedule.hpp mode/block/phase.hpp cipher/variants.hpp)
CPP_SOURCES = $(shell find hls kernels host python tests -name '*.cpp' -o -name '*.hpp' -o -name '*.h' -o -name '*.c')

.DEFAULT_GOAL := help
.PHONY: help demo venv packages wheel test test-quick test-main test-slow lint lint-python lint-format lint-kernel spec format clean

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 14

DEMO := $(BUILD)/demo
demo: venv ## Make a key, encrypt a file natively, decrypt it on the RTL, and hash both
	@$(INSTALL_PACKAGES) verilator
	mkdir -p $(DEMO)
	test -e $(DEMO)/key || $(VENV)/bin/ascon-hls keygen -o $(DEMO)/key
	$(VENV)/bin/ascon-hls encrypt --key-file $(DEMO)/key README.md -o $(DEMO)/README.sealed
	$(VENV)/bin/ascon-hls decrypt --key-file $(DEMO)/key --engine rtl $(DEMO)/README.sealed -o $(DEMO)/README.md
	$(VENV)/bin/ascon-hls hash README.md $(DEMO)/README.md

venv: $(VENV)/installed ## Install the package and its pinned tools in .venv

$(VENV)/installed: $(EXTENSION_SOURCES)
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES)
	test -x $(PYTHON) || $(BASE_PYTHON) -m venv $(VENV)
	test -x $(VENV)/bin/uv || $(PYTHON) -m pip install --quiet uv
	UV_SYSTEM_CERTS=1 $(VENV)/bin/uv pip install --quiet --python $(PYTHON) --reinstall-package ascon-hls \
		--editable '.[flow,test]'
	touch $(VENV)/installed

packages: ## Install the Debian or Ubuntu packages that the tests and benchmarks need
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(TEST_PACKAGES)

wheel: venv ## Build the wheel in build/dist
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)
	$(PYTHON) -m build --wheel --no-isolation --outdir $(BUILD)/dist -Cbuild-dir=$(BUILD)/wheel > $(BUILD)/wheel.log 2>&1 || \
		{ cat $(BUILD)/wheel.log; exit 1; }

bench results sweep: packages

SKIPS := $(BUILD)/skipped.txt
test: packages venv ## Install what is needed, run the linters and the tests, and list what was skipped
	@mkdir -p $(BUILD) && : > $(SKIPS)
	export ASCON_HLS_SKIPS=$(SKIPS); \
	$(MAKE) --jobs=2 --output-sync=target lint old-compilers test-pynq && $(MAKE) test-main; \
	status=$$?; echo 'Skipped:'; cat $(SKIPS); echo '  every test marked slow: `make test-slow` runs them'; exit $$status

QUICK_TESTS := $(addprefix tests/,spec api conformance protocol front/frames/test_wire.py front/ethernet/test_ethernet_frames.py)
test-quick: venv ## Run ruff, and test the API on the native models: a minute or two, for use between commits
	$(VENV)/bin/ruff check
	$(MAKE) test-main PYTEST_ARGS="$(QUICK_TESTS) -k 'not rtl and not pynq'"

test-main: venv
	$(PYTHON) -m pytest --quiet --numprocesses=auto --maxprocesses=4 --dist=loadgroup --max-worker-restart=0 \
		$(PYTEST_DEADLINE) $(PYTEST_ARGS)

test-slow: packages venv ## Run the long tests: full leakage checks, 1 GiB files, installation, the cross build
	@$(INSTALL_PACKAGES) $(SLOW_TEST_PACKAGES)
	$(PYTHON) -m pytest -m slow $(PYTEST_ARGS)

lint: lint-host lint-firmware lint-kernel lint-python lint-format ## Run ruff, import-linter, mypy, clang-format and clang-tidy

lint-python: venv
	$(VENV)/bin/ruff check
	$(VENV)/bin/lint-imports --no-cache --no-logo
	$(VENV)/bin/mypy

lint-format: venv
	$(VENV)/bin/ruff format --check
	@$(VENV)/bin/clang-format --dry-run --Werror $(CPP_SOURCES)

# Each front end names the configurations in which its top is checked.
SPEC = $(PYTHON) python/ascon_hls/config.py
lint-kernel: venv
	set -e; others=; configs=$$($(SPEC) --linted); for config in $$configs; do \
		top=$$($(SPEC) $$config $(BUILD)/lint/$$config --show source); others="$$others -not -path $$top"; \
		$(VENV)/bin/clang-tidy --quiet $$top -- -std=c++14 -Ihls -Ikernels/standin -isystem $(BUILD)/lint/$$config; \
	done; \
	$(VENV)/bin/clang-tidy --quiet $$(find kernels python tests -name '*.cpp' -not -path 'tests/host/*' -not -path 'tests/firmware/*' $$others) \
		-- -std=c++17 -Ihls -Ikernels -Ikernels/standin -Ihost/model -isystem $(BUILD)/lint/masked1

spec: venv ## Write the generated headers again, after a change to python/ascon_hls/spec/
	$(SPEC) --generate .

format: venv ## Format the Python and C++ sources
	$(VENV)/bin/ruff format
	@$(VENV)/bin/clang-format -i $(CPP_SOURCES)

clean: ## Remove build/
	rm -rf $(BUILD)

include overlay/overlay.mk host/host.mk benchmarks/benchmarks.mk tests/pynq_driver/pynq.mk tests/firmware/firmware.mk
