"""Writes each subject's part of docs/results.md and of the README, from the figures stored in docs/results/."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ascon_hls.explore.report import build, plots
from ascon_hls.explore.sweep import results

from benchmarks import subjects

FOLDER = "results"
_INTRODUCTION = """\
# Results

`make results` measures these figures and writes this page; [measuring.md](build/measuring.md) says how.
`ascon-hls choose` answers from the data behind them, which is in [results/](results/).
"""


def _marks(name: str) -> tuple[str, str]:
    return f"<!-- make results: {name} -->", f"<!-- end of {name} -->"


def replace(page: str, name: str, text: str) -> str:
    """The page with `text` between the subject's two marks, which are added at the end if they are missing."""
    start, end = _marks(name)
    part = f"{start}\n\n{text.strip()}\n\n{end}"
    page, found = re.subn(f"{start}.*{end}", lambda _: part, page, flags=re.DOTALL)
    return page if found else f"{page}\n{part}\n"


def readme(text: str, folder: Path, names: Sequence[str]) -> str:
    """The README's text, with the stored figures."""
    for name in names:
        if _marks(name)[0] in text:
            text = replace(text, name, subjects.load(name).readme(folder))
    return text


def update(docs: Path, names: Sequence[str]) -> Path:
    """Rewrite the parts of these subjects, and leave the others' as they are."""
    folder, page, front_page = docs / FOLDER, docs / f"{FOLDER}.md", docs.resolve().parent / "README.md"
    text = page.read_text() if page.exists() else _INTRODUCTION
    for name in names:
        with plots.style():
            sections = subjects.load(name).sections(folder)
            pictures = build.draw(sections)
        for picture, svg in pictures.items():
            results.write(folder / f"{picture}.svg", svg)
        text = replace(text, name, build.markdown(sections, f"{FOLDER}/"))
    results.write(page, text)
    if front_page.exists():
        results.write(front_page, readme(front_page.read_text(), folder, names))
    return page
