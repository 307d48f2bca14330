"""Assembles a report and writes it as HTML, Markdown, SVG, CSV and LaTeX."""

from __future__ import annotations

import base64
import html
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from ascon_hls.explore.report import board, hardware, offload, plots, provenance
from ascon_hls.explore.report.best import Choice
from ascon_hls.explore.report.document import Block, Code, Picture, Section, Subheading
from ascon_hls.explore.report.software import Software
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.report.tables import Table, markdown_text, number
from ascon_hls.explore.sweep import results
from ascon_hls.toolchain.outputs import Outputs

TITLE = "Ascon accelerator: the design space"
DEFAULT_MHZ = 100


@dataclass(frozen=True)
class Report:
    study: Study
    choice: Choice | None = None
    boards: Sequence[board.Run] = ()
    software: Software | None = None
    project_mhz: float = DEFAULT_MHZ


@dataclass(frozen=True)
class Content:
    summary: str
    sections: list[Section]
    pictures: dict[str, str]  # SVG by name.


def _answer(choice: Choice) -> Section:
    blocks: list[Block] = [f"{choice.question}."]
    for answer in choice.by_group:
        blocks += [Subheading(answer.heading), answer.facts]
        blocks += [Code("\n".join(answer.commands))] if answer.commands else []
    return Section("The best point", blocks)


def summary(report: Report) -> str:
    study = report.study
    statuses = [point.status for point in study.points]
    counts = {"failed": statuses.count("failed"), "pending": statuses.count("pending"), "skipped": len(study.skipped)}
    counts["runs not plotted"] = len(study.unplaced)
    text = f"Points measured: {statuses.count('ok')}."
    if checked := sum(point.status == "ok" and bool(point.known_answers) for point in study.points):
        text += f" {'All' if checked == statuses.count('ok') else checked} gave their known answers in RTL simulation."
    text += "".join(f" {name.capitalize()}: {count}." for name, count in counts.items() if count)
    if not any(run.made for run in report.boards):
        text += " No figure here comes from a board."
    return text


def draw(sections: Sequence[Section]) -> dict[str, str]:
    """The SVG of each picture, by name."""
    blocks = (block for section in sections for block in section.blocks)
    return {block.name: plots.svg(block.figure) for block in blocks if isinstance(block, Picture)}


def compose(report: Report) -> Content:
    study, choice = report.study, report.choice
    with plots.style():
        found = [_answer(choice) if choice else None]
        if study.groups:
            chosen = choice.answers if choice else []
            found += [hardware.area(study), hardware.message_size(study), hardware.masking(study)]
            found.append(offload.beside_software(study, chosen, report.software, report.boards, report.project_mhz))
        found += [offload.on_boards(report.boards), provenance.vivado_runs(study)]
        sections = [section for section in (*found, provenance.missing(study), provenance.versions(study)) if section]
        pictures = draw(sections)
    return Content(summary(report), sections, pictures)


def page(content: Content) -> str:
    """One HTML file that loads nothing."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"number": number, "kind": lambda block: type(block).__name__}
    template = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    encoded = {name: base64.b64encode(svg.encode()).decode() for name, svg in content.pictures.items()}
    return template.render(title=TITLE, content=content, pictures=encoded)


def _markdown_block(block: Block, pictures: str) -> str:
    if isinstance(block, str):
        return markdown_text(block)
    if isinstance(block, list):
        return "\n".join(f"- {markdown_text(item)}" for item in block)
    if isinstance(block, Subheading):
        return f"### {markdown_text(block.text)}"
    if isinstance(block, Code):
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", block.text)))
        code = f"{fence}\n{block.text.rstrip()}\n{fence}"
        summary = html.escape(" ".join((block.summary or "").split()))
        return f"<details><summary>{summary}</summary>\n\n{code}\n\n</details>" if summary else code
    return block.markdown() if isinstance(block, Table) else f"![{block.description}]({pictures}{block.name}.svg)"


def markdown(sections: Sequence[Section], pictures: str = "") -> str:
    """The sections, whose pictures are under the prefix `pictures`. Figures in a row share their source note."""
    parts = []
    for section in sections:
        parts.append(f"## {section.title}")
        figures = [block for block in section.blocks if isinstance(block, Picture | Table)]
        repeated = {id(first) for first, second in itertools.pairwise(figures) if first.source == second.source}
        for block in section.blocks:
            parts.append(_markdown_block(block, pictures))
            if isinstance(block, Picture | Table) and id(block) not in repeated:
                parts.append(f"*Source.* {markdown_text(block.source)}")
    return "\n\n".join(parts) + "\n"


def publish(folder: Path, files: dict[str, str], inputs: Sequence[Path] = ()) -> None:
    """Write the files, and remove those that only an earlier report had. No input may be among them."""
    results.refuse_overwriting([folder / name for name in files], inputs)
    Outputs(folder, "report").replace_all(files)


def write(report: Report, folder: Path, inputs: Sequence[Path] = ()) -> Path:
    """Write every form of the report, and return the path of its page."""
    content = compose(report)
    files = {f"{name}.svg": svg for name, svg in content.pictures.items()}
    for block in (block for section in content.sections for block in section.blocks):
        if isinstance(block, Table):
            files |= {f"tables/{block.name}.csv": block.csv(), f"tables/{block.name}.tex": block.latex()}
    files["report.md"] = f"# {TITLE}\n\n{content.summary}\n\n{markdown(content.sections)}"
    files["report.html"] = page(content)
    publish(folder, files, inputs)
    return folder / "report.html"
