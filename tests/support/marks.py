"""Marks for the cases of a parametrized test."""

import pytest


def slow(cases):
    """The same cases, left to `make test-slow`."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def slow_after_first(cases):
    """The same cases, of which `make test` runs only the first."""
    first, *others = cases
    return [first, *slow(others)]
