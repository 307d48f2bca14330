"""The ascon-hls command."""

from __future__ import annotations

import importlib
import os
import signal
import sys
from collections.abc import Sequence

import click

from ascon_hls.api import files
from ascon_hls.cli.options import report
from ascon_hls.errors import Error

#: The module of each command, in the order of the help. Only the one that runs is imported.
_MODULES = {
    "keygen": "keys",
    "encrypt": "crypto",
    "decrypt": "crypto",
    "hash": "checksums",
    "kat": "kat",
    "bench": "bench",
    "choose": "choose",
    "rtl": "flow",
    "synth": "flow",
    "leakage": "leakage",
    "sweep": "sweep",
    "report": "sweep",
    "overlay": "hardware",
    "ip": "hardware",
    "xclbin": "hardware",
    "vitis-rtl": "hardware",
    "sources": "hardware",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120},
)
@click.version_option(package_name="ascon-hls", message="%(prog)s %(version)s")
def _program() -> None:
    """Run, build and measure the Ascon accelerator."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit code is 0 for success, 1 for a failure and 2 for wrong usage."""
    try:
        # Click's own main() would turn Ctrl-C and a closed pipe into exit code 1.
        with _program.make_context("ascon-hls", list(sys.argv[1:] if argv is None else argv)) as context:
            code: int = _program.invoke(context) or 0
        if sys.stdout:
            files.flush(sys.stdout)
        return code
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except BrokenPipeError:
        _drop_standard_output()
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        report("interrupted")
        return 128 + signal.SIGINT
    except (Error, ValueError, OSError) as error:
        report(error)
        _drop_standard_output()
        return 1
    except ModuleNotFoundError as error:
        report(f"{error.name} is not installed; install it with: pip install 'ascon-hls[flow]'")
        return 1
    except MemoryError:
        report("out of memory")
        return 1
    except RecursionError:
        report("an input is nested too deeply")
        return 1
    except RuntimeError as error:
        # Before Python 3.13, this is how Path.resolve reports a loop of links.
        if not isinstance(error.__context__, OSError):
            raise
        report(error.__context__)
        return 1


def _drop_standard_output() -> None:
    """If what is buffered cannot be written, keep Python from trying again, noisily, when it exits."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
