# Sweeps, targets and the figures in docs/: see docs/sweep.md.
SWEEP := $(BUILD)/sweep
RUN_SWEEP = $(PYTHON) -m ascon_hls sweep -o $(SWEEP) --retry-failed
BENCHMARK = $(PYTHON) -m ascon_hls.flow.report.benchmark $(SWEEP) \
	--codec $(BUILD)/bench/codec.json --application $(BUILD)/host/release/ascon-host

.PHONY: sweep bench results

sweep: packages venv ## Measure the default design space, and write build/sweep/report/report.html
	$(RUN_SWEEP)
	$(PYTHON) -m ascon_hls report $(SWEEP)

bench: packages venv host bench-codec ## Set every target beside its figure and the peers', and fail on a miss
	$(RUN_SWEEP)
	$(BENCHMARK)

results: packages venv host bench-codec ## As bench, and also write docs/results.md with its pictures and data
	$(RUN_SWEEP)
	$(BENCHMARK) --docs docs
