"""The runner's copies of views: always the files that were asked for, kept by difference, and bounded."""

import asyncio
import random
import time

import pytest

from tests.support.erasure import files_with
from tests.support.sandbox import RunnerProcess, Tree
from toolkeep.core.errors import ToolError
from toolkeep.core.limits import MIB

SHOW = "grep -r '' . | sort; find . -mindepth 1 -type d -empty"


def shown(tree):
    return b"".join(sorted(f"./{path}:".encode() + file.content + b"\n" for path, file in tree.files.items()))


async def test_a_warm_call_is_sent_only_what_changed(run):
    first = Tree({f"d{n % 7}/f{n}": b"%d" % n for n in range(1200)})
    await run("true", first)
    await run("true", first)
    second = first.changed({"d0/f0": b"new", "d1/f1": None})
    assert (await run(SHOW, second)).output == shown(second)
    assert (first.listed, len(first.sent), second.listed, second.sent) == (1, 1200, 0, ["d0/f0"])


async def test_an_older_version_is_listed_and_still_sent_by_difference(run):
    old = Tree({"a": b"1", "b": b"2"})
    await run("true", old.changed({"a": b"3", "c": b"4"}))
    assert (await run(SHOW, old)).output == shown(old)
    assert (old.listed, old.sent) == (1, ["a"])


async def test_tenants_do_not_share_a_view_of_the_same_name_and_version(run):
    mine, theirs = Tree({"mine": b""}), Tree({"theirs": b""})
    theirs.view, theirs.version = mine.view, mine.version
    await run("true", mine)
    assert (await run("ls", theirs, tenant="other")).output == b"theirs\n"


async def test_calls_at_once_on_many_versions_each_see_their_own(run):
    chooser, trees = random.Random(3), [Tree()]
    for number in range(40):
        path = "/".join(chooser.choices("ab", k=chooser.randint(1, 3)))
        in_the_way = [old for old in trees[-1].files if old.startswith(f"{path}/") or path.startswith(f"{old}/")]
        trees.append(trees[-1].changed(dict.fromkeys(in_the_way) | {path: chooser.choice([None, b"%d" % number])}))
    picked = chooser.choices(trees, k=60)
    results = await asyncio.gather(*(run(f"{SHOW}; sleep 0.02; {SHOW}", tree) for tree in picked))
    assert [result.output for result in results] == [shown(tree) * 2 for tree in picked]


async def test_a_long_script_neither_holds_up_a_newer_call_nor_sees_its_files(run):
    old = Tree({"a": b"old", "b": b"kept"})
    new = old.changed({"a": b"new"})
    await run("true", old)
    slow = asyncio.create_task(run(f"sleep 1.5; {SHOW}", old))
    await asyncio.sleep(0.2)
    assert (await run(SHOW, new)).output == shown(new)
    assert (slow.done(), new.sent) == (False, ["a"])
    assert (await slow).output == shown(old)


async def test_an_update_that_was_cut_off_is_never_run_on_and_is_resumed(run):
    class Failing(Tree):
        async def read(self, paths):
            async for file in super().read(paths[:-1]):
                yield file
            raise ToolError("storage_unavailable", "Down.")

    old = Tree({"a": b"old"})
    await run("true", old)
    files = {f"f{n:04}": b"x" for n in range(1100)}
    with pytest.raises(ToolError, match="Down"):
        await run("true", Failing(files, view=old.view, earlier=old.history))
    again = Tree(files, view=old.view)
    assert (await run(SHOW, again)).output == shown(again)
    assert len(again.sent) <= 600
    assert (await run(SHOW, old)).output == shown(old)


async def test_a_source_that_leaves_a_file_out_gets_no_run(run):
    class Short(Tree):
        def read(self, paths):
            return super().read(paths[:-1])

    with pytest.raises(ToolError, match="runner failed"):
        await run("true", Short({"a": b"", "b": b""}))


@pytest.mark.parametrize("path", ["../outside", "/outside", "a/../../outside"])
async def test_a_path_that_leaves_the_folder_is_refused(run, path):
    tree = Tree({path: b""})
    with pytest.raises(ToolError, match="runner failed"):
        await run("true", tree)
    assert tree.sent == []


async def test_unusual_paths(run):
    long, deep = "é" * 128, "d/" * 1020 + "f"
    tree = Tree({long: b"", deep: b"deep", ".git/HEAD": b"", ".git/refs": b""})
    result = await run(f"cat {deep}; rm -r d", tree)
    assert (result.output, result.left_out, list(result.deleted)) == (b"deep", [long], [deep])
    result = await run("ls -A", tree.changed(dict.fromkeys(tree.files)))
    assert (result.output, result.left_out) == (b"", [])


async def test_the_copies_are_bounded_and_the_longest_idle_goes_first(sandbox_programs, connect, tmp_path):
    sandbox = connect(sandbox_dir=tmp_path, sandbox_cache_bytes=4 * MIB)
    trees = [Tree({"f": bytes(MIB)}) for _ in range(4)]
    for number in (0, 1, 2, 0, 3, 0, 2, 1):
        await sandbox.run(trees[number].job("true"), trees[number])
        assert sum(file.stat().st_size for file in tmp_path.rglob("f")) <= 4 * MIB
    assert [len(tree.sent) for tree in trees] == [1, 2, 1, 1]

    large = Tree({str(n): bytes(MIB) for n in range(30)})
    with pytest.raises(ToolError, match=r"4194304 \(TOOLKEEP_SANDBOX_CACHE_BYTES\)") as raised:
        await sandbox.run(large.job("true"), large)
    assert (raised.value.info.code, len(large.sent)) == ("budget_exhausted", 2)


async def test_with_no_room_for_a_second_copy_a_call_waits_for_the_first(sandbox_programs, connect):
    sandbox = connect(sandbox_cache_bytes=4 * MIB)
    old = Tree({"f": bytes(MIB), "a": b"old"})
    trees = [old, old.changed({"a": b"new"})]
    results = await asyncio.gather(*(sandbox.run(tree.job("sleep 0.2; cat a"), tree) for tree in trees))
    assert [result.output for result in results] == [b"old", b"new"]


async def test_one_tenant_cannot_take_all_the_slots(sandbox_programs, connect):
    tree = Tree()
    with RunnerProcess({"TOOLKEEP_SCRIPT_WORKERS": 2}) as runner:
        sandbox = connect(runner.url)
        await sandbox.run(tree.job("true"), tree)
        busy = [asyncio.create_task(sandbox.run(tree.job("sleep 20"), tree)) for _ in range(5)]
        await asyncio.sleep(0.3)
        await sandbox.run(tree.job("true", tenant="other"), tree)
        own = asyncio.create_task(sandbox.run(tree.job("date +%s.%N"), tree))
        await asyncio.sleep(0.3)
        assert not any(task.done() for task in busy)
        freed = time.time()
        for task in busy:
            task.cancel()
        assert float((await own).output) > freed


async def test_forgetting_a_tenant_waits_for_its_scripts_and_spares_others(connect, sandbox_programs, tmp_path):
    with RunnerProcess({"TOOLKEEP_SANDBOX_DIR": tmp_path}) as runner:
        sandbox, ours, theirs = connect(runner.url), Tree({"a": b"ours"}), Tree({"a": b"theirs"})
        await sandbox.run(theirs.job("true", tenant="other"), theirs)
        running = asyncio.create_task(sandbox.run(ours.job("sleep 1; cat a"), ours))
        while not files_with(tmp_path, "ours"):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

        await sandbox.forget("tenant")

        assert [len(files_with(tmp_path, text)) for text in ("ours", "theirs")] == [0, 1]
        assert (await running).output == (await sandbox.run(ours.job("cat a"), ours)).output == b"ours"
