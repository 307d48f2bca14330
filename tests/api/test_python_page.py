"""The examples of docs/use/python.md, as one program."""

from support import pages


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(pages.examples("docs/use/python.md", "python")), {})
