"""A published point keeps its record while its logic is today's, and not a moment longer."""

from argparse import Namespace

import pytest
from ascon_hls import rtl
from ascon_hls.explore import sweep
from ascon_hls.explore.sweep import environment
from ascon_hls.explore.sweep.results import Results
from explore import synthetic
from support import ROOT

from benchmarks import stored_points


def current(name, **task):
    point = synthetic.point(name, **task)
    point.logic = environment.logic_digest(rtl.verilog_files(name))
    point.environment.tools = environment.probe(point.task).tools
    point.checker = point.leakage and environment.checker_digest()
    return point


@pytest.fixture
def refresh(tmp_path, monkeypatch):
    """Returns the points, and the tasks that were run. Those fail."""

    def run(stored, points=None, effort=None):
        ran = []
        monkeypatch.setattr(
            stored_points.runner, "run", lambda space, *_, **__: ran.extend(space.tasks) or Results(points=[])
        )
        file, options = (
            synthetic.save(tmp_path, stored) / "results.json",
            Namespace(points=points, effort=effort, jobs=1),
        )
        return stored_points.refresh([point.task for point in stored], file, tmp_path, options), ran

    return run


def test_other_logic_or_tools_drop_a_record(refresh):
    kept, other_logic, other_tool = map(current, ("compact", "fast", "tiny"))
    other_logic.logic, other_tool.environment.tools["pyosys"] = kept.logic, "0"
    points, ran = refresh([kept, other_logic, other_tool])
    assert points[0] == kept and [task.config for task in ran] == ["fast", "tiny"]
    assert [(point.status, point.implementations) for point in points[1:]] == [("pending", [])] * 2
    assert [task.config for task in refresh([kept, other_logic], ["Compact"])[1]] == ["compact"]


def test_another_checker_drops_only_the_verdict(refresh):
    point = current("masked1", leakage="standard")
    assert refresh([point]) == ([point], [])
    point.checker = "another"
    (left,), (task,) = refresh([point], effort="short")
    assert left.implementations == point.implementations and left.leakage is None and task.leakage == "short"


@pytest.mark.slow
def test_the_published_points_are_those_of_todays_logic():
    points = [point for point in sweep.load(ROOT / "docs" / "results").points if point.status == "ok"]
    stale = [point.task.config for point in points if stored_points.what_holds(point) != point]
    assert not stale, "`make results ONLY=core` measures them again"
