"""The checks that tests/book applies to every page must be able to fail."""

import pytest

from lib.publishing.pages.browser import open_site
from lib.publishing.pages.server import SiteServer

pytestmark = pytest.mark.full


def test_a_preview_reports_bad_and_wide_maths_and_still_takes_its_pictures(book):
    book.add_scripts()
    book.chapter(
        "one", prose=f"$\\nosuch$, $\\frac{{1}}$ and $x^2$.\n\n$$\\mathrm{{{'a' * 200}}}$$"
    )
    result = book.proofbook("preview", "chapters/one.md", "--screenshots")
    assert result.returncode == 1
    assert result.stderr.count("maths error") == 2
    assert result.stderr.count("px too wide") == 1
    picture = book.root / "_build/preview/chapters-one/screenshots/01.png"
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_other_origins_missing_files_and_overflow_are_found(book):
    book.add_scripts()
    with SiteServer(book.write("elsewhere/index.html", "").parent) as other:
        html = f'<img src="{other.url}a.png"><img src="b.png"><p style="width: 3000px">Wide</p>'
        book.chapter("one", prose=f"```{{raw}} html\n{html}\n```")
        assert book.proofbook("build").returncode == 0
        with open_site(book.site) as browser:
            faults = browser.visit("chapters/one.html").faults()
    assert f"external request: {other.url}a.png" in faults
    assert "missing file: /chapters/b.png" in faults
    assert any("overflows sideways" in fault for fault in faults)
