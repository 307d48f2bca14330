"""`ascon-hls overlay`, `ip`, `xclbin`, `vitis-rtl` and `sources`, away from the checkout."""

import json
import subprocess

import pytest
from ascon_hls import config


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_build_has_a_folder_of_its_own(command, tmp_path, platform):
    command("overlay", "--board", "zcu104", "--config", "nist", "--freq", "150", "--core-freq", "300")
    command("ip", "--config", "nist", "--no-csim")
    command("xclbin", "--platform", platform, "--config", "compact", "--rtl", "open")
    command("vitis-rtl", "--config", "nist")
    assert sorted(str(path.relative_to(tmp_path / "build")) for path in tmp_path.glob("build/*/*")) == [
        "ip/nist-vitis",
        "overlay/zcu104-nist-vitis-150mhz-core300mhz",
        "vitis-rtl/nist",
        "xclbin/kv260_base-compact-open",
    ]
    assert json.loads((tmp_path / "build/ip/nist-vitis/ascon.json").read_text())["csim"] == "skipped"


def test_advice_names_the_variable_and_the_option(command, amd):
    amd(fault="csim")
    error = command("ip", code=1)
    assert "CSIM=0 (--no-csim)" in error and "RTL=open (--rtl open)" in error
    amd(fault="")
    assert "ALLOW_LEAKAGE=1 (--allow-leakage)" in command("ip", "--config", "masked1", code=1)
    assert "building although" in command("ip", "--config", "masked1", "--allow-leakage")


def test_a_relative_entry_of_path_finds_the_tools(command, monkeypatch):
    monkeypatch.setenv("PATH", "bin:/usr/bin:/bin")
    command("ip")


def test_exported_sources_build_wherever_they_are_moved(command, amd, amd_headers, tmp_path):
    command("sources", "--config", "nist,unroll=2", "--part", "zcu104", "-o", "new/sources")
    folder = (tmp_path / "new" / "sources").rename(tmp_path / "moved")
    assert (folder / "ascon_config.hpp").read_text() == config.parse("nist,unroll=2").header()
    assert not list(folder.rglob("ap_int.h")), "Vitis must use its own headers"
    amd(headers=amd_headers)
    assert "PASS" in subprocess.check_output(["vitis_hls", "-f", "hls.tcl"], cwd=folder, text=True)
    assert "set_part\txczu7ev-ffvc1156-2-e" in (folder / "calls.log").read_text()
    assert (folder / "project/solution/impl/ip/component.xml").read_text() == "ascon_hls:hls:ascon_core:1.0"


def test_each_of_several_tops_gets_a_script(command, tmp_path):
    command("sources", "--config", "eth1", "-o", "out")
    for top in ("ascon_ethernet_tx", "ascon_ethernet_rx"):
        subprocess.run(["vitis_hls", "-f", "hls.tcl"], cwd=tmp_path / "out" / top, check=True)
        assert top in (tmp_path / "out" / top / "project/solution/impl/ip/component.xml").read_text()
    assert "[8-1:0] s_plain_TDATA" in (tmp_path / "out" / "ascon_ethernet.v").read_text()


def test_exporting_again_keeps_the_users_own_files(command, tmp_path):
    (tmp_path / "mine.cpp").write_text("kept")
    for text in ("compact", "tiny"):
        command("sources", "--config", text, "-o", tmp_path)
    assert (tmp_path / "ascon_config.hpp").read_text() == config.parse("tiny").header()
    assert (tmp_path / "mine.cpp").read_text() == "kept"


@pytest.mark.parametrize(("words", "name"), [("sources", "testbench.cpp"), ("rtl", "bench/ascon_core_tb.v")])
def test_an_export_replaces_neither_a_users_file_nor_an_edited_one(command, tmp_path, words, name):
    command(words, "-o", "edited")
    for folder in ("edited", "new"):
        (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / name).write_text("mine")
        assert f"{folder}/{name} is not from an earlier run" in command(words, "-o", folder, code=1)
        assert (tmp_path / folder / name).read_text() == "mine"
    assert [path for path in (tmp_path / "new").rglob("*") if path.is_file()] == [tmp_path / "new" / name]


def test_a_bad_export_writes_nothing(command, tmp_path, checkout):
    assert "did you mean nist?" in command("sources", "--config", "nsit", "-o", "out", code=1)
    assert "neither a full part name" in command("sources", "--part", "kv620", "-o", "out", code=1)
    assert "the package's own sources" in command("sources", "-o", checkout / "hls", code=1)
    assert not (tmp_path / "out").exists() and not (checkout / "hls" / "ascon_config.hpp").exists()
