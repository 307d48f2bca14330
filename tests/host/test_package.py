"""The installed CMake package and the cross build."""

import shutil

import pytest
from host.builds import BUILDS, SANITIZERS, run
from support import ROOT, pages


def build_example(build, folder, *options):
    """Install the host, move the installation, and build a copy of the example against it."""
    run("cmake", "--install", build, "--prefix", folder / "staged")
    prefix = (folder / "staged").rename(folder / "prefix")
    assert not [path for path in prefix.rglob("*.cmake") if str(ROOT) in path.read_text()]
    source = shutil.copytree(ROOT / "host" / "example", folder / "example")
    run("cmake", "-S", source, "-B", folder / "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build" / "round_trip"


def test_another_project_runs_on_xrt(sanitized, on_board, xclbin, tmp_path):
    example = build_example(sanitized, tmp_path, f"-DCMAKE_CXX_FLAGS={SANITIZERS}")
    assert on_board(example, xclbin()).stdout == b"meet at noon\n"


def test_another_project_runs_without_xrt(without_xrt, tmp_path):
    example = build_example(without_xrt, tmp_path)
    assert run(example).stdout == b"meet at noon\n"
    assert b"libxrt" not in run("ldd", example).stdout
    assert run(tmp_path / "prefix" / "bin" / "ascon-host", "--version").stdout.startswith(b"ascon-host ")


def test_the_manuals_examples_run_on_the_shared_library_that_pkg_config_finds(without_xrt, tmp_path):
    run("cmake", "--install", without_xrt, "--prefix", tmp_path)
    folder = next(tmp_path.rglob("ascon-hls.pc")).parent
    flags = run("pkg-config", "--cflags", "--libs", "ascon-hls", env={"PKG_CONFIG_PATH": folder}).stdout.decode()
    head = "#include <algorithm>\n#include <ascon/host.hpp>\n#include <cassert>\nusing namespace ascon::host;\n"
    body = "".join(pages.examples("docs/use/cpp.md", "cpp"))
    (tmp_path / "example.cpp").write_text(f'{head}int main() {{\n{body}std::puts("ran");\n}}\n')
    run("g++", "-std=c++17", tmp_path / "example.cpp", *flags.split(), "-o", tmp_path / "example")
    here = {"LD_LIBRARY_PATH": folder.parent}
    assert b"libascon_host.so.0" in run("ldd", tmp_path / "example", env=here).stdout
    assert run(tmp_path / "example", env=here).stdout == b"ran\n"


@pytest.mark.slow
def test_the_cross_build_passes_its_self_test_under_qemu():
    run("make", "-C", ROOT, "host-aarch64")
    done = run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", BUILDS / "aarch64" / "ascon-host", "self-test")
    assert done.stdout.endswith(b"self-test passed in simulation\n")
