"""The optional folder of reference data beside the checkout."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def needs_shared(folder="vectors"):
    """A mark that skips a test when that part of the folder is missing."""
    return pytest.mark.skipif(not (SHARED / folder).exists(), reason=f"../shared/{folder} is not there")


def vector_files():
    """The official KAT and ACVP files; none if the folder is missing."""
    return sorted(path for path in (SHARED / "vectors").glob("*/*") if path.suffix in (".txt", ".json", ".gz"))
