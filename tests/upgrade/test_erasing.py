import io

from tests.support.erasure import erase, verified
from toolkeep.audit.checkpoints import Checkpoint
from toolkeep.audit.export_file import verify_export


def test_the_releases_rows_verify_after_an_erasure(released):
    kept = released.saved["checkpoint"]
    erasure = erase(released, workspace="main")
    assert min(erasure["counts"][name] for name in ("versions", "retry_records", "audit_rows")) > 0
    edit = released.admin.ok("GET", f"/v1/audit/{released.saved['edit']['audit_id']}")
    assert (edit["erased"], edit["arguments"], edit["labels"]) == (True, None, {})

    export = io.BufferedReader(io.BytesIO(released.admin.send("GET", "/v1/audit/export").content))
    offline = verify_export(export, [kept["public_key"]], [Checkpoint.model_validate(kept)]).model_dump()
    for outcome in (verified(released, kept), offline):
        assert (outcome["ok"], outcome["compared"], outcome["erased"]) == (True, 1, erasure["counts"]["audit_rows"])
    assert released.check()["ok"]
