"""The readers' notebooks, which `lab` and Binder write with no build."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from lib.jupyter import kernel_manager
from lib.publishing.contents import read_contents
from lib.publishing.notebooks.lab import write_notebooks
from lib.publishing.notebooks.reader import reader_notebook, remove_build_code
from lib.publishing.notebooks.references import References

ROOT = Path(__file__).parents[2]
MARKUP = re.compile(r"\{[\w:-]+\}`|```\{|^:\w+:|^\(\S+\)=$|\.md[)#]|glue|myst_nb", re.MULTILINE)
CHAPTER = """\
See {numref}`fig-line`, {ref}`the other <far>`, [results](../book/results.md), $[a](b)$ and
{cite:t}`boyd2004convex`. A third is {glue:text}`third:.0%`.

```{code-cell}
---
tags: [hide-input]
mystnb:
  figure: {name: fig-line, caption: A line.}
---
from myst_nb import glue

glue("third", 1 / 3, display=False)
```

```{exercise-start} Halve it
:label: halve
```
```{code-cell}
answer = ...
```
```{admonition} Hint
:class: dropdown
Divide.
```
```{exercise-end}
```

```{solution-start} halve
:class: dropdown
```
By two.
```{code-cell}
print("the solution ran")
```
```{solution-end}
```
"""


@pytest.fixture
def written(book):
    book.chapter("one", prose=CHAPTER)
    book.chapter("two", prose="(far)=\n## Far")
    chapters = "[{file: chapters/two}, {file: chapters/one}]"
    parts = f"parts: [{{caption: Part, numbered: 2, chapters: {chapters}}}]"
    book.write("_toc.yml", f"format: jb-book\nroot: book/intro\n{parts}")
    return write_notebooks(book.root).parent


def shown(notebook):
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    outputs = [x for cell in notebook.cells for x in cell.get("outputs", [])]
    return "\n".join([*texts, *(x.get("text") or x.data["text/markdown"] for x in outputs)])


def test_text_is_resolved_and_a_number_appears_once_its_cell_has_run(written, tmp_path):
    notebook = nbformat.read(written / "chapters/one.ipynb", 4)
    nbformat.validate(notebook)
    for expected in [
        "See [Fig. 2.1](#fig-line), [the other](two.ipynb#far), results, $[a](b)$ and",
        "Boyd and Vandenberghe (2004). A third is *(not yet computed)*.",
        "**Fig. 2.1.** A line.",
        "### Exercise 2.1: Halve it",
        "<summary><b>Hint</b></summary>\n\nDivide.",
        '<summary><b>Solution</b></summary>\n\nBy two.\n\n```python\nprint("the solution ran")',
        "*Convex Optimization*",
    ]:
        assert expected in shown(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.metadata.get("jupyter") for cell in code[1:]] == [{"source_hidden": True}, None]

    NotebookClient(notebook, km=kernel_manager(tmp_path)).execute(cleanup_kc=True)
    assert "A third is 33%." in shown(notebook)
    assert not [cell for cell in code[1:] if cell.outputs]


def test_an_edited_notebook_is_kept_and_an_untouched_one_follows_the_book(book, written, capsys):
    mine = nbformat.read(written / "chapters/one.ipynb", 4)
    mine.cells[-1].source = "My notes"
    nbformat.write(mine, written / "chapters/one.ipynb")
    for name in ("one", "two"):
        source = book.root / f"chapters/{name}.md"
        source.write_text(source.read_text("utf-8") + "\nA new edition.\n", "utf-8")
    write_notebooks(book.root)
    assert nbformat.read(written / "chapters/one.ipynb", 4) == mine
    assert "Kept your" in capsys.readouterr().out
    assert "A new edition." in shown(nbformat.read(written / "chapters/two.ipynb", 4))


def test_the_contents_are_in_reading_order_with_the_students_assignments(book, written):
    shutil.copytree(ROOT / "assignments", book.root / "assignments")
    links = re.findall(r"\]\((.+)\)", shown(nbformat.read(write_notebooks(book.root), 4)))
    assert links[:2] == ["chapters/two.ipynb", "chapters/one.ipynb"]
    assert len(links[2:]) == len(list(ROOT.glob("assignments/*.md")))
    for link in links:
        assert "BEGIN SOLUTION" not in (written / link).read_text("utf-8")


@pytest.mark.parametrize("alone", [False, True])
def test_no_chapter_shows_build_markup_or_a_dead_link(alone):
    contents = read_contents(ROOT, ROOT / "_toc.yml")
    references = References(ROOT, contents)
    for chapter in contents:
        remove_build_code(chapter)
        notebook = reader_notebook(chapter, references, alone)
        text = shown(notebook)
        assert not MARKUP.findall("\n".join([text, *(cell.source for cell in notebook.cells)]))
        assert "(?)" not in text and ", ?)" not in text, chapter.source
        for link in re.findall(r"\]\(([^)#]+)\.ipynb", text):
            assert not alone and (ROOT / chapter.source).parent.joinpath(f"{link}.md").is_file()
        for label in re.findall(r"\]\(#([\w-]+)\)", text):
            assert f'id="{label}"' in text
