# The driver's tests run the real pynq package. It pins numpy, so each version gets an environment of its own.

PYNQ_VERSIONS := 3.0.1 4.0.0
PYNQ_TESTS := tests/pynq_driver
PYNQ_READY := $(BUILD)/pynq-%/before-install.txt
PYNQ_UV := UV_SYSTEM_CERTS=1 $(VENV)/bin/uv --quiet
PYNQ_OVERRIDES = $(shell $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 13))' && \
	echo --overrides $(PYNQ_TESTS)/requirements/overrides.txt)

.PHONY: notebooks test-pynq $(PYNQ_VERSIONS:%=test-pynq-%)

test-pynq: $(PYNQ_VERSIONS:%=test-pynq-%) ## Test the driver and the notebooks with PYNQ 3.0.1 and 4.0 on the simulated board

$(PYNQ_VERSIONS:%=test-pynq-%): test-pynq-%: $(PYNQ_READY) wheel
	$(PYNQ_UV) pip install --python $(BUILD)/pynq-$* --reinstall-package ascon-hls $(BUILD)/dist/*.whl
	env -u PYTHONDONTWRITEBYTECODE -u XILINX_XRT $(BUILD)/pynq-$*/bin/python -m pytest $(PYTEST_DEADLINE) $(PYNQ_TESTS) \
		$(if $(filter $(lastword $(PYNQ_VERSIONS)),$*),tests/conformance -k pynq) $(PYTEST_ARGS)

NOTEBOOK_ENV := pynq-$(lastword $(PYNQ_VERSIONS))
notebooks: $(BUILD)/$(NOTEBOOK_ENV)/before-install.txt wheel ## Run the notebooks, and store their outputs in them
	$(PYNQ_UV) pip install --python $(BUILD)/$(NOTEBOOK_ENV) --reinstall-package ascon-hls $(BUILD)/dist/*.whl
	env -u XILINX_XRT $(BUILD)/$(NOTEBOOK_ENV)/bin/python $(PYNQ_TESTS)/refresh_notebooks.py python/ascon_hls/notebooks/*.ipynb

# The list of packages lets a test see that installing the wheel has changed none of them.
.PRECIOUS: $(PYNQ_READY)
$(PYNQ_READY): $(PYNQ_TESTS)/requirements/pynq-%.txt $(wildcard $(PYNQ_TESTS)/requirements/*) | venv
	$(PYNQ_UV) venv --clear --python $(PYTHON) $(BUILD)/pynq-$*
	$(PYNQ_UV) pip install --python $(BUILD)/pynq-$* --requirement $< $(PYNQ_OVERRIDES)
	$(VENV)/bin/uv pip freeze --python $(BUILD)/pynq-$* > $(BUILD)/pynq-$*/frozen
	mv $(BUILD)/pynq-$*/frozen $(BUILD)/pynq-$*/before-install.txt
