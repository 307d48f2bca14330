"""Replays what `make fuzz` has found, and seeded random inputs, under ASan and UBSan."""

import random
from pathlib import Path

import pytest
from host.builds import run

FINDINGS = Path(__file__).parent / "fuzz" / "findings"


@pytest.mark.parametrize(
    ("target", "config"),
    [(target, config) for target in ("kernel", "reply") for config in ("all", "line-rate", "masked1")]
    + [("reply", "packet8,algorithms=nist"), ("reply", "mmio,algorithms=nist"), ("sealed", "all")],
)
def test_fuzzer_inputs(sanitized, model, tmp_path, target, config):
    rng = random.Random(0)
    for number in range(60):
        (tmp_path / str(number)).write_bytes(rng.randbytes(2 * number))
    inputs = [*FINDINGS.glob(f"{target}-*"), *tmp_path.iterdir()]
    done = run(sanitized / "fuzz" / f"fuzz-{target}", *inputs, env={"ASCON_FUZZ_MODEL": model(config)})
    assert len(done.stderr.splitlines()) == len(inputs)
