"""The 4 KB file that is read and edited. Each edit replaces its mark with a new one of the same length."""

import uuid
from pathlib import Path

PATH = "note.py"
_BYTES = 4096
_SOURCE = Path(uuid.__file__).read_text(encoding="utf-8").encode("ascii", "ignore").decode()


def new_mark():
    return uuid.uuid4().hex[:24]


def text(mark):
    head = f"# {mark}\n"
    return head + _SOURCE[: _BYTES - len(head) - 1] + "\n"


def read(path=PATH):
    return "read_file", {"path": path}


def edit(old_mark, mark):
    return "edit_file", {"path": PATH, "old_string": old_mark, "new_string": mark}
