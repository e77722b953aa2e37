"""The literal text that every match of a pattern or a query must hold, whatever its letter case."""

from dataclasses import dataclass

from toolkeep.text.regex_syntax import FLAGS, REPEAT, literal_of

_DEEPEST_GROUP = 8


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Required", ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    parts: tuple["Required", ...]


Required = bytes | AllOf | OneOf

NOTHING = AllOf(())
"""Any text may match."""


class _Repeated(str):
    """A character that occurs once or more. What precedes it runs on into it, and what follows it does not."""


def required_by(tokens: list[str]) -> Required:
    """For the tokens of a valid pattern. `(get|set)_names?` needs one of `get` and `set`, and also `_name`."""
    # For each group that is open, its branches. A branch is a list of characters and of other requirements.
    groups: list[list[list[str | Required]]] = [[[]]]
    for token in tokens:
        branch = groups[-1][-1]
        if token == r"\Q\E" or (FLAGS.fullmatch(token) and token.endswith(")")):
            continue  # It is no item of its own: a repeat after it falls on what came before.
        if REPEAT.fullmatch(token):
            if not branch:  # The tokens are not what RE2 reads, as for a group's name with a combining mark.
                return NOTHING
            if token.startswith(("*", "?", "{0")):
                branch[-1] = NOTHING
            elif isinstance(branch[-1], str):
                branch[-1] = _Repeated(branch[-1])
        elif token.startswith("("):
            groups.append([[]])
        elif token == "|":
            groups[-1].append([])
        elif token == ")":
            if len(groups) == 1:
                return NOTHING
            inner = groups.pop()
            groups[-1][-1].append(_either(inner) if len(groups) <= _DEEPEST_GROUP else NOTHING)
        else:
            branch.append(literal_of(token) or NOTHING)
    return _either(groups[0]) if len(groups) == 1 else NOTHING


def telltales(required: Required, shortest: int, most: int) -> list[bytes]:
    """At most `most` literals, none under `shortest` bytes, of which a match holds one. Empty if there are none."""
    if isinstance(required, bytes):
        return [required] if len(required) >= shortest else []
    choices = [telltales(part, shortest, most) for part in required.parts]
    if isinstance(required, AllOf):
        return max(filter(None, choices), key=lambda each: min(map(len, each)) / len(each), default=[])
    together = [literal for each in choices for literal in each]
    return together if all(choices) and len(together) <= most else []


def _either(branches: list[list[str | Required]]) -> Required:
    return OneOf(tuple(map(_joined, branches)))


def _joined(branch: list[str | Required]) -> Required:
    """Neighbouring characters become one literal."""
    parts: list[Required] = []
    run = ""
    for item in [*branch, NOTHING]:
        if isinstance(item, str):
            run += item
        else:
            parts.append(item)
        if run and type(item) is not str:
            parts.append(run.encode())
            run = ""
    return AllOf(tuple(part for part in parts if part is not NOTHING))
