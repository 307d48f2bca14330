"""What all the tests share: the oracle, random jobs and the official vectors."""

from support.marks import slow, slow_after_first
from support.oracle import expected, plain
from support.random_jobs import random_job, random_jobs
from support.shared import ROOT, SHARED, needs_shared, vector_files

__all__ = [
    "ROOT",
    "SHARED",
    "expected",
    "needs_shared",
    "plain",
    "random_job",
    "random_jobs",
    "slow",
    "slow_after_first",
    "vector_files",
]
