"""Finds and runs the external build tools."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import psutil

from ascon_hls.errors import Error


class ToolError(Error):
    """A build tool is missing, failed or ran out of time. `log` is all that it printed."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


def package_version(name: str) -> str:
    """The installed version of a package of the `flow` extra."""
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        raise ToolError(f"{name} is not installed; install it with: pip install 'ascon-hls[flow]'") from None


def program(name: str, debian_package: str) -> str:
    """The path of a program on PATH."""
    path = shutil.which(name)
    if path is None:
        raise ToolError(f"{name} is not on PATH; install it with: sudo apt install {debian_package}")
    return path


def compiler() -> list[str]:
    """The command of the C++ compiler: CXX, or the first usual one on PATH."""
    chosen = shlex.split(os.environ.get("CXX", ""))
    if chosen:
        return [program(chosen[0], "g++"), *chosen[1:]]
    return [shutil.which("c++") or shutil.which("clang++") or program("g++", "g++")]


def identity(command: Sequence[str]) -> str:
    """Text that changes when a program is replaced, for cache keys. It does not start the program."""
    path = Path(command[0]).resolve()
    status = path.stat()
    return f"{path} {status.st_size} {status.st_mtime_ns} {shlex.join(command[1:])}"


def run(name: str, command: Sequence[str | Path], *, cwd: Path | None = None, timeout: float | None = None) -> str:
    """Run a tool and return what it printed. A failure is reported by the first line that names an error."""
    with subprocess.Popen(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            log, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired as expired:
            _kill_tree(process.pid)
            log = (expired.output or b"").decode(errors="replace")
            raise ToolError(f"{name} did not finish in {timeout:g} seconds", log) from None
        except BaseException:
            _kill_tree(process.pid)
            raise
    if process.returncode:
        lines = log.strip().splitlines() or [f"exit status {process.returncode}"]
        cause = next((line for line in lines if "error:" in line.lower() or line.startswith("%Error")), lines[-1])
        raise ToolError(f"{name} failed: {cause.strip()}", log)
    return log


def _kill_tree(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
