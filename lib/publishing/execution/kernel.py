"""Run one chapter in a fresh Jupyter kernel, and say exactly where it failed if it does."""

import os
import re
import subprocess
import tempfile
import textwrap
import time
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from lib.jupyter import kernel_manager, kernel_settings
from lib.publishing.chapters import Chapter
from lib.publishing.errors import BuildError
from lib.publishing.execution.library import find_library

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def environment(root: Path) -> dict[str, str]:
    return os.environ | kernel_settings(find_library(root))


async def run_chapter(root: Path, chapter: Chapter, cell_seconds: int) -> None:
    """Fill in every cell's outputs, and ``seconds`` in the metadata, or raise BuildError."""
    notebook, started = chapter.notebook, time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="kernel-") as scratch:
        manager = kernel_manager(Path(scratch))
        client = NotebookClient(
            notebook, km=manager, timeout=cell_seconds, startup_timeout=300, record_timing=False
        )
        try:
            await client.async_start_new_kernel(
                cwd=str((root / chapter.source).parent),
                env={**environment(root), "IPYTHONDIR": scratch},
                stderr=subprocess.DEVNULL,  # What a cell writes there still reaches its outputs.
            )
            await client.async_start_new_kernel_client()
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type == "code" and (fault := await _run_cell(client, cell, index)):
                    code = textwrap.indent(cell.source, "  | ", lambda line: True)
                    raise BuildError(f"{chapter.locate(index)}: {fault}\n\n{code}")
        finally:
            if client.kc:
                client.kc.stop_channels()
            await manager.shutdown_kernel(now=True)
    notebook.metadata.seconds = time.perf_counter() - started


async def _run_cell(client: NotebookClient, cell: NotebookNode, index: int) -> str | None:
    """Run a cell, and describe what went wrong, if anything did."""
    cell.outputs = []
    try:
        await client.async_execute_cell(cell, index)
    except CellExecutionError as error:
        summary = f"{error.ename}: {error.evalue}"
        if error.ename == "ProofError":
            return summary  # It names the step; frames inside the checker would only bury that.
        frames = [frame for output in cell.outputs for frame in output.get("traceback", [])]
        return _COLOURS.sub("", "\n".join([summary, *frames]))
    except CellTimeoutError:
        return f"the cell ran past the limit of {client.timeout} s (execute.timeout in _config.yml)"
    except DeadKernelError:
        return "the kernel died; it may have run out of memory"

    if stderr := "".join(out.text for out in cell.outputs if out.get("name") == "stderr"):
        return f"the cell wrote to stderr, and warnings are errors:\n{stderr.rstrip()}"
    errors = [output for output in cell.outputs if output.output_type == "error"]
    expects_error = "raises-exception" in cell.metadata.get("tags", [])
    if expects_error and not errors:
        return "the cell is tagged raises-exception, but raised nothing"
    for output in errors:
        # A full traceback would put the builder's file paths on the page.
        output.traceback = [f"{output.ename}: {output.evalue}"]
        if not expects_error:
            return f"the cell displayed an error: {output.traceback[0]}"
    return None
