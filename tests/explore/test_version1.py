"""Files that the first release wrote. results.json holds two points of its published results."""

import json
from pathlib import Path

from ascon_hls.cli import main
from ascon_hls.explore import figures, sweep
from ascon_hls.explore.report import board
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.sweep import space

FILES = Path(__file__).with_name("version1")


def stored(name):
    return json.loads((FILES / name).read_text())


def keeps(new, old):
    """Whether every key of the old document is in the new one, with its value."""
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(keeps, new, old)) if isinstance(old, list) else new == old


def keys(document):
    """The same document without its figures. The kinds of cell follow the design."""
    if isinstance(document, list):
        return [keys(item) for item in document]
    if isinstance(document, dict):
        return {key: keys(value) for key, value in document.items() if key not in ("cells", "variants")}
    return None


def test_results_open_whole_and_learn_their_units():
    found = sweep.load(FILES)
    assert keeps(found.model_dump(mode="json"), stored("results.json"))
    assert [(made.target, made.area, made.area_unit) for made in found.points[0].implementations] == [
        ("ultrascale", 1348, "LUTs"),
        ("ecp5", 1723, "LUT4s"),
    ]
    assert [point.task.targets for point in found.points] == [("ultrascale", "ecp5"), ("ultrascale",)]


def test_the_space_has_its_points():
    tasks = space.read(FILES / "space.toml").tasks
    assert len(tasks) == 27 and sum("ecp5" in task.targets for task in tasks) == 4


def test_a_bench_report_opens_and_keeps_its_keys(capsys):
    assert "simulation" in board.read(FILES / "bench.json", Study.read([FILES])).refusal
    assert main(["bench", "--json", "--config", "compact"]) == 0
    assert keeps(keys(json.loads(capsys.readouterr().out)), keys(stored("bench.json")))


def test_synth_keeps_its_keys_and_reads_an_old_document():
    assert keeps(keys(figures.collect("compact")), keys(stored("synth.json")))
    assert "1,348 LUTs, 1,349 flip-flops" in figures.describe(stored("synth.json"))
