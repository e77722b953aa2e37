"""What reading a document gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Flaw:
    cause: str
    """Completes a sentence that starts with the file's name: "is damaged", "is locked with a password"."""
    is_lasting: bool = True
    """False if another try may succeed, as after a timeout on a busy machine. Such a flaw must not be kept."""


class Unreadable(Exception):
    def __init__(self, cause: str, *, is_lasting: bool = True) -> None:
        super().__init__(cause)
        self.flaw = Flaw(cause, is_lasting)


@dataclass(frozen=True, slots=True)
class Extraction:
    text: bytes = b""
    """UTF-8 with no NUL or CR. Every line ends with LF."""
    parts: tuple[int, ...] = ()
    """For each page, slide or sheet, the number of the line that marks its start, counting from 1."""
    scans: tuple[int, ...] = ()
    """The pages, counting from 1, that are pictures whose words are not in the text."""
    flaw: Flaw | None = None
    """Why there is no text."""


@dataclass(frozen=True, slots=True)
class Picture:
    page: int
    media_type: str
    data: bytes
