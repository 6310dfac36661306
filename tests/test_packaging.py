"""The three lists of dependencies agree, and an installed copy builds the book."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import grimp
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lib.publishing.sources import copy_sources

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYPI_NAMES = {"matplotlib-base": "matplotlib", "pytorch-cpu": "torch"}


def ranges(lines):
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    return {canonicalize_name(PYPI_NAMES.get(r.name, r.name)): r.specifier for r in requirements}


def declared(*extras):
    optional = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    return ranges(PROJECT["dependencies"] + optional)


def installed_by(*extras):
    pending, needed = set(declared(*extras)), set()
    while pending:
        needed.add(name := pending.pop())
        for requirement in map(Requirement, metadata.requires(name) or []):
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                pending |= {canonicalize_name(requirement.name)} - needed
    return needed


@pytest.fixture
def pins():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    return {name: str(pin).removeprefix("==") for name, pin in ranges(lines).items()}


def test_the_conda_environment_has_the_projects_ranges():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    conda.remove("pip")
    conda.remove(f"python={PROJECT['requires-python'].removeprefix('>=')}")
    assert ranges(conda + pip["pip"]) == declared("book", "training", "teach")


def test_every_range_has_a_pin_within_it(pins):
    for name, allowed in declared(*PROJECT["optional-dependencies"]).items():
        assert pins[name] in allowed, name


@pytest.mark.skipif(
    sys.platform != "linux" or sys.version_info[:2] != (3, 11),
    reason="other systems and versions of Python need a few packages of their own",
)
def test_indirect_dependencies_are_pinned_too(pins):
    assert installed_by("book", "dev", "pdf") - pins.keys() == set()


@pytest.mark.parametrize(
    ("parts", "extras"),
    [
        ("proof statements implicit_bias ferero datasets plots cli", []),
        ("training experiments", ["training"]),
        ("publishing", ["book", "pdf"]),
        ("coursework", ["book", "teach"]),
    ],
)
def test_each_part_imports_only_what_its_extras_install(parts, extras):
    graph = grimp.build_graph("lib", include_external_packages=True, cache_dir=None)
    modules = {x for x in graph.modules if x.removeprefix("lib.").split(".")[0] in parts.split()}
    imported = {x for module in modules for x in graph.find_modules_directly_imported_by(module)}
    providers, available = metadata.packages_distributions(), installed_by(*extras)
    available |= {"jupyterlab"}  # `lab` looks for it before importing it, and names its extra.
    assert [
        name
        for name in imported - sys.stdlib_module_names
        if name.split(".")[0] != "lib"
        and available.isdisjoint(map(canonicalize_name, providers[name]))
    ] == []


def run(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", **options)


def listing(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix() for file in files if file.suffix != ".pyc"}


def wheel(source):
    """Built from the source distribution, as `python -m build` does."""
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    [file] = source.glob("dist/*.whl")
    return str(file)


def git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "The book"]):
        run(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.full
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_builds_a_chapter_outside_the_checkout(tmp_path, package):
    source, target, book = tmp_path / "source", tmp_path / "installed", tmp_path / "book"
    copy_sources(ROOT, source)
    pages = listing(source)
    shutil.copytree(
        ROOT / "lib", source / "lib", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    for name in ["pyproject.toml", "setup.py", "MANIFEST.in", ".gitignore", PROJECT["readme"]]:
        shutil.copy(ROOT / name, source)
    library = listing(source / "lib")

    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    run(sys.executable, "-m", "pip", *install, package(source))
    shutil.rmtree(source)
    assert listing(target / "lib") == library | {f"_book/{name}" for name in pages}

    code = """
import importlib, pkgutil, sys, lib
for module in pkgutil.walk_packages(lib.__path__, "lib."):
    assert importlib.import_module(module.name).__file__.startswith(sys.argv[1])
"""
    environment = {**os.environ, "PYTHONPATH": str(target), "PROOFBOOK_ROOT": "."}
    run(sys.executable, "-c", code, target, cwd=tmp_path, env=environment)
    proofbook = [sys.executable, target / "bin" / "proofbook"]
    run(*proofbook, "copy", book, cwd=tmp_path, env=environment)
    assert listing(book) == pages
    report = run(
        *proofbook, "preview", "chapters/foundations/duality.md", cwd=book, env=environment
    )
    assert "duality.md: ran in" in report
    [page] = book.glob("_build/preview/*/chapters/foundations/duality.html")
    assert "proof-statement" in page.read_text(encoding="utf-8")
