"""The API reference lists every public name, and its examples run as they are shown."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "book" / "api").glob("*.md"))
PACKAGES = [x for page in PAGES for x in re.findall(r"automodule:: (\S+)", page.read_text("utf-8"))]


def test_every_package_with_public_names_has_a_page():
    files = [x for x in ROOT.glob("lib/*/**/*.py") if "__all__ = [" in x.read_text("utf-8")]
    modules = {".".join(x.relative_to(ROOT).with_suffix("").parts) for x in files}
    # The manual covers the commands, and the chapters show the statements.
    elsewhere = ("lib.cli", "lib.publishing", "lib.statements")
    public = {x.removesuffix(".__init__") for x in modules if not x.startswith(elsewhere)}
    assert public == set(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
def test_examples_run_with_only_the_names_that_the_reference_promises(package):
    names = {"np": np, "plt": plt}
    for module in map(importlib.import_module, [".".join(package.split(".")[:2]), package]):
        names |= {name: getattr(module, name) for name in module.__all__}
    report = []
    subjects = [getattr(module, name) for name in module.__all__]
    for subject in [module, *filter(callable, subjects)]:
        finder = doctest.DocTestFinder(recurse=inspect.isclass(subject))
        for example in finder.find(subject, package, globs=names):
            doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=report.append)
    assert not report, "".join(report)


def test_the_pages_have_every_name_and_keep_formulas_as_text(book):
    book.include("book/api", *(f"book/api/{page.stem}" for page in PAGES))
    result = book.proofbook("build")
    assert result.returncode == 0, result.stderr
    pages = (BeautifulSoup(x.read_bytes(), "html.parser") for x in book.site.glob("book/api/*"))
    entries = {x["id"]: x.parent for page in pages for x in page.select("dl.py > dt[id]")}

    for module in map(importlib.import_module, PACKAGES):
        names = [x for x in module.__all__ if not inspect.ismodule(getattr(module, x))]
        missing = {x for x in names if f"{module.__name__}.{x}" not in entries}
        assert missing <= {"Seed"}  # Two modules export it, and one describes it.
    assert "|measured - expected| <= tolerance" in entries["lib.proof.check_close"].text
    assert ">>> " in entries["lib.ferero.minimize"].select_one(".doctest").text
    assert entries["lib.training.Ferero.backward"].dd.text.strip()  # from a private base
