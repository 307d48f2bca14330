# Sweeps, the project's targets and the figures in docs/: see docs/build/measuring.md.
SWEEP := $(BUILD)/sweep
SUBJECTS := $(or $(ONLY),$(sort $(basename $(notdir $(wildcard benchmarks/subjects/[a-z]*)))))
BENCHMARK = PYTHONPATH=tests $(PYTHON) -m benchmarks --build $(BUILD) --subjects $(SUBJECTS) \
	$(if $(POINTS),--points $(foreach point,$(POINTS),'$(point)')) $(if $(EFFORT),--effort $(EFFORT))

# What has to be built before a subject is measured.
NEEDS_host := host bench-codec
NEEDS_files := host
NEEDS_arrays := bench-packets
NEEDS_processors := bearssl-packages

.PHONY: sweep bench results

sweep: packages venv ## Measure the default design space, and write build/sweep/report/report.html
	$(PYTHON) -m ascon_hls sweep -o $(SWEEP) --retry-failed
	$(PYTHON) -m ascon_hls report $(SWEEP)

bench results: packages venv $(foreach subject,$(SUBJECTS),$(NEEDS_$(subject)))

bench: ## Set every target beside its figure and the peers', and fail on a miss; ONLY=core for one subject
	$(BENCHMARK)

results: ## As bench, and also write docs/results.md, its pictures and data, and the README's figures
	$(BENCHMARK) --docs docs
