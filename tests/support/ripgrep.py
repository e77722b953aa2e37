"""ripgrep as the oracle for `grep`."""

import subprocess

from tests.support.programs import ripgrep

MODES = {"content": "--line-number", "files_with_matches": "--files-with-matches", "count": "--count"}


def ripgrep_command(pattern, *, case_insensitive=False, context=0, output_mode="content"):
    options = ["--no-config", "--no-ignore", "--hidden", "--crlf", "--null", "--no-context-separator"]
    case = ["--ignore-case"] if case_insensitive else []
    return [ripgrep(), *options, *case, MODES[output_mode], f"--context={context}", "--regexp", pattern, "."]


def ripgrep_entries(folder, pattern, **arguments):
    """All that ripgrep finds, in the shape and order of `grep`'s entries."""
    output = subprocess.run(ripgrep_command(pattern, **arguments), cwd=folder, capture_output=True)
    assert output.returncode in (0, 1), output.stderr
    mode = arguments.get("output_mode", "content")
    if mode == "files_with_matches":
        return [path[2:].decode() for path in sorted(output.stdout.split(b"\0")[:-1])]
    rows = [row.removesuffix(b"\r")[2:].split(b"\0", 1) for row in output.stdout.split(b"\n")[:-1]]
    rows.sort(key=lambda row: row[0])
    if mode == "count":
        return [{"path": path.decode(), "count": int(count)} for path, count in rows]
    return [path.decode() + chr(rest.lstrip(b"0123456789")[0]) + _decoded(rest) for path, rest in rows]


def _decoded(row):
    try:
        return row.decode()
    except UnicodeDecodeError:
        return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in row)


def assert_same_entries(data, expected):
    """`grep` may stop early and cut long lines, and must say so if it stops."""
    entries = next(data[field] for field in ("matches", "files", "counts") if field in data)
    assert len(entries) == min(len(expected), 200), (len(entries), len(expected))
    assert data["truncated"] == (len(expected) > 200)
    for ours, theirs in zip(entries, expected, strict=False):
        if isinstance(ours, str) and len(theirs) > 500:
            assert all(part in theirs for part in ours.split("…")), (ours, theirs)
        else:
            assert ours == theirs, (ours, theirs)
