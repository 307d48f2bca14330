"""AES-GCM from BearSSL, whose sources come from the distribution's package. The project ships none of them."""

from __future__ import annotations

from pathlib import Path

from ascon_hls.toolchain import cache, tools

from firmware.rig.atmega import Atmega
from firmware.rig.cv32e40x import ZIG, Cv32e40x
from firmware.rig.machine import RIG, RUNNER, Program

#: By the numbers of PEER in aes_gcm.c.
KINDS = {"tables": 1, "constant time": 2}
_SOURCES = (
    *("aead/gcm", "hash/ghash_ctmul", "hash/ghash_ctmul32", "symcipher/aes_common"),
    *(f"symcipher/aes_{name}" for name in ("big_ctr", "big_enc", "ct", "ct_ctr", "ct_enc")),
)
# The bare RISC-V compiler has no C library, and BearSSL needs the declarations of string.h.
_RV32_HEADERS = [ZIG.parent / "lib" / "libc" / "include" / name for name in ("riscv32-linux-musl", "generic-musl")]


def bearssl() -> tuple[str, Path]:
    """Its version and folder. A private list of sources leaves the system's APT settings as they are."""
    query = [tools.program("apt-cache", "apt"), "madison", "libbearssl-dev"]
    if not (listed := tools.run("apt-cache", query).strip()):
        raise tools.ToolError("APT does not know the package libbearssl-dev; run: sudo apt-get update")
    _, version, origin = (field.strip() for field in listed.splitlines()[0].split("|"))
    mirror, suite_and_component = origin.split()[:2]

    def fetch(folder: Path) -> None:
        (folder / "lists" / "partial").mkdir(parents=True)
        (folder / "sources.list").write_text(f"deb-src {mirror} {' '.join(suite_and_component.rsplit('/', 1))}\n")
        settings = {
            "Etc::SourceList": "sources.list",
            "Etc::SourceParts": "none",
            "State::Lists": "lists",
            "Cache": ".",
        }
        apt = ["apt-get", "-qq", *(f"-oDir::{name}={folder / path}" for name, path in settings.items())]
        tools.run("apt-get", [*apt, "update"], cwd=folder)
        tools.run("apt-get", [*apt, "source", "--download-only", "bearssl"], cwd=folder)
        (folder / "bearssl").mkdir()
        tools.run("tar", ["tar", "xf", *folder.glob("*.orig.tar.?z"), "--strip-components=1", "-C", folder / "bearssl"])
        for index in (*folder.glob("*.bin"), *(folder / "lists").glob("*_*")):
            index.unlink()

    return version, cache.entry("bearssl", [version], fetch) / "bearssl"


def machine_with_aes(backend: str, kind: str) -> Atmega | Cv32e40x:
    """The processor of `rv32` or `avr`, with `aes_gcm_encrypt` in place of the library's variants."""
    _, folder = bearssl()
    sources = RUNNER, RIG / "aes_gcm.c", *(folder / "src" / f"{name}.c" for name in _SOURCES)
    options = f"-DPEER={KINDS[kind]}", "-w", f"-I{folder / 'inc'}", f"-I{folder / 'src'}"
    if backend == "avr":
        return Atmega("avr", Program(sources, options))
    return Cv32e40x("rv32", Program(sources, (*options, *(f"-idirafter{path}" for path in _RV32_HEADERS))))
