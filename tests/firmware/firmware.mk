# The C library on its simulated processors: see docs/use/firmware.md.
FIRMWARE_PYTHON = PYTHONPATH=tests $(PYTHON)
TEST_PACKAGES += gcc-arm-none-eabi
SLOW_TEST_PACKAGES += gcc-xtensa-lx106

.PHONY: processors bearssl-packages lint-firmware

processors: packages bearssl-packages venv ## Run every back end on its processor, and write build/processors.json, .md and .svg
	$(FIRMWARE_PYTHON) -m benchmarks --build $(BUILD) --subjects processors

# The benchmark has APT fetch BearSSL's source. Installing its package brings APT's lists if there are none.
bearssl-packages: packages
	@$(INSTALL_PACKAGES) xz-utils $$(apt-cache show libbearssl-dev >/dev/null 2>&1 || echo libbearssl-dev)

lint-firmware: venv
	$(FIRMWARE_PYTHON) -m firmware.rig.lint $(VENV)/bin/clang-tidy $(BUILD)/lint/firmware
