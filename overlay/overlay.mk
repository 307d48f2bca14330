# Builds with AMD's tools. Vitis HLS runs a make of its own, which must not inherit this one's variables and flags.
VENDOR = MAKEFLAGS= $(PYTHON) -m ascon_hls
# $(call option,NAME,VARIABLE) is the option if the variable is set. The shell takes its text from the environment.
option = $(if $(strip $(value $2)),--$1="$$$2")
HLS_OPTIONS = $(call option,config,CONFIG) $(call option,cosim,COSIM) $(call option,boards,BOARDS) \
	$(call option,output,OUT) $(if $(filter 0 no false off,$(CSIM)),--no-csim)
CORE_OPTIONS = $(HLS_OPTIONS) $(call option,rtl,RTL) $(if $(filter 1 yes true on,$(ALLOW_LEAKAGE)),--allow-leakage)
CLOCK_OPTIONS = $(call option,freq,FREQ) $(call option,core-freq,CORE_FREQ)

.PHONY: overlay ip vitis-rtl xclbin old-compilers

overlay: venv ## Build the PYNQ overlay: BOARD= CONFIG= FREQ= CORE_FREQ= RTL=vitis|open (needs Vivado)
	@$(VENDOR) overlay $(CORE_OPTIONS) $(CLOCK_OPTIONS) $(call option,board,BOARD) $(call option,board-files,BOARD_FILES)

ip: venv ## Export the core as Vivado IP: CONFIG= PART= RTL=vitis|open (needs Vivado)
	@$(VENDOR) ip $(CORE_OPTIONS) $(call option,part,PART)

vitis-rtl: venv ## Stop at Vitis's Verilog: CONFIG= PART= (needs Vitis HLS)
	@$(VENDOR) vitis-rtl $(HLS_OPTIONS) $(call option,part,PART)

xclbin: venv ## Link the XRT binary and the Kria firmware: PLATFORM= CONFIG= FREQ= CORE_FREQ= RTL=vitis|open (needs Vitis)
	@$(VENDOR) xclbin $(CORE_OPTIONS) $(CLOCK_OPTIONS) $(call option,platform,PLATFORM) $(call option,part,PART) $(call option,dtbo,DTBO)

old-compilers: ## Install GCC 8.5 and clang 8, for the tests that stand in for Vitis's compilers
	@sh tests/targets/amd/install-old-compilers.sh
