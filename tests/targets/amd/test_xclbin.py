"""`make xclbin`. The Kria folder is made by the real bootgen and dtc."""

import json
import re
import subprocess

import pytest
from ascon_hls.toolchain import build_record
from support.shared import ROOT
from targets.amd.amd_tools import call

PLATFORM_TREE = """/dts-v1/;
/plugin/;
&fpga_full { firmware-name = "other.bin"; };
&amba { zyxclmm_drm { compatible = "xlnx,zocl"; interrupt-parent = <&platforms_own>; }; };
"""


def device_tree(out):
    blob = out / "firmware" / "ascon" / "ascon.dtbo"
    return subprocess.check_output(["dtc", "-q", "-I", "dtb", "-O", "dts", blob], text=True)


@pytest.mark.parametrize("source", ["vitis", "open"])
def test_a_kria_platform_gives_the_firmware_folder(build, out, platform, source):
    assert "generic one is used" in build("xclbin", platform=platform, rtl=source)
    app = out / "firmware" / "ascon"
    names = ["ascon.bit.bin", "ascon.dtbo", "ascon.json", "ascon.xclbin", "shell.json"]
    assert sorted(path.name for path in app.iterdir()) == names
    assert (app / "ascon.xclbin").read_text() == "xclbin2 ascon_core_1 ascon_mm2s_1 ascon_s2mm_1"
    assert bytes.fromhex("665599aa") in (app / "ascon.bit.bin").read_bytes(), "the sync word, byte-swapped"
    assert json.loads((app / "shell.json").read_text()) == {"shell_type": "XRT_FLAT", "num_slots": "1"}
    assert 'firmware-name = "ascon.bit.bin"' in device_tree(out)
    record = build_record.read(out / "ascon.xclbin")
    assert (record["kind"], record["rtl"], record["platform"]) == ("xclbin", source, "kv260_base")
    assert (record["part"], record["clock_mhz"]) == ("xck26-sfvc784-2LV-c", 149.9985)
    assert (record["core"]["luts"], record["overlay"]["luts"]) == (1500, 6500)


def test_kernels_are_built_for_the_vitis_flow(build, out, platform):
    build("xclbin", platform=platform)
    for kernel in ("ascon_core", "ascon_mm2s", "ascon_s2mm"):
        assert call(out, kernel, "open_solution")[-2:] == ["-flow_target", "vitis"]
    build("xclbin", platform=platform, rtl="open")
    assert "-ctrl_protocol ap_ctrl_none" in " ".join(call(out, "package", "package_xo"))


def test_the_link_connects_every_stream_argument_once():
    declared = "".join((ROOT / "kernels" / name).read_text() for name in ("movers/movers.hpp", "frames/ascon_core.cpp"))
    kernels = re.findall(r'extern "C" void (\w+)\(([^)]*)\)', declared)
    ports = [f"{name}_1.{port}" for name, arguments in kernels for port in re.findall(r"[sm]_axis", arguments)]
    links = re.findall(
        r"stream_connect=(\S+\.m_axis):(\S+\.s_axis)", (ROOT / "overlay" / "frames_link.cfg").read_text()
    )
    assert sorted(port for link in links for port in link) == sorted(ports)
    assert all("ascon_core" in "".join(link) for link in links)


def test_the_platforms_own_device_tree_is_preferred(build, out, platform):
    blob = platform.parent / "sw" / "boot" / "pl.dtbo"
    blob.parent.mkdir(parents=True)
    subprocess.run(["dtc", "-q", "-@", "-o", blob, "-O", "dtb"], input=PLATFORM_TREE, text=True, check=True)
    assert "generic" not in build("xclbin", platform=platform)
    tree = device_tree(out)
    assert 'firmware-name = "ascon.bit.bin"' in tree and "platforms_own" in tree


def test_a_device_tree_can_be_given_as_source(build, out, platform, tmp_path):
    source = tmp_path / "my board.dtsi"
    source.write_bytes(b"\xef\xbb\xbf" + PLATFORM_TREE.replace("\n", "\r\n").encode())
    build("xclbin", platform=platform, dtbo=source)
    assert "platforms_own" in device_tree(out)
    source.write_text(PLATFORM_TREE.replace("xlnx,zocl", "other"))
    assert "an xlnx,zocl node" in build("xclbin", platform=platform, dtbo=source, fails=True)
    assert not (out / "work" / "ascon_core").exists(), "it must fail before the long steps"


def test_other_platforms_give_the_xclbin_alone(build, out, platform):
    platform.write_text("")
    assert "give it with PART" in build("xclbin", platform=platform, fails=True)
    build("xclbin", platform=platform, part="zcu104")
    assert (out / "ascon.xclbin").exists() and not (out / "firmware").exists()


def test_missed_timing_suggests_one_of_the_platforms_clocks(build, amd, out, platform):
    amd(fmax_mhz=240)
    assert "try FREQ=199.998" in build("xclbin", platform=platform, freq=300, fails=True)
    assert not list(out.glob("ascon.*"))
    build("xclbin", platform=platform, freq=199.998)
    clocks = re.findall(r"^id=(.*)", (out / "work" / "link" / "build.cfg").read_text(), re.MULTILINE)
    assert clocks == ["4:ascon_core_1", "4:ascon_mm2s_1", "4:ascon_s2mm_1"]
    assert "it has 75, 100, 150, 200, 300" in build("xclbin", platform=platform, freq=50, fails=True)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("mover_ii", "ascon_mm2s needs II=1, but Vitis HLS made II=2"),
        ("link", "system_link failed"),
        ("hold", "hold timing is missed"),
        ("after_route", "write_bitstream failed"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(build, amd, out, platform, fault, message):
    amd(fault=fault)
    assert message in build("xclbin", platform=platform, fails=True)
    assert not list(out.glob("ascon.*")) and not (out / "firmware").exists()


def test_a_platform_may_name_its_part_in_capitals(build, out, platform):
    platform.write_text("XCK26-SFVC784-2LV-C")
    build("xclbin", platform=platform)
    assert call(out, "ascon_core", "set_part") == ["xck26-sfvc784-2LV-c"]
    assert (out / "firmware").is_dir()
