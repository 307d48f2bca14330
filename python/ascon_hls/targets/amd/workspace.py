"""One build's folder: it runs AMD's tools there within a time limit, and publishes the results."""

from __future__ import annotations

import contextlib
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ascon_hls.errors import Error
from ascon_hls.toolchain import sources, tools
from ascon_hls.toolchain.outputs import Outputs
from ascon_hls.toolchain.tcl import tcl_settings
from ascon_hls.toolchain.tools import ToolError

RTL_SOURCES = ("vitis", "open")
_WORK = "work"
_UNFINISHED = ".ascon-hls-unfinished"
_PRODUCTS = {"vivado": "Vivado", "vitis_hls": "Vitis HLS", "v++": "Vitis", "platforminfo": "Vitis", "bootgen": "Vitis"}


class BuildError(Error):
    """The tools ran, but what they made cannot be used."""


class TimeLimit(ToolError):
    """A tool was stopped at its time limit."""


@dataclass(frozen=True)
class Options:
    rtl: str = "vitis"
    timeout: float | None = None  # Seconds for the whole build.
    cosim: float = 0  # Seconds for co-simulation; 0 leaves it out.
    allow_leakage: bool = False
    board_files: Path | None = None
    progress: Callable[[str], object] | None = None
    csim: bool = True
    boards: Path | None = None  # A file like overlay/boards.toml.
    in_sweep: bool = False

    def __post_init__(self) -> None:
        if self.rtl not in RTL_SOURCES:
            raise ValueError(f"{self.setting('rtl')} must be {' or '.join(RTL_SOURCES)}, not {self.rtl!r}")
        if self.cosim and self.rtl != "vitis":
            raise ValueError(f"co-simulation needs {self.setting('rtl', 'vitis')}")

    def setting(self, name: str, value: str | bool | None = None) -> str:
        """How a message names a setting: as a space file's key, or as Make's variable and the command's option."""
        if self.in_sweep:
            return name if value is None else f"{name} = {json.dumps(value)}"
        option = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
        if isinstance(value, str):
            return f"{name.upper()}={value} ({option} {value})"
        return f"{name.upper()}{'' if value is None else f'={value:d}'} ({option})"


DEFAULT_OPTIONS = Options()


@contextlib.contextmanager
def offering_open_rtl(options: Options, *, after_vitis: bool = False) -> Iterator[None]:
    """End a failure of a build from Vitis HLS with the way around it. After Vitis, the core is one suspect of many."""
    try:
        yield
    except (Error, ValueError) as error:
        if options.rtl == "vitis":
            offer = f"{options.setting('rtl', 'open')} builds the same core without Vitis HLS"
            error.args = (f"{error}; {'if the core is the cause, ' if after_vitis else ''}{offer}",)
        raise


def program(name: str) -> str:
    """The path of one of AMD's programs. From 2025.1, vitis-run takes the place of vitis_hls."""
    path = shutil.which(name) or (shutil.which("vitis-run") if name == "vitis_hls" else None)
    if path is None:
        raise ToolError(
            f"{name} is not on PATH; install AMD {_PRODUCTS[name]} (2022.1 to 2025.x) and source its settings64.sh"
        )
    # The tool runs in another folder, where a relative entry of PATH leads elsewhere.
    return str(Path(path).absolute())


def installed_versions(rtl: str = "vitis") -> dict[str, str]:
    """The releases of the tools that a build from this RTL would use."""
    versions = {}
    for name in ("vivado", "vitis_hls") if rtl == "vitis" else ("vivado",):
        path = program(name)
        log = tools.run(name, [path, "--version" if Path(path).name == "vitis-run" else "-version"], timeout=120)
        found = re.search(r"\bv(20\d\d(?:\.\d+)+)", log)
        if not found:
            raise ToolError(f"{name} did not print its version", log)
        versions[name] = found[1]
    return versions


class Workspace:
    """Results go in the build's folder, and everything else in its work/, which each build starts afresh."""

    def __init__(self, results: Outputs, options: Options) -> None:
        self._results = results
        self.options = options
        self.work = results.folder / _WORK
        self.sources = self.work / "sources"
        self._deadline = None if options.timeout is None else time.monotonic() + options.timeout

    def say(self, message: str) -> None:
        if self.options.progress:
            self.options.progress(message)

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - time.monotonic(), 0)

    def step(self, name: str) -> Path:
        """The folder of one step."""
        (self.work / name).mkdir(exist_ok=True)
        return self.work / name

    def see(self, step: str) -> str:
        """Words that point to a step's log. A sweep keeps none."""
        return "" if self.options.in_sweep else f" (see {self.step(step) / 'output.log'})"

    def stage(self, step: str) -> str:
        """The last stage that a step's script began, if it names any."""
        path = self.step(step) / "stage.txt"
        return path.read_text().strip() if path.exists() else ""

    def run(self, step: str, command: Sequence[str | Path], limit: float | None = None) -> str:
        """Run a tool in its step's folder, and add what it printed to output.log there."""
        name, log = Path(command[0]).name, self.step(step) / "output.log"
        timeout = min((seconds for seconds in (limit, self.seconds_left()) if seconds is not None), default=None)
        started, output = time.monotonic(), ""
        try:
            output = tools.run(name, command, cwd=log.parent, timeout=timeout)
        except ToolError as error:
            output = error.log
            late = timeout is not None and time.monotonic() - started >= timeout
            raise (TimeLimit if late else ToolError)(f"{error}{self.see(step)}", output) from None
        finally:
            with log.open("a", encoding="utf-8") as file:
                file.write(output)
        return output

    def write_settings(self, step: str, settings: Mapping[str, object]) -> Path:
        folder = self.step(step)
        values = {"folder": folder, "scripts": self.sources / "overlay", **settings}
        (folder / "settings.tcl").write_text(tcl_settings(values), encoding="utf-8")
        (folder / "facts.txt").unlink(missing_ok=True)
        return folder / "settings.tcl"

    def facts(self, step: str) -> dict[str, str] | None:
        """What a step's script wrote when it reached its end."""
        path = self.step(step) / "facts.txt"
        if not path.exists():
            return None
        return {name: value for name, _, value in (line.partition("=") for line in path.read_text().splitlines())}

    def run_script(
        self, step: str, tool: str, script: str, settings: Mapping[str, object], limit: float | None = None
    ) -> dict[str, str]:
        """Run a Tcl script under vivado or vitis_hls, and return its facts."""
        path = program(tool)
        flags = {
            "vivado": ["-mode", "batch", "-nojournal", "-notrace", "-source"],
            "vitis_hls": ["--mode", "hls", "--tcl"] if Path(path).name == "vitis-run" else ["-f"],
        }[tool]
        self.write_settings(step, settings)
        output = self.run(step, [path, *flags, self.sources / script], limit)
        facts = self.facts(step)
        if facts is None:
            cause = next((line for line in output.splitlines() if line.startswith("ERROR")), "it stopped early")
            raise ToolError(f"{Path(path).name} failed: {cause}{self.see(step)}", output)
        return facts

    def publish(self, *made: Path) -> None:
        """Make these files and folders the results, in place of the last build's."""
        files = {file: file.relative_to(path.parent) for path in made for file in (path, *path.rglob("*"))}
        self._results.replace_all({str(name): file.read_bytes() for file, name in files.items() if file.is_file()})


@contextlib.contextmanager
def workspace(
    folder: Path, options: Options, programs: Sequence[str], kind: str, results: Sequence[str]
) -> Iterator[Workspace]:
    """Claim a folder for one build, once it is clear that the programs are there and that `results` can be written."""
    for name in programs:
        # The movers of an xclbin need Vitis HLS whatever the core's RTL is.
        avoidable = name == "vitis_hls" and "v++" not in programs
        with offering_open_rtl(options) if avoidable else contextlib.nullcontext():
            program(name)
    folder = folder.resolve()
    if odd := re.search(r"[^\w/.,+=@~-]", str(folder), re.ASCII):
        setting = "ASCON_HLS_CACHE" if options.in_sweep else "OUT (-o)"
        raise ValueError(f"AMD's tools cannot work in {folder}, as its path holds {odd[0]!r}; change it with {setting}")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        claim = FileLock(folder / ".ascon-hls.lock").acquire(timeout=0)
    except Timeout:
        raise BuildError(f"another build is running in {folder}") from None
    with claim:
        published = Outputs(folder, kind)
        published.check(*results)
        with _fresh_work_folder(folder):
            space = Workspace(published, options)
            # A copy, so that editing the sources does not reach a build that takes an hour.
            for name in ("hls", "kernels", "overlay"):
                shutil.copytree(sources.root() / name, space.sources / name, ignore=shutil.ignore_patterns("standin"))
            yield space


@contextlib.contextmanager
def _fresh_work_folder(folder: Path) -> Iterator[None]:
    work, left = folder / _WORK, Outputs(folder, _WORK)
    # A build that was killed could not list what it left.
    if not (work / _UNFINISHED).exists():
        left.check(_WORK)
    if work.exists():
        shutil.rmtree(work)
    work.mkdir()
    (work / _UNFINISHED).touch()
    try:
        yield
    finally:
        left.adopt(_WORK)
        (work / _UNFINISHED).unlink()
