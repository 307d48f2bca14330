"""What holds for the manual as a whole. Each subject's tests run the examples of its own page."""

import re
import shlex

import pytest
from ascon_hls.cli import main
from ascon_hls.config import PRESETS, parse
from ascon_hls.spec.config import Config
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.spec.parameters import SPECS
from support import ROOT, pages

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
CHOOSING = (ROOT / "docs/cores/choosing.md").read_text()


def table(heading):
    section = CHOOSING.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = (line.replace("`", "").split("|")[1:-1] for line in section.splitlines() if line.startswith("| `"))
    return [[cell.strip() for cell in row] for row in rows]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_preset_is_listed_with_its_parameters():
    listed = {
        name: parse(",".join(filter(None, [f"compact,front={front}", changes])))
        for name, front, changes, _ in table("Presets")
    }
    assert listed == PRESETS


def test_every_parameter_is_listed_with_its_front_ends_and_default():
    rows = table("Parameters")
    assert {row[0] for row in rows} == SPECS.keys() - {"front"}
    for name, fronts, default, _ in rows:
        assert fronts.split() == [front.name for front in FRONTS.values() if name in front.parameters]
        assert parse(f"compact,{name}={default}") == Config()


def test_the_question_of_the_page_has_an_answer(capsys):
    assert main(shlex.split(re.search(r"^ascon-hls (choose .*)", CHOOSING, re.MULTILINE)[1])) == 0
    assert "compact" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"]({page.relative_to(ROOT)}" not in readme] == []


def test_the_readmes_program_runs():
    scope = {}
    exec(*pages.examples("README.md", "python"), scope)
    assert len(scope["box"]) == len(b"secret") + 32


def test_the_first_job_of_the_architecture_page_has_one_digest(tmp_path):
    natively, on_the_rtl = pages.run_commands("docs/internals/architecture.md", tmp_path).splitlines()
    assert natively == on_the_rtl
