import json
import shutil
from pathlib import Path

import ascon_hls
import pytest
from ascon_hls import rtl
from ascon_hls.api import bench
from ascon_hls.cli import main
from ascon_hls.spec import known_answers


def run_json(capsys, *options):
    assert main(["bench", "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_report_covers_every_variant_and_counts_clocks(capsys):
    report = run_json(capsys)
    assert (report["format"], report["version"], report["simulated"]) == ("ascon-hls-bench", 1, True)
    assert report["known_answers"] == {"passed": True, "variants": dict.fromkeys(ascon_hls.VARIANTS, True)}
    assert report["build"] == {"config": "all", "build_id": None, "sha256": None, "record": None}
    assert {point["operation"] for point in report["throughput"]} == {"encrypt", "decrypt", "hash"}
    first = report["latency"][0]
    with ascon_hls.open() as device:
        device.hash(b"")
        before = device.cycles
        device.encrypt(bytes(16), bytes(16), b"", bytes(first["message_bytes"]))
        assert first["clocks"] == device.cycles - before
    assert first["seconds"] is None


def test_rtl_counts_the_same_clocks_as_sim(capsys):
    sim, rtl = (run_json(capsys, "--engine", engine, "--config", "compact") for engine in ("sim", "rtl"))
    assert rtl == {**sim, "engine": "rtl"}


def test_chosen_variants_are_measured(capsys):
    report = run_json(capsys, "--variant", "prfshort", "--variant", "80pq")
    for section in ("throughput", "latency"):
        assert {point["variant"] for point in report[section]} == {"Ascon-PrfShort", "Ascon-80pq"}
    assert {point["batch"] for point in report["latency"]} == {1}


def test_a_variant_that_the_core_lacks_is_an_error(capsys, tmp_path):
    assert main(["bench", "--config", "compact", "--variant", "hash256", "-o", str(tmp_path / "out.json")]) == 1
    assert "Ascon-Hash256" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_answer_is_recorded_and_fails(capsys, monkeypatch, tmp_path):
    monkeypatch.setitem(known_answers.SHORT_ANSWERS, "Ascon-XOF128", "00" * 32)
    assert main(["bench", "--config", "nist", "-o", str(tmp_path / "out.json")]) == 1
    assert "3 of 4 variants right" in capsys.readouterr().out
    report = json.loads((tmp_path / "out.json").read_text())
    assert not report["known_answers"]["variants"]["Ascon-XOF128"]
    assert report["throughput"] == report["latency"] == []


@pytest.mark.parametrize("arguments", [{"batch": 0}, {"variant": "Hash256", "decrypt": True}])
def test_impossible_measurements_are_refused(arguments):
    with ascon_hls.open() as device, pytest.raises(ValueError):
        bench.measure(device, 16, **arguments)


def test_the_report_does_not_replace_the_design(capsys, tmp_path):
    design = Path(shutil.copy(rtl.verilog("compact"), tmp_path))
    assert main(["bench", "--engine", "rtl", "--verilog", str(tmp_path), "-o", str(design)]) == 1
    assert "is also the input" in capsys.readouterr().err and "endmodule" in design.read_text()
