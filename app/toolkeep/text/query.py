"""The `search` tool's query language and ranking."""

import re
from dataclasses import dataclass
from itertools import islice

from stringzilla import utf8_uncased_matches

from toolkeep.core.errors import ToolError
from toolkeep.core.offload import checkpoint

MAX_QUERY_LENGTH = 2000

_TERM = re.compile(r'(-?)(?:"([^"]*)"(?!\S)|(\S+))')
_COUNTED_HITS = 16
_TYPICAL_FILE_BYTES = 8192


@dataclass(frozen=True, slots=True)
class _Term:
    text: bytes
    negated: bool

    def hits(self, text: bytes, most: int) -> int:
        checkpoint()
        return len(list(islice(utf8_uncased_matches(text, self.text), most)))


class Query:
    """Every clause must hold. A clause is one term, or several joined by OR."""

    def __init__(self, text: str) -> None:
        self._clauses: list[list[_Term]] = []
        tokens = [match for match in _TERM.finditer(text) if match[2] or match[3] not in (None, '""')]
        joining = False
        for index, token in enumerate(tokens):
            if token[0] == "OR" and 0 < index < len(tokens) - 1 and not joining:
                joining = True
                continue
            if token[0] == "AND" and 0 < index < len(tokens) - 1 and not joining:
                continue
            term = _Term((token[2] or token[3]).encode(), bool(token[1]))
            if joining:
                self._clauses[-1].append(term)
            else:
                self._clauses.append([term])
            joining = False
        if not self._clauses:
            raise ToolError("invalid_arguments", "query has no terms. Give at least one word.")

    def score(self, path: str, text: bytes) -> float | None:
        """None if the file does not match. Hits count for less and less, and less in a long file."""
        for clause in self._clauses:
            if not any((term.hits(text, 1) == 0) == term.negated for term in clause):
                return None
        damping = 0.3 + 0.9 * len(text) / _TYPICAL_FILE_BYTES
        score = 0.0
        for term in (term for clause in self._clauses for term in clause if not term.negated):
            hits = term.hits(text, _COUNTED_HITS)
            score += hits / (hits + damping) + term.hits(path.encode(), 1)
        return score
