"""The ALU, bit-serial and threshold datapaths: their clocks, their hashes, and the masking of the last."""

import re
from pathlib import Path

import ascon_hls
import pytest
from ascon_hls import leakage
from ascon_hls.cli import main
from ascon_hls.config import ConfigError, parse
from ascon_hls.leakage import evidence
from ascon_hls.leakage.peripheral import scenarios
from ascon_hls.toolchain import sources, tools
from leakage import designs
from support import oracle, slow_after_first
from support.random_jobs import random_jobs

MASKED, THRESHOLD = "mmio-ti-serial", "datapath/word/ti_serial.hpp"
KEY = NONCE = bytes(16)


@pytest.mark.parametrize(
    ("preset", "per_round", "per_word"), [("mmio-alu", 55, 2), ("mmio-serial", 384, 64), (MASKED, 385, 65)]
)
def test_a_block_takes_eight_rounds_and_four_words(preset, per_round, per_word):
    clocks = []
    for blocks in (1, 2):
        with ascon_hls.open("sim", preset) as device:
            device.encrypt(KEY, NONCE, bytes(16 * blocks), b"")
            clocks.append(device.cycles)
    # The answer to each word takes a clock, and that to the last one passes beside the rounds.
    assert clocks[1] - clocks[0] == 8 * per_round + 4 * per_word + 3


@pytest.mark.parametrize("config", ["mmio-alu,algorithms=nist", "mmio-serial,algorithms=nist,bus=axi-lite"])
def test_the_hashes_run_on_the_same_datapaths(config):
    jobs = random_jobs(parse(config), 30)
    assert {job.variant for job in jobs} == set(parse(config).algorithms)
    with ascon_hls.open("sim", config) as device:
        assert oracle.plain(device.run(jobs)) == [oracle.expected(job) for job in jobs]


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("mmio-alu,masking=ti", "masked forms"),
        ("mmio-serial,masking=dom", "masked forms"),
        ("mmio-masked1,order=2", "masked forms"),
        (f"{MASKED},guards", "guards needs masking=dom"),
        (f"{MASKED},order=2", "masked forms"),
        (f"{MASKED},algorithms=nist", "masking covers"),
        ("compact,datapath=alu", "has no parameter datapath"),
    ],
)
def test_an_illegal_configuration_is_refused_with_its_reason(config, reason):
    with pytest.raises(ConfigError, match=reason):
        parse(config)


def test_the_s_box_and_the_comparison_are_sound_with_fresh_bits_and_not_without(tmp_path):
    (tmp_path / "ascon_config.hpp").write_text(parse(MASKED).header())
    options = "-std=c++17", "-O1", "-w", f"-I{tmp_path}", f"-I{sources.root() / 'hls'}", "-o", tmp_path / "column"
    tools.run("the C++ compiler", [*tools.compiler(), *options, Path(__file__).with_name("serial_column.cpp")])
    *figures, uneven_without, telling_without = map(int, tools.run("the enumeration", [tmp_path / "column"]).split())
    assert figures == [2**19, 0, 0, 0, 2**15, 0]
    assert uneven_without > 0 and telling_without > 0


@pytest.mark.parametrize("config", [MASKED, pytest.param(f"{MASKED},bus=axi-lite", marks=pytest.mark.slow)])
def test_the_first_round_passes_the_rank_test(config):
    bench = designs.bench(config)
    found = evidence.rank_test(bench, [scenarios.first_round(bench.config)])
    assert found.passed and all(check.passed for check in bench.checks()), found.detail


PREVIOUS_COLUMN = """
    const State u = mix_in(data.lane[0].state), v = mix_in(data.lane[1].state);
    next.before = (u.x[3] & 1) | (u.x[4] & 1) << 1 | (v.x[3] & 1) << 2 | (v.x[4] & 1) << 3;
    const Substituted substituted =
        substitute_shares(data, constant_bit(command, t), t.column == 0 ? fresh : data.before);
"""
# Each still gives the right answers. With it stand the run that shows it, and what the failure must mention.
MUTANTS = {
    "refreshed from the previous column": (
        scenarios.first_round,
        "data_before",
        ("bool mismatch[lanes];", "bool mismatch[lanes]; uint8_t before;"),
        ("const Substituted substituted = substitute_shares(data, constant_bit(command, t), fresh);", PREVIOUS_COLUMN),
    ),
    "two shares left as they come": (scenarios.first_round, "data_lane", ("command.clear ? 0 : fresh", "0")),
    "the tag's difference is joined": (
        scenarios.fixed_versus_random,
        "data_held",
        ("!command.compare && bit_of(exchanged.output, 0)", "bit_of(exchanged.output, 0)"),
    ),
}


@pytest.mark.parametrize("name", slow_after_first(MUTANTS))
def test_the_rank_test_catches_a_mutant(name):
    scenario, mentioned, *changes = MUTANTS[name]
    bench = designs.bench(MASKED, [(THRESHOLD, *change) for change in changes])
    found = evidence.rank_test(bench, [scenario(bench.config)])
    assert not found.passed and re.search(rf"at clock \d+ sees .*{mentioned}", found.detail), found.detail
    assert bench.checks()[0].passed


@pytest.mark.slow
def test_the_masked_core_passes_the_leakage_check():
    verdict = leakage.check(MASKED, effort="short")
    assert verdict.passed, verdict.summary
    assert {exemption.registers for exemption in verdict.exemptions} == {"data_held_* (3 bits)"}


@pytest.mark.slow
def test_the_masked_core_has_no_generator_to_leave_out_of_its_area(capsys):
    assert main(["synth", "--config", MASKED]) == 0
    printed = capsys.readouterr().out
    assert "LUTs" in printed and "generator" not in printed


def test_what_the_leakage_check_cannot_do_is_refused(tmp_path, capsys):
    with pytest.raises(leakage.Refusal, match="mmio-serial is not masked"):
        designs.bench("mmio-serial")
    assert main(["leakage", "--config", MASKED, "--export", str(tmp_path / "export")]) != 0
    assert "--export covers the front end frames" in capsys.readouterr().err
    assert not (tmp_path / "export").exists()
