"""Finds the C++ and Tcl sources, in a checkout or in an installed wheel."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parents[1]


def in_checkout() -> bool:
    """Whether the package runs from a work tree, whose sources can change."""
    return _PACKAGE.parent.name == "python" and (_CHECKOUT / "kernels" / "hls.tcl").is_file()


def root() -> Path:
    """The folder that holds hls/, kernels/, overlay/ and host/model/."""
    return _CHECKOUT if in_checkout() else _PACKAGE / "sources"
