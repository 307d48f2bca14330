"""Builds of the C++ host, and a way to run their programs."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from support import ROOT

BUILDS = ROOT / "build" / "host"
XRT_HEADERS = Path("/usr/include/xrt")
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
# A sanitizer's report must not pass for the exit code 1 that many tests expect.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def run(*command, code=0, env=None, stdin=b"", **options):
    """Run a program, and check its exit code."""
    options.setdefault("stdout", subprocess.PIPE)
    environment = os.environ | SANITIZER_OPTIONS | {name: str(value) for name, value in (env or {}).items()}
    done = subprocess.run(
        list(map(str, command)), input=stdin, stderr=subprocess.PIPE, env=environment, timeout=1200, **options
    )
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == code, (done.stdout or b"")[-4000:].decode(errors="replace") + done.stderr[-4000:]
    return done


def build(name, *options):
    """Bring build/host/<name> up to date."""
    folder = BUILDS / name
    BUILDS.mkdir(parents=True, exist_ok=True)
    with FileLock(BUILDS / f"{name}.lock"):
        run("cmake", "-S", ROOT / "host", "-B", folder, "-GNinja", f"-DPython_EXECUTABLE={sys.executable}", *options)
        run("cmake", "--build", folder)
    return folder


def job_line(job):
    """As run_jobs.cpp reads it."""

    def field(*names):
        return next((getattr(job, name) for name in names if hasattr(job, name)), None)

    parts = [field("key"), field("nonce"), field("noncemask"), field("associateddata", "customization")]
    parts.append(field("plaintext", "ciphertext", "message"))
    words = [type(job).__name__.lower(), job.variant, str(field("taglength", "hashlength"))]
    return " ".join([*words, *("x" + bytes(part or b"").hex() for part in parts)])
