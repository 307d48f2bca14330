"""A target that no sweep or report has heard of, with its own unit of area. Its figures are made up."""

import csv
import json
import sys

import pytest
from ascon_hls import targets
from ascon_hls.cli import main
from ascon_hls.explore import measure
from ascon_hls.explore.report import best, hardware, offload, plots
from ascon_hls.explore.report.document import Picture
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.sweep import environment, space, stages
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets.interface import Target
from ascon_hls.targets.records import Implementation, Task
from explore import synthetic
from matplotlib.colors import to_hex


def cells(kge, **more):
    figures = {"area": kge, "area_unit": "kGE", "mhz": 1000, "pj_per_bit": 1.5} | more
    return Implementation(target="cells", stage="before layout", tool="a made-up mapper", part="a library", **figures)


class Cells(Target):
    name = "cells"
    caveat = "Nothing was laid out."

    def versions(self, task):
        return {"mapper": "0"}

    def measure(self, design, request):
        assert f"module {design.top}" in design.files[0].read_text()
        with open(request.task.files["library"]) as library:  # noqa: PTH123
            yield cells(float(library.read()))


TARGET = Cells()


@pytest.fixture
def library(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "made_up_target", sys.modules[__name__])
    monkeypatch.setitem(targets.TARGETS, "cells", targets.Listing("made_up_target", {"library": "its cells"}))
    monkeypatch.delitem(sys.modules, "ascon_hls.cli.flow", raising=False)  # It lists the targets as it loads.
    (tmp_path / "library").write_text("8")
    return tmp_path / "library"


def test_synth_needs_only_its_module_and_its_line(library, capsys):
    command = ["synth", "--config", "compact", "--target", "cells", "--library", str(library)]
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["cells"]["area"], found["cells"]["area_unit"]) == (8, "kGE") and "area" not in found
    assert found["efficiency"]["long"] == {"cells_mbit_per_second_per_kge": pytest.approx(2000, 0.005)}
    assert main([*command, "--no-clocks"]) == 0
    assert "8 kGE, 1,000 MHz, 1.5 pJ/bit\n  Nothing was laid out." in capsys.readouterr().out
    assert main(["synth", "--library", str(library)]) == 1
    assert "library is for the target cells" in capsys.readouterr().err


def test_a_point_measures_it_and_its_key_follows_the_file(library, tmp_path):
    point = Point(task=Task(config="compact", target=["cells"], files={"library": str(library)}))
    before = environment.probe(point.task)
    list(stages.run(point, tmp_path))
    assert point.implementations == [cells(8)] and point.loads and "pyosys" not in before.tools
    library.write_text("9")
    assert environment.probe(point.task) != before


def test_a_space_chooses_targets(tmp_path):
    file = tmp_path / "space.toml"
    file.write_text('[[grid]]\ntarget = "ECP5"\nunroll = [1, 2]\n[[grid]]\nunroll = 1')
    assert [task.targets for task in space.read(file).tasks] == [("ecp5", "ultrascale"), ("ecp5",)]
    file.write_text('target = "ultrascal"')
    with pytest.raises(space.SpaceError, match="did you mean ultrascale"):
        space.read(file)


def test_a_report_plots_and_ranks_any_unit_and_drops_no_point(tmp_path, capsys):
    points = [synthetic.point(*figures) for figures in (("compact",), ("fast", 9, 4), ("ti",), ("tiny",))]
    for point, made in zip(points, (cells(8), cells(12.5), cells(60), cells(None)), strict=True):
        point.implementations = [made]
    command = ["report", str(synthetic.save(tmp_path, points)), "--no-software"]
    assert main([*command, "--max-area", "10 kge"]) == 0
    assert "compact\n  8 kGE" in capsys.readouterr().out

    def table(name):
        return list(csv.DictReader((tmp_path / "report/tables" / f"{name}.csv").read_text().splitlines()))

    assert [(row["kGE"], row["pJ/bit"]) for row in table("points")] == [("8", "1.5"), ("12.5", "1.5"), ("60", "1.5")]
    assert float(table("points")[0]["Mbit/s per kGE"]) == pytest.approx(2000, 0.005)
    assert float(table("masking")[0]["bit/clock per kGE"]) == pytest.approx(16 / 60, 0.005)
    assert [(row["Not plotted"], row["Reason"]) for row in table("unplaced")] == [("tiny", "the tool reported no area")]
    assert (tmp_path / "report/energy-area.svg").exists() and "LUT" not in (tmp_path / "report/report.md").read_text()


def test_a_budget_in_luts_is_not_one_in_another_unit():
    point = synthetic.point("compact")
    point.implementations.append(cells(8))
    in_luts, in_kge = best.choose(Study([point], []), best.Question(max_luts=5000)).by_group
    assert in_luts.entry and not in_kge.entry and "--max-area" in in_kge.facts[0]


def test_a_front_end_with_short_messages_only(monkeypatch, tmp_path):
    class Buffered(measure.Meter):
        def longest(self, config, variant):
            return 2048

    monkeypatch.setattr(measure, "meter", lambda front: Buffered())
    point = synthetic.point("compact", message_bytes=(16, 64, 1536, 4096))
    with Buffered().open(point.config) as device:
        stages._simulate(point, device)
    assert {load.size for load in point.loads} == {16, 64, 1536, "mix"}
    ((_, rate),) = Study([point], []).groups[0].rates()
    assert rate == point.load("aead", 1536, batch=True).bits_per_clock
    assert list(measure.clocks("compact")["batches"]) == ["mtu", "imix"]


def test_a_configuration_has_one_colour_in_every_picture():
    names = ("compact", "nist", "line-rate", "masked1", "ti")
    study = Study([synthetic.point(name, *synthetic.CORES[name]) for name in names], [])
    with plots.style():
        sections = [hardware.area(study), hardware.message_size(study), hardware.masking(study)]
        sections.append(offload.beside_software(study, [], synthetic.SOFTWARE, [], 100))
    seen = {name: [] for name in names}
    for block in (block for section in sections for block in section.blocks if isinstance(block, Picture)):
        if block.name.startswith("efficiency"):
            continue  # Its colours tell our cores from others.
        axes = block.figure.axes[0]
        drawn = [(text.get_text(), text.get_color()) for panel in block.figure.axes for text in panel.texts]
        drawn += [(line.get_label(), line.get_color()) for line in axes.lines]
        bars = zip(axes.get_yticklabels(), axes.patches[::2], strict=False)
        drawn += [(tick.get_text(), bar.get_facecolor()) for tick, bar in bars]
        for label, color in drawn:
            seen.get(label.split()[0].rstrip(","), []).append(to_hex(color))
    assert all(len(colors) >= 3 and len(set(colors)) == 1 for colors in seen.values())
    assert len({colors[0] for colors in seen.values()}) == len(names)
