"""The conformance suites of langchain-tests, run from that package."""

import pytest
from langchain_tests.integration_tests import SandboxIntegrationTests, ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests

from tests.support.spaces import Space
from toolkeep.client import Toolkeep
from toolkeep.client.deepagents import ToolkeepSandbox
from toolkeep.client.langchain import load_tools

LEFT_OUT = {
    "The protocol says that `write` overwrites, and the test that it must not.": ["test_write_existing_file_fails"],
    "The protocol says that `glob` returns absolute paths, and the test wants relative ones.": [
        "test_glob",
        "test_glob_basic_pattern",
        "test_glob_hidden_files_explicitly",
        "test_glob_with_character_class",
        "test_glob_with_question_mark",
    ],
    "A workspace keeps no empty folders.": [
        "test_ls_lists_nested_directories",
        "test_glob_with_directories",
        "test_grep_empty_directory",
    ],
    "The file is named .png but is no picture. A provider would refuse the whole conversation, so we refuse it.": [
        "test_read_binary_file",
        "test_read_binary_file_100_kib",
        "test_aread_binary_image_file",
        "test_aread_binary_file_100_kib",
    ],
    "The test wants the words of another backend's size limit. We shrink a large picture instead.": [
        "test_read_binary_file_1_mib_returns_error",
        "test_aread_binary_file_1_mib_returns_error",
    ],
    "The test wants 500 KiB of output. The shell returns the last 50 KiB, and says so.": [
        "test_execute_large_stdout_payload",
        "test_aexecute_large_stdout_payload",
    ],
}


@pytest.fixture(scope="module")
def client(server):
    ws = Space(server, key={"scopes": ["call", "files"]}, extra_tools=["bash"], max_file_bytes=16 << 20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        with Toolkeep(server.url, ws.agent.token) as client:
            yield client


class TestSandbox(SandboxIntegrationTests):
    sandbox_root_dir = "/workspace/suite/"

    @pytest.fixture(scope="class")
    @classmethod
    def sandbox(cls, client, sandbox_programs):
        return ToolkeepSandbox(client, "main", session_id="s")

    @pytest.fixture(autouse=True)
    def expect_failure(self, request):
        for reason, names in LEFT_OUT.items():
            if request.node.name in names:
                request.applymarker(pytest.mark.xfail(reason=reason, strict=True, raises=AssertionError))


class WithTool:
    @pytest.fixture(autouse=True)
    def load(self, client):
        self.loaded = next(tool for tool in load_tools(client, "main", session_id="s") if tool.name == "write_file")

    @property
    def tool_constructor(self):
        return self.loaded

    @property
    def tool_invoke_params_example(self):
        return {"path": "a.txt", "content": "a"}


class TestToolUnit(WithTool, ToolsUnitTests):
    pass


class TestToolIntegration(WithTool, ToolsIntegrationTests):
    pass
