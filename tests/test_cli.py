import subprocess
import sys
from pathlib import Path

import pytest

from lib.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PROOFBOOK_ROOT", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_command_line_imports_nothing_heavy():
    code = "import sys, lib.cli; print({'numpy', 'sphinx', 'sympy', 'torch'} & set(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1])
    assert loaded.strip() == b"set()"


def test_outside_a_book_the_missing_files_are_named(folder, capsys):
    assert main(["build"]) == 1
    assert "_config.yml and _toc.yml" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "--out", "."], "among the book's sources"),
        (["build", "--out", "book/_static"], "among the book's sources"),
        (["build", "--out", "_toc.yml"], "it is a file"),
        (["preview", "absent.md"], "Cannot preview absent.md"),
        (["serve"], "Run `proofbook build` first"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(folder, capsys, arguments, message):
    sources = {folder / "_config.yml", folder / "_toc.yml"}
    for source in sources:
        source.touch()
    assert main(arguments) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert set(folder.iterdir()) == sources


def test_the_number_of_jobs_must_be_positive(capsys):
    with pytest.raises(SystemExit):
        main(["build", "--jobs", "0"])
    assert "positive whole number" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "module", "extra"),
    [("pdf", "lib.publishing.pdf.binding", "pdf"), ("train", "lib.experiments", "training")],
)
def test_a_missing_package_is_named_with_its_extra(monkeypatch, capsys, command, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert main([command]) == 1
    assert capsys.readouterr().err.endswith(f"is missing: install the extra '{extra}'.\n")
