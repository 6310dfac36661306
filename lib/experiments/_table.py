"""Tables of results for the chapters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

# The spaces of "0.61 ± 0.02" and of "Algorithm 3", at which a narrow column must not wrap.
_UNBROKEN = re.compile(r" (?=± )|(?<= ±) | (?=\d+$)")


@dataclass(frozen=True)
class Table:
    """Rows of text, which a notebook shows as a table. The caption should name the data."""

    caption: str
    header: Sequence[object]
    rows: Sequence[Sequence[object]]

    def _repr_html_(self) -> str:
        body = "".join(_row("td", row) for row in self.rows)
        return (
            f'<table class="table"><caption>{escape(self.caption)}</caption>'
            f"<thead>{_row('th', self.header)}</thead><tbody>{body}</tbody></table>"
        )


def spread(values: ArrayLike, digits: int = 3) -> str:
    """Write the mean and the sample standard deviation of some runs. One run has no spread.

    >>> spread([1, 2, 3], digits=1), spread([2])
    ('2.0 ± 1.0', '2.000')
    """
    runs = np.asarray(values, dtype=np.float64)
    mean = f"{runs.mean():.{digits}f}"
    return f"{mean} ± {runs.std(ddof=1):.{digits}f}" if runs.size > 1 else mean


def _row(tag: str, cells: Sequence[object]) -> str:
    texts = (_UNBROKEN.sub("&nbsp;", escape(str(cell))) for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"
