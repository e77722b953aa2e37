"""The API's refusals, reworded for someone who has a form in front of them and not a JSON body."""

import re
from functools import partial

from toolkeep.api.problems import Problem

_TITLES = {403: "That is not allowed", 404: "That is not here", 413: "That is too large", 429: "Wait a moment"}

_A_TIME = "Enter a date, or a time such as 2026-12-31 14:30"
_BY_CODE = {
    "idempotency_key_reused": "This form was sent before with other values. Send it again to go ahead with these too.",
    "invalid_cursor": "This link to a later page does not work. Start from the first page.",
    "tenant_required": "Choose a tenant in the menu first.",
    "internal_error": "The service has failed. Its log has the cause, under the ID below.",
}
_PHRASES = [
    partial(re.compile(pattern).sub, plainer)
    for pattern, plainer in {
        # Pydantic's.
        r"Field required": "Fill this in",
        r"Extra inputs are not permitted": "is not a known field",
        r"String should match pattern '.*?'(?=;|\.?$)": "This is not in the form that is needed",
        r"String should have (at \w+ \d+ characters?)": r"Use \1",
        r"(?:List|Dictionary) should have (at \w+ \d+) items? after validation, not \d+": r"Give \1",
        r"Input should be a valid date[^;]*?(?=;|\.?$)": _A_TIME,
        r"Input should be a valid integer[^;]*?(?=;|\.?$)": "Enter a whole number",
        r"Input should be a valid UUID[^;]*?(?=;|\.?$)": "This is not a whole ID",
        r"Input should be a valid dictionary[^;]*?(?=;|\.?$)": "Write this as a JSON object",
        r"Input should be a valid (list|string|number|boolean)[^;]*?(?=;|\.?$)": r"This must be a \1",
        r"Input should be (greater|less) than": r"Enter a number \1 than",
        r"Input should be '": "This must be '",
        r"Input should be a finite number": "Enter a number",
        r"Value error, ": "",
        # Ours.
        r"or choose with on_conflict": "or choose here whose changes stand",
        r"or overwrite it with force": "or tick this to overwrite it",
        r"PATCH (its|the webhook's) (.*)\.$": r"Set \1 \2 again, and save.",
        r"give one of subject, label, text, path with workspace, or workspace alone": "Say what to erase",
        r"give either session_id, with or without turn_id, or audit_id": "This link names no session or call",
        r"is over the limit in (?:UTF-8 )?bytes, (\d+)": r"is over the limit of \1 bytes",
        r"at needs from_workspace": "at: A time needs a workspace to fork",
        r"The body is not a whole": "This is not a whole",
        r"(The tools are (?:\S+, ){12}).*": r"\1and more.",
        r" \((?:max_\w+|version_days|calls_per_second)\)": "",
        r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)[.\d]*\+00:00": r"\1 \2 UTC",
    }.items()
]
_QUOTED = re.compile(r'("[^"]*")')


def plain_message(message: str) -> str:
    """What stands in quotation marks is a user's own text, and stays as it is."""
    pieces = _QUOTED.split(message)
    for reword in _PHRASES:
        pieces[::2] = map(reword, pieces[::2])
    return "".join(pieces)


def plain_problem(problem: Problem) -> Problem:
    title = _TITLES.get(problem.status, "That did not work" if problem.status < 500 else "The service has a problem")
    detail = _BY_CODE.get(problem.code) or plain_message(problem.detail)
    return problem.model_copy(update={"title": title, "detail": detail})
