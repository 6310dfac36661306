"""The API reference is read from the source, so compare it with what Python imports."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup

from lib.publishing.reference.interface import read_interface

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "book" / "api").glob("*.md"))
PACKAGES = [x for page in PAGES for x in re.findall(r"api:: (\S+)", page.read_text("utf-8"))]


def test_every_package_with_public_names_has_a_page():
    files = [x for x in ROOT.glob("lib/*/**/*.py") if "__all__ = [" in x.read_text("utf-8")]
    modules = {".".join(x.relative_to(ROOT).with_suffix("").parts) for x in files}
    # The manual covers the commands, and the chapters show the statements.
    elsewhere = ("lib.cli", "lib.publishing", "lib.statements")
    public = {x.removesuffix(".__init__") for x in modules if not x.startswith(elsewhere)}
    assert public == set(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
def test_names_and_parameters_are_those_of_the_imported_package(package):
    module = importlib.import_module(package)
    entries = {entry.name: entry for entry in read_interface(package).members}
    assert set(entries) == {x for x in module.__all__ if not inspect.ismodule(getattr(module, x))}
    for name, entry in entries.items():
        if entry.parameters:
            shown = re.findall(r"(?:^\(|, )\**(\w+)", re.sub(r"=\(.*?\)", "", entry.parameters))
            real = inspect.signature(getattr(module, name)).parameters
            assert shown == [x for x in real if not x.startswith("_")], name


@pytest.mark.parametrize("package", PACKAGES)
def test_examples_run_with_only_the_names_that_the_reference_promises(package):
    names, interface = {"np": np, "plt": plt}, read_interface(package)
    for module in map(importlib.import_module, [".".join(package.split(".")[:2]), package]):
        names |= {name: getattr(module, name) for name in module.__all__}
    entries = [interface, *(x for entry in interface.members for x in (entry, *entry.members))]
    report = []
    for entry in entries:
        example = doctest.DocTestParser().get_doctest(entry.text, dict(names), entry.name, None, 0)
        doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=report.append)
    assert not report, "".join(report)


def test_a_class_shows_the_methods_of_a_private_base():
    [ferero] = [x for x in read_interface("lib.training").members if x.name == "Ferero"]
    assert "backward" in [x.name for x in ferero.members]
    assert ferero.text.startswith("Extends ``Method``")


def test_the_pages_build_without_torch_and_keep_formulas_as_text(book, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # Python then lists its imports on stderr.
    book.include("book/api", *(f"book/api/{page.stem}" for page in PAGES))
    result = book.proofbook("build")
    assert result.returncode == 0, result.stderr

    assert "| sphinx" in result.stderr and "torch" not in result.stderr

    def entry(page, name):
        html = BeautifulSoup((book.site / f"book/api/{page}.html").read_bytes(), "html.parser")
        return html.find(id=name).parent

    assert "|measured - expected| <= tolerance" in entry("proof", "lib.proof.check_close").text
    assert ">>> " in entry("ferero", "lib.ferero.minimize").select_one(".doctest").text
    assert entry("training", "lib.training.Method.state_dict").dd.text.strip()
