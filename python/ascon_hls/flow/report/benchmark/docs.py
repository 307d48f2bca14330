"""Writes docs/results.md, with its pictures and the results that it was made from."""

from __future__ import annotations

from pathlib import Path

from ascon_hls.errors import Error
from ascon_hls.flow.report import build
from ascon_hls.flow.report.benchmark import targets
from ascon_hls.flow.report.benchmark.host import Host
from ascon_hls.flow.report.document import Section, Subheading
from ascon_hls.flow.report.study import Study
from ascon_hls.flow.sweep import results

_FOLDER = "results"
_INTRODUCTION = """\
# Results

`make results` writes this page from the default [sweep](sweep.md), whose results are in
[results/results.json](results/results.json). `make bench` checks the targets.
"""


def write(study: Study, host: Host, docs: Path) -> Path:
    # Only errors and logs can hold a path or a host name, and only unfinished points have them.
    if unfinished := [point.task.name for point in study.points if point.status != "ok"]:
        raise Error(f"the docs need a complete sweep, and these points are not measured: {', '.join(unfinished)}")
    content = build.compose(build.Report(study, software=host.software))
    judged = Section("Targets", [targets.core_table(study), Subheading("The hosts"), targets.host_table(host)])
    stored = results.Results(points=study.points, skipped=study.skipped)
    pictures = {f"{name}.svg": svg for name, svg in content.pictures.items()}
    build.publish(docs / _FOLDER, {**pictures, results.FILE_NAME: stored, "host.json": host})
    page = docs / f"{_FOLDER}.md"
    body = build.markdown([judged, *content.sections], f"{_FOLDER}/")
    results.write(page, f"{_INTRODUCTION}\n{content.summary}\n\n{body}")
    return page
