"""pydantic-ai's own suite for a workspace backend, run from its package."""

import anyio
import pytest
from pydantic_ai.workspaces.conformance import WorkspaceBackendSuite

from tests.support.spaces import Space
from toolkeep.client import AsyncToolkeep
from toolkeep.client.pydantic_ai_workspace import ToolkeepBackend

NO_LINKS = "A workspace stores regular files only, so a command that leaves a link or a pipe is refused."
UNSEEN = "A command is a transaction: the test waits for a file that shows only once the command has ended."
LEFT_OUT = {
    "test_symlink_loop_does_not_break_listing": NO_LINKS,
    "test_realpath_and_entries_follow_symlinks": NO_LINKS,
    "test_writes_go_through_a_symlink": NO_LINKS,
    "test_move_and_copy_replace_a_symlink_at_dst_not_its_target": NO_LINKS,
    "test_a_tree_with_a_directory_symlink_moves_and_copies_whole_or_not_at_all": NO_LINKS,
    "test_a_symlink_to_a_directory_is_never_copied_into_its_target": NO_LINKS,
    "test_fifo_read_does_not_wait_for_writer": NO_LINKS,
    "test_cancellation_stops_foreground_work": UNSEEN,
    "test_destroying_environment_during_command_raises_unavailable": UNSEEN,
    "test_a_backend_attached_by_ref_reaches_a_detached_process": "No process outlives its command.",
    "test_permission_denied_uses_builtin_error": "The policy decides on access. Of a mode, only `x` is kept.",
    "test_concurrent_first_use_shares_one_environment": "A backend creates no workspace, so its ref is never None.",
}

# The same tests without their mark for anyio's plug-in, since pytest-asyncio runs the tests here.
_NOT_COPIED = ("pytestmark", "__dict__", "__weakref__")
Suite = type("Suite", (), {name: each for name, each in vars(WorkspaceBackendSuite).items() if name not in _NOT_COPIED})


class TestConformance(Suite):
    @pytest.fixture(autouse=True)
    def expect_failures(self, request, ws, monkeypatch):
        fail_after, move_on_after = anyio.fail_after, anyio.move_on_after
        # Only clean-up uses this, to wait for a background process that is long gone.
        monkeypatch.setattr(anyio, "move_on_after", lambda _seconds, **options: move_on_after(1, **options))
        if reason := LEFT_OUT.get(request.node.name):
            raises = OSError if reason == NO_LINKS else None
            request.applymarker(pytest.mark.xfail(reason=reason, raises=raises, strict=True))
        if reason and reason != NO_LINKS:  # These would wait for up to a minute.
            monkeypatch.setattr(anyio, "fail_after", lambda _seconds: fail_after(3))
            ws.set_policy(extra_tools=["bash"], call_timeout_seconds=5)

    @pytest.fixture
    def ws(self, server, sandbox_programs):
        return Space(server, extra_tools=["bash"], key={"scopes": ["call", "files"]})

    @pytest.fixture
    async def attach_backend(self, ws, monkeypatch):
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        async with AsyncToolkeep(ws.agent.server.url, ws.agent.token) as keep:
            yield lambda ref=None: ToolkeepBackend(keep, ref.id if ref else "main", session_id="s")

    @pytest.fixture
    def backend(self, attach_backend):
        return attach_backend()

    @pytest.fixture
    def fresh_backend(self, attach_backend):
        return attach_backend

    @pytest.fixture
    def destroy_environment(self, ws):
        async def destroy(_backend):
            ws.operator.ok("DELETE", f"{ws.home}/workspaces/main")

        return destroy
