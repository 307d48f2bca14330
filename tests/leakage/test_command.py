"""`ascon-hls leakage` as users run it."""

import json
import re
from types import SimpleNamespace

import pytest
from ascon_hls import config, leakage, rtl
from ascon_hls.cli import main
from ascon_hls.leakage import checks, probing, scenarios, tvla
from leakage import designs

MASKED1 = ["leakage", "--config", "masked1", "--effort", "short"]


def test_masked1_passes_with_a_plot_and_exemptions(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(MASKED1) == 0
    assert "PASSED: probing proof, order 1, all probes of 9 scenarios" in capsys.readouterr().out
    folder = tmp_path / "build" / "leakage" / "masked1"
    assert (folder / "tvla.png").read_bytes().startswith(b"\x89PNG")
    verdict = json.loads((folder / "verdict.json").read_text())
    names = " ".join(check["name"] for check in verdict["checks"])
    assert names == "probing answers control randomness loops TVLA"
    assert max(map(abs, verdict["scores"]["masks_off"][0])) > 4.5
    assert len(verdict["exemptions"]) == 4
    for exemption in verdict["exemptions"]:
        assert re.search("revealer_(held|comparator_verdict)", exemption["registers"])
        assert 0 < sum(map(len, exemption["clocks"].values())) < 100


def test_a_verdict_is_cached(monkeypatch):
    first = leakage.check("masked1", effort="short")
    monkeypatch.delattr(checks, "examine")
    assert leakage.check("masked1", effort="short") == first
    assert "\n" not in first.summary


def test_the_verdict_says_what_it_covers_and_progress_counts_up(monkeypatch):
    asked, steps = [], []

    def prove(bench, runs, samples):
        asked.append(samples)
        return leakage.Check("probing", True, f"{len(list(runs))} scenarios")

    monkeypatch.setattr(probing, "prove", prove)
    monkeypatch.setattr(tvla, "assess", lambda *_: (leakage.Check("TVLA", True, ""), None))
    monkeypatch.setattr(checks, "open_bench", lambda *_: SimpleNamespace(checks=list, exemptions=list))
    design = checks.Design(None, "", "")
    for effort, coverage in (("short", "sampled sets"), ("standard", "all pairs")):
        steps.clear()
        verdict = checks.examine(design, config.parse("masked2"), effort, steps.append)
        assert verdict.method == f"probing proof, order 2, {coverage} of probes of {len(steps) - 1} scenarios"
        assert [step.done for step in steps] == pytest.approx([number / len(steps) for number in range(len(steps))])
    assert asked == [500, None]


def test_an_unmasked_configuration_fails(tmp_path, capsys):
    assert main(["leakage", "--config", "compact", "--effort", "short", "--json", "-o", str(tmp_path)]) == 1
    verdict = json.loads(capsys.readouterr().out)
    assert {check["name"] for check in verdict["checks"] if not check["passed"]} == {"probing", "control", "TVLA"}
    assert re.search(r"at clock \d+ sees .*s_axis_TDATA", verdict["summary"])


@pytest.mark.slow
def test_the_exported_netlist_is_the_same_design(tmp_path):
    assert main([*MASKED1, "-o", str(tmp_path), "--export", str(tmp_path / "export")]) == 0
    description = json.loads((tmp_path / "export" / "netlist.json").read_text())
    assert all("random" in description["registers"][register] for register in description["random"])
    assert "B" * 16 + "A" * 16 + "0" * 32 in [beat["tdata"][64:] for beat in description["beats"]]
    bench = checks.open_bench(designs.gates(*rtl.verilog_files(tmp_path / "export")), config.parse("masked1"))
    found = probing.prove(bench, [scenarios.both_directions(bench.config, "Ascon-AEAD128")], None)
    assert all(check.passed for check in (found, *bench.checks()))


def test_a_design_without_a_generator_is_refused():
    with pytest.raises(leakage.Refusal, match="cannot find the random generator"):
        designs.bench(
            "masked1,partition=8", [("masking/generator.hpp", "next.random = bits;", "next.random = Random{};")]
        )


def test_verilog_of_another_configuration_is_refused(tmp_path, capsys):
    assert main([*MASKED1, "--verilog", str(rtl.verilog("compact").parent), "-o", str(tmp_path)]) == 1
    assert "does not identify itself as masked1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "masked1", "--verilog", "absent"], "absent is not a folder"),
        (["--config", "masked1", "--verilog", "."], "holds no Verilog files"),
        (["--config", "maskd1"], "did you mean masked1"),
        (["--config", "compact,algorithms=Hash256"], "is not masked"),
        (["--config", "masked1", "-o", "/dev/null/plots"], "Not a directory"),
    ],
)
def test_bad_arguments_get_one_line(arguments, message, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["leakage", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
