# Sweeps, targets and the figures in docs/: see docs/sweep.md.
SWEEP := $(BUILD)/sweep
BENCHMARK = $(PYTHON) -m ascon_hls.flow.report.benchmark $(SWEEP) \
	--codec $(BUILD)/bench/codec.json --application $(BUILD)/host/release/ascon-host

.PHONY: sweep bench results

sweep: venv ## Measure the default design space, and write build/sweep/report/report.html
	$(PYTHON) -m ascon_hls sweep -o $(SWEEP) --retry-failed
	$(PYTHON) -m ascon_hls report $(SWEEP)

bench: sweep host bench-codec ## Set every target beside its figure and the peers', and fail on a miss
	$(BENCHMARK)

results: sweep host bench-codec ## As bench, and also write docs/results.md with its pictures and data
	$(BENCHMARK) --docs docs
