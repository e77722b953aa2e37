import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.support.documents import PLOT, notebook
from tests.support.extraction import lines_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cells_and_their_outputs_are_shown_and_plots_are_not(encoding):
    outputs = [
        new_output("stream", text="10%\r100%\ndone\n"),
        new_output("execute_result", {"text/plain": "   a\n0  1", "text/html": "<table></table>"}),
        new_output("display_data", {"text/plain": "<IPython.HTML object>", "text/html": "<b>Größe</b>"}),
        new_output("error", ename="KeyError", evalue="'b'", traceback=["\x1b[0;31mKeyError\x1b[0m: 'b'"]),
    ]
    cells = [new_markdown_cell(f"![a](data:image/png;base64,{PLOT})"), new_code_cell("if a:\n  b", outputs=outputs)]
    assert lines_of("a.ipynb", notebook(*cells, "plot()").decode().encode(encoding)) == [
        *("[Cell 1: markdown]", "![a](data:image/png;base64,…)"),
        *("[Cell 2: code]", "if a:", "  b", "[Output]", "100%", "done", "   a", "0  1", "Größe", "KeyError: 'b'"),
        *("[Cell 3: code]", "plot()", "[Output]", "[Plot: image/png]"),
    ]


def test_the_older_format_is_read():
    cell = {"cell_type": "code", "input": ["x\0\ud800"], "outputs": [{"output_type": "pyout", "png": PLOT}]}
    data = json.dumps({"nbformat": 3, "worksheets": [{"cells": [cell]}]}).encode()
    assert lines_of("a.ipynb", data) == ["[Cell 1: code]", "x\ufffd", "[Output]", "[Plot: image/png]"]
