"""Configures nbconvert to print a line of JSON before and after each cell, and to stop at a failure."""

import json
import re

from nbformat import NotebookNode
from traitlets.config import get_config

# GoNB gives a failed shell command or an unknown magic the status "ok", and only says so.
QUIET_FAILURE = re.compile(r"exit status \d+|signal: \w+|unknown or not implemented")
SPECIAL_COMMAND = re.compile(r"^(!|%+[a-z])", re.MULTILINE)


def failure(cell: NotebookNode, reply: NotebookNode) -> str:
    """Return what a failed cell said, or "" if it succeeded or is meant to fail."""
    if "raises-exception" in cell.metadata.get("tags", []):
        return ""
    said = "".join(out.text for out in cell.outputs if out.get("name") == "stderr")
    if reply["content"]["status"] == "ok":
        failed = SPECIAL_COMMAND.search(cell.source) and QUIET_FAILURE.search(said)
        return said if failed else ""
    cause: str = reply["content"].get("evalue") or "no reason given"
    return said if cause in said else said + cause


def say(cell: NotebookNode, index: int, done: bool, message: str) -> None:
    """Print one event."""
    event = {"cell": index + 1, "source": cell.source, "done": done, "failure": message}
    print(json.dumps(event), flush=True)


def started(cell: NotebookNode, cell_index: int) -> None:
    """Report that a cell is running, so that it can be named if the kernel dies."""
    say(cell, cell_index, False, "")


def executed(cell: NotebookNode, cell_index: int, execute_reply: NotebookNode) -> None:
    """Report one cell's outcome."""
    cell.metadata.magics_language = "go"  # Or it is highlighted as Python.
    message = failure(cell, execute_reply)
    say(cell, cell_index, True, message)
    if message:
        raise RuntimeError(message)


execute = get_config().ExecutePreprocessor
execute.on_cell_execute = started
execute.on_cell_executed = executed
execute.timeout = None
execute.startup_timeout = 300
execute.iopub_timeout = 300
execute.raise_on_iopub_timeout = True
