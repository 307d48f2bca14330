# The C++ host: see docs/use/cpp.md.
HOST_BUILD := $(BUILD)/host
HOST_CONFIGURE := cmake -S host -G Ninja --log-level=WARNING
FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_RUNS := $(foreach target,kernel reply,$(foreach preset,all line-rate masked1,fuzz/$(target)/$(preset))) \
	fuzz/reply/packet fuzz/reply/mmio fuzz/sealed/all

.PHONY: host host-aarch64 bench-codec bench-packets fuzz fuzzers $(FUZZ_RUNS) lint-host

host: ## Build the C++ host as build/host/release/ascon-host, with XRT if it is installed
	$(HOST_CONFIGURE) -B $(HOST_BUILD)/release
	cmake --build $(HOST_BUILD)/release

# Each kind of cross build has its own folder, because CMake remembers what it has found.
HOST_CROSS := $(HOST_BUILD)/aarch64$(if $(SYSROOT),-xrt)
host-aarch64: ## Cross-compile the C++ host; SYSROOT=<the board's root file system> adds XRT
	$(HOST_CONFIGURE) -B $(HOST_CROSS) --toolchain cmake/aarch64.cmake \
		$(if $(SYSROOT),-DASCON_XRT=ON -DCMAKE_SYSROOT="$$(realpath "$(SYSROOT)")",-DASCON_XRT=OFF)
	cmake --build $(HOST_CROSS)

bench-codec: ## Time the codec against memcpy; also writes build/bench/codec.json
	$(HOST_CONFIGURE) -B $(HOST_BUILD)/release
	cmake --build $(HOST_BUILD)/release --target bench-codec
	mkdir -p $(BUILD)/bench
	$(HOST_BUILD)/release/bench/bench-codec --json $(BUILD)/bench/codec.json

bench-packets: ## Time the C++ array call on packet8, less its model, into build/bench/packets.json
	$(HOST_CONFIGURE) -B $(HOST_BUILD)/release
	cmake --build $(HOST_BUILD)/release --target bench-packets
	mkdir -p $(BUILD)/bench
	$(HOST_BUILD)/release/bench/bench-packets > $(BUILD)/bench/packets.json

fuzz: $(FUZZ_RUNS) ## Fuzz the parsers of jobs, replies and sealed files, for FUZZ_SECONDS each

fuzzers:
	$(HOST_CONFIGURE) -B $(HOST_BUILD)/fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_CXX_FLAGS="$(FUZZ_FLAGS)" -DASCON_HOST_FUZZERS=ON -DASCON_HOST_APP=OFF -DASCON_XRT=OFF
	cmake --build $(HOST_BUILD)/fuzz

# A finding lands where the tests replay it.
$(FUZZ_RUNS): fuzz/%: fuzzers
	mkdir -p $(HOST_BUILD)/corpus/$* tests/host/fuzz/findings
	ASCON_FUZZ_MODEL=$(HOST_BUILD)/fuzz/fuzz/lib$(*F).so $(HOST_BUILD)/fuzz/fuzz/fuzz-$(*D) \
		-max_total_time=$(FUZZ_SECONDS) -max_len=256 -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=tests/host/fuzz/findings/$(*D)- $(HOST_BUILD)/corpus/$*

# clang-tidy needs no CMake build, only generated headers. Each front end's models need its own.
HOST_LINT := $(HOST_BUILD)/lint
HOST_FRONTS := $(patsubst host/model/%_verilated.cpp,%,$(wildcard host/model/*_verilated.cpp)) ethernet
HOST_TIDY = $(VENV)/bin/clang-tidy --quiet $(1) -- -std=c++17 -isystem $(HOST_LINT)/$(2) \
	-Ihost -Ihost/include -Ihls -Ikernels -Ikernels/standin -isystem /usr/include/xrt \
	-isystem "$$(verilator --getenv VERILATOR_ROOT)/include" \
	-isystem "$$($(PYTHON) -m nanobind --include_dir)" \
	-isystem "$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
	-DASCON_WAVEFORM -DASCON_VERSION='""' -DPLAIN_MODEL='""' -DPACKET_MODEL='""' -DINTERLEAVED_MODEL='""'
lint-host: venv ## Run clang-tidy on all C++ in host/ and tests/host/
	set -e; for front in $(HOST_FRONTS); do \
		config=$$(echo $$front | sed 's/frames/all/; s/ethernet/eth1/'); \
		$(PYTHON) python/ascon_hls/config.py $$config $(HOST_LINT)/$$front; \
		$(PYTHON) -m ascon_hls rtl --config $$config -o $(HOST_LINT)/$$front; \
		verilator --cc --trace --prefix Vcore -Wno-fatal -Wno-lint -Wno-style --Mdir $(HOST_LINT)/$$front \
			$(HOST_LINT)/$$front/*.v; \
	done
	set -e; for front in $(HOST_FRONTS); do $(call HOST_TIDY,$$(find host/model -path "host/model/$${front}[_/]*.cpp"),$$front); done
	$(call HOST_TIDY,$(filter-out host/model/%,$(sort $(shell find host tests/host -name '*.cpp'))),frames)
