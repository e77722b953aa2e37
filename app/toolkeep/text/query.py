"""The `search` tool's query language and ranking."""

import re
from dataclasses import dataclass
from itertools import islice

from stringzilla import utf8_uncased_matches, utf8_uncased_search

from toolkeep.core.errors import ToolError
from toolkeep.core.offload import checkpoint
from toolkeep.text.literals import NOTHING, AllOf, OneOf, Required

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

    @property
    def required(self) -> Required:
        """That a term is absent can be told only from the text, so a clause with a negated term requires nothing."""
        clauses = (tuple(NOTHING if term.negated else term.text for term in clause) for clause in self._clauses)
        return AllOf(tuple(map(OneOf, clauses)))

    def first_hit(self, text: bytes) -> int:
        """Where the longest term that occurs does so first. If no wanted term occurs, where the text starts."""
        wanted = (term.text for clause in self._clauses for term in clause if not term.negated)
        places = (utf8_uncased_search(text, term, 0) for term in sorted(wanted, key=len, reverse=True))
        return next((at for at in places if at != -1), 0)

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
