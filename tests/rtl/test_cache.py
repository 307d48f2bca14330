"""The build cache, and the handling of tools that are missing, fail or hang."""

import contextlib
import importlib.metadata
import os
import shutil
import signal as signals
import subprocess
import sys

import psutil
import pytest
from ascon_hls import rtl
from ascon_hls.rtl import verilate
from ascon_hls.toolchain import cache, models, sources, tools
from explore.waiting import wait_for

BUILDER = """
import os, sys, time
from ascon_hls.toolchain import cache

def build(folder):
    print("building", flush=True)
    (folder / "first").write_text("1")
    time.sleep(float(sys.argv[1]))
    (folder / "second").write_text("2")

print(*sorted(os.listdir(cache.entry("shared", ["key"], build))))
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCON_HLS_CACHE", str(tmp_path / "my cache"))


def start_builder(seconds):
    return subprocess.Popen([sys.executable, "-c", BUILDER, str(seconds)], stdout=subprocess.PIPE, text=True)


def test_an_entry_is_built_once(tmp_path):
    builds = []
    first, again, other = (cache.entry("name", [text], builds.append) for text in ("a", "a", "b"))
    assert first == again != other
    assert len(builds) == 2
    assert first.parent == tmp_path / "my cache"


def test_key_follows_names_and_contents_only(tmp_path):
    folder = tmp_path / "here" / "hls"
    folder.mkdir(parents=True)
    (folder / "a.hpp").write_text("one")
    original = cache.key([folder])
    (folder / ".a.hpp.swp").write_text("an editor's file")
    assert cache.key([shutil.copytree(folder, tmp_path / ".there" / "hls")]) == original
    (folder / "a.hpp").write_text("two")
    edited = cache.key([folder])
    (folder / "a.hpp").rename(folder / "b.hpp")
    assert len({original, edited, cache.key([folder])}) == 3
    assert cache.key(["ab", "c"]) != cache.key(["a", "bc"])


def test_a_failed_build_leaves_nothing():
    def fail(folder):
        (folder / "half").touch()
        raise OSError("full disk")

    with pytest.raises(OSError, match="full disk"):
        cache.entry("name", [], fail)
    assert not list(cache.folder().glob("name*"))


def test_a_source_edited_during_its_build_is_built_again(tmp_path):
    source = tmp_path / "source"

    def build(folder):
        source.write_text("new")
        (folder / "result").write_text(source.read_text())

    source.write_text("old")
    stale = f"name-{cache.key([source])}"
    assert cache.entry("name", [source], build).name == f"name-{cache.key([source])}"
    assert not (cache.folder() / stale).exists()


def test_processes_share_one_build():
    outputs = [process.communicate()[0] for process in [start_builder(0.3) for _ in range(3)]]
    assert sorted(outputs) == ["building\nfirst second\n", "first second\n", "first second\n"]


def test_a_killed_build_is_done_again():
    with start_builder(60) as victim:
        assert victim.stdout.readline() == "building\n"
        victim.kill()
    assert start_builder(0).communicate()[0] == "building\nfirst second\n"
    assert len(list(cache.folder().glob("shared*"))) == 1


def test_an_edited_source_is_never_served_stale(tmp_path, monkeypatch):
    for name in ("hls", "kernels", "host/model"):
        shutil.copytree(sources.root() / name, tmp_path / name)
    monkeypatch.setattr(sources, "root", lambda: tmp_path)
    monkeypatch.setattr(sources, "in_checkout", lambda: True)
    original = rtl.verilog("compact")
    assert rtl.verilog("compact") == original
    assert models.native_model("compact").is_file()
    with (tmp_path / "hls" / "ascon" / "cipher" / "round.hpp").open("a") as header:
        header.write("#error edited\n")
    for build in (rtl.verilog, models.native_model):
        with pytest.raises(tools.ToolError, match="edited"):
            build("compact")


def test_missing_programs_say_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(tools.ToolError, match=r"apt install g\+\+$"):
        models.native_model("nist,unroll=2")
    with pytest.raises(tools.ToolError, match=r"apt install verilator$"):
        verilate.rtl_model("compact")


def test_missing_extra_says_what_to_install(monkeypatch):
    def absent(name):
        raise importlib.metadata.PackageNotFoundError(name)

    monkeypatch.setattr(importlib.metadata, "version", absent)
    with pytest.raises(tools.ToolError, match=r"pip install 'ascon-hls\[flow\]'$"):
        rtl.verilog("compact")


def test_time_limit_ends_a_tool_and_its_children():
    with pytest.raises(tools.ToolError, match="did not finish in 1 seconds") as caught:
        tools.run("the tool", ["sh", "-c", "sleep 600 & echo $!; wait"], timeout=1)
    with contextlib.suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(caught.value.log))
        with contextlib.suppress(psutil.TimeoutExpired):
            child.wait(1)
        assert child.status() == psutil.STATUS_ZOMBIE


DAMAGES = {
    "cut": lambda entry: (entry / "inner" / "file").write_text("con"),
    "zeroed": lambda entry: (entry / "inner" / "file").write_bytes(bytes(7)),
    "no longer executable": lambda entry: (entry / "inner" / "file").chmod(0o644),
    "a file lost": lambda entry: (entry / "inner" / "file").unlink(),
    "emptied": lambda entry: shutil.rmtree(entry / "inner"),
    "no folder": lambda entry: (shutil.rmtree(entry), entry.touch()),
    "checksums cut": lambda entry: (entry.parent / "checksums" / entry.name).write_text(""),
    "checksums lost": lambda entry: shutil.rmtree(entry.parent / "checksums"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_built_again(damage):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "inner").mkdir()
        (folder / "inner" / "file").write_text("content")
        (folder / "inner" / "file").chmod(0o755)

    DAMAGES[damage](cache.entry("name", [], build))
    for _ in range(2):
        assert (cache.entry("name", [], build) / "inner" / "file").read_text() == "content"
    assert len(builds) == 2


def test_an_entry_is_on_the_disk_before_it_has_its_name(monkeypatch):
    final, synced = cache.folder() / f"name-{cache.key([])}", {}
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.update({os.fstat(descriptor).st_ino: final.exists()}))
    cache.entry("name", [], lambda folder: (folder / "file").write_text("content"))
    assert [synced[path.stat().st_ino] for path in (final / "file", final)] == [False, False]


@pytest.mark.parametrize("signal", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
def test_a_stopped_command_leaves_no_compiler_running(tmp_path, signal):
    compiler, started = tmp_path / "compiler", tmp_path / "started"
    compiler.write_text(f'#!/bin/sh\nsleep 600 &\necho $$ $! > "{started}"\nwait\n')
    compiler.chmod(0o755)
    command = [sys.executable, "-m", "ascon_hls", "hash", "--config", "nist,unroll=2", "compiler"]
    # Under nohup or in the background, a child would inherit an ignored signal.
    command = ["env", "--default-signal", *command]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"CXX": "./compiler"}) as process:
        try:
            pids = wait_for(lambda: started.exists() and started.read_text()).split()
            children = [psutil.Process(int(pid)) for pid in pids]
        finally:
            process.send_signal(getattr(signals, signal))

    def has_ended(child):
        with contextlib.suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    assert wait_for(lambda: all(map(has_ended, children)))
