"""Exhaustive enumeration: of a column of each masked S-box, of the mask wires, and of circuits for the provers."""

from pathlib import Path

import pytest
from ascon_hls import config
from ascon_hls.toolchain import tools
from leakage import designs
from leakage.mutants import GADGETS, NO_REFRESH


def compile_and_run(source, folder, *options):
    program = folder / "program"
    command = [
        *tools.compiler(),
        "-std=c++17",
        "-O2",
        "-ftree-vectorize",
        "-w",
        *options,
        Path(__file__).with_name(source),
        "-o",
        program,
    ]
    tools.run("the C++ compiler", command)
    return [int(number) for number in tools.run(source, [program]).split()]


def run_on_kernel(source, configuration, folder, patches=()):
    (folder / "ascon_config.hpp").write_text(config.parse(configuration).header())
    hls = designs.patched_copy(folder, patches)
    return compile_and_run(source, folder, f"-I{folder}", f"-I{hls}")


@pytest.mark.parametrize(
    ("configuration", "cases"),
    [("masked1", 2**15), ("ti", 2 * 2**15 * 2**4), pytest.param("masked2", 2**30, marks=pytest.mark.slow)],
)
def test_a_column_is_correct_and_uniform(configuration, cases, tmp_path):
    assert run_on_kernel("slices.cpp", configuration, tmp_path) == [cases, 0, 0]


@pytest.mark.parametrize(
    ("configuration", "patch"), [("ti", NO_REFRESH), ("masked1", (GADGETS, "^ masks.pair[pair_index(s, t)]", ""))]
)
def test_without_its_refresh_a_column_is_correct_but_not_uniform(configuration, patch, tmp_path):
    _, wrong, uneven = run_on_kernel("slices.cpp", configuration, tmp_path, [patch])
    assert wrong == 0
    assert uneven > 0


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_each_generator_wire_serves_one_pair_of_shares(order, tmp_path):
    # Otherwise one probe does the work of two, in sets too rare for sampling to find at a high order.
    assert run_on_kernel("wires.cpp", f"masked1,order={order}", tmp_path) == [160 * order * (order + 1), 0]


def test_the_prover_accepts_no_leak_and_most_safe_observations(tmp_path):
    safe, safe_proved, leaking, leaking_proved = compile_and_run("soundness.cpp", tmp_path)
    assert min(safe, leaking) > 10_000
    assert leaking_proved == 0
    assert safe_proved > 0.8 * safe


def test_an_xor_of_several_gates_has_the_formula_of_a_plain_one(tmp_path):
    assert compile_and_run("formulas.cpp", tmp_path) == [20, 20, 20]


def test_the_pair_proof_agrees_with_brute_force(tmp_path):
    counts = compile_and_run("pairs.cpp", tmp_path)
    for safe, safe_proved, leaking, leaking_proved in (counts[:4], counts[4:]):
        assert min(safe, leaking) > 15
        assert (safe_proved, leaking_proved) == (safe, 0)
