# Builds with AMD's tools. Make puts the variables of its command line in the environment, and the
# shell passes them on as text. An empty one means the default.
# Vitis HLS runs a make of its own, which must not inherit this one's variables and flags.
VENDOR = MAKEFLAGS= $(PYTHON) -m ascon_hls
HLS_OPTIONS = --config="$$CONFIG" --csim="$$CSIM" --cosim="$$COSIM" --boards="$$BOARDS" --out="$$OUT" --builds=$(BUILD)
CORE_OPTIONS = $(HLS_OPTIONS) --rtl="$$RTL" --allow-leakage="$$ALLOW_LEAKAGE"
CLOCK_OPTIONS = --freq="$$FREQ" --core-freq="$$CORE_FREQ"

.PHONY: overlay ip vitis-rtl xclbin old-compilers

overlay: venv ## Build the PYNQ overlay: BOARD= CONFIG= FREQ= CORE_FREQ= RTL=vitis|open (needs Vivado)
	@$(VENDOR) overlay $(CORE_OPTIONS) $(CLOCK_OPTIONS) --board="$$BOARD" --board-files="$$BOARD_FILES"

ip: venv ## Export the core as Vivado IP: CONFIG= PART= RTL=vitis|open (needs Vivado)
	@$(VENDOR) ip $(CORE_OPTIONS) --part="$$PART"

vitis-rtl: venv ## Stop at Vitis's Verilog: CONFIG= PART= (needs Vitis HLS)
	@$(VENDOR) vitis-rtl $(HLS_OPTIONS) --part="$$PART"

xclbin: venv ## Link the XRT binary and the Kria firmware: PLATFORM= CONFIG= FREQ= CORE_FREQ= RTL=vitis|open (needs Vitis)
	@$(VENDOR) xclbin $(CORE_OPTIONS) $(CLOCK_OPTIONS) --platform="$$PLATFORM" --part="$$PART" --dtbo="$$DTBO"

old-compilers: ## Install GCC 8.5 and clang 8, for the tests that stand in for Vitis's compilers
	@sh tests/targets/amd/install-old-compilers.sh
