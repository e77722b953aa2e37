"""Takes subjects and labels off usage, sessions and leases. The sums stay, under no name."""

from toolkeep.erasure.run import Run
from toolkeep.erasure.selection import ERASED
from toolkeep.store import erasing, usage_counting, usage_renaming


async def erase_names(run: Run) -> None:
    if run.dry_run:
        return
    selection = run.selection
    await run.end_of_log()
    await run.stores.chain.seal_all(run.tenant)  # Sealing adds to the sums, and must not add these names later.
    await _rename_usage(run)
    async for page in run.pages(erasing.SESSIONS):
        shares = {
            (row["session_id"], row["workspace_id"], row["subject"])
            for row in page
            if row["subject"] and row["started_at"] <= run.until
            if selection.names_left(row["workspace"], row["subject"], {})[0] is None
        }
        if shares:
            async with run.writing() as tx:
                await erasing.unname_sessions(tx, run.tenant.id, shares)
    async for page in run.pages(erasing.LEASES):
        if theirs := [row for row in page if selection.hides(row["subject"])]:
            async with run.writing() as tx:
                await erasing.delete(tx, erasing.LEASES, run.tenant.id, theirs)
    async for page in run.pages(erasing.TOOL_COUNTS):  # A model can put any text for a tool's name.
        if made_up := [row for row in page if selection.holds(row["name"])]:
            async with run.writing() as tx:
                await erasing.delete(tx, erasing.TOOL_COUNTS, run.tenant.id, made_up)


async def _rename_usage(run: Run) -> None:
    """The log's rows are counted first, so that none is added later under the name that it had."""
    end, more = await run.end_of_log(), True
    while more:
        async with run.writing() as tx:
            more = await usage_counting.count_some(tx, run.tenant.id, end)
    async for page in run.pages(erasing.USAGE):
        renamed = []
        for row in (row for row in page if row["start"] <= run.until):
            subject, labels = run.selection.names_left(row["workspace"], row["subject"], row["labels"])
            names = {
                "subject": subject,
                "labels": labels,
                "tool": ERASED if run.selection.holds(row["tool"]) else row["tool"],
            }
            if any(row[name] != value for name, value in names.items()):
                renamed.append({"start": row["start"], "digest": row["digest"].hex(), **names})
        if renamed:
            async with run.writing() as tx:
                await usage_renaming.rename(tx, run.tenant.id, renamed)
    more = True
    while more:
        async with run.writing() as tx:
            more = await usage_renaming.drop_some_empty_days(tx, run.tenant.id)
