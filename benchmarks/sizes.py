"""The bytes that a model is given: tool definitions, and results as text beside JSON."""

import json
import tempfile

from tests.support.servers import ServerProcess
from tests.support.source_tree import stdlib_sources, tar_of
from tests.support.spaces import MAIN, Space
from toolkeep.formats import FORMATS
from toolkeep.tools import builtin_registry

CALLS = [
    ("read_file", {"path": "textwrap.py"}),
    ("grep", {"pattern": "getaddrinfo"}),
    ("grep", {"pattern": "getaddrinfo", "output_mode": "count"}),
    ("glob", {"pattern": "asyncio/**"}),
    ("list_files", {"prefix": "asyncio"}),
    ("edit_file", {"path": "this.py", "old_string": "d = {}", "new_string": "d = dict()"}),
]


def definitions_size(space, **query):
    return len(json.dumps(space.agent.ok("GET", f"{MAIN}/tools", **query)["tools"], separators=(",", ":")))


def main():
    with tempfile.TemporaryDirectory() as data, ServerProcess({}, "--data-dir", data) as server:
        default = Space(server)
        everything = Space(server, extra_tools=[tool.name for tool in builtin_registry() if tool.opt_in])
        print("\n| Format | Default tools | Strict | With every opt-in tool |\n" + "| --- " * 4 + "|")
        for name in ("native", *FORMATS):
            variants = ((default, False), (default, True), (everything, False))
            sizes = (f"{definitions_size(space, format=name, strict=strict):,}" for space, strict in variants)
            print(f"| `{name}` | {' | '.join(sizes)} |")

        default.admin.ok("POST", f"{MAIN}/archive", tar_of(stdlib_sources()))
        print("\n| Call | JSON | Text | Ratio |\n" + "| --- " * 4 + "|")
        for name, arguments in CALLS:
            results = (default.call(name, arguments, turn="1", render=style) for style in ("json", "text"))
            as_json, as_text = (len(result["text"].encode()) for result in results)
            shown = " ".join(value for key, value in arguments.items() if not key.endswith("_string"))
            print(f"| `{name} {shown}` | {as_json:,} | {as_text:,} | {as_text / as_json:.2f} |")


if __name__ == "__main__":
    main()
