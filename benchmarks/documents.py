"""Reading a long PDF and a large workbook: first beside the bare library, and a later page beside a text file's."""

import io
import random
import threading
from contextlib import suppress
from functools import partial

import psutil
import pypdfium2
from python_calamine import CalamineWorkbook

from benchmarks.figures import LIMIT, Figure, Report, table
from benchmarks.lab import BACKENDS, Lab
from benchmarks.timing import Caller, interleaved, milliseconds
from tests.support import documents as make
from tests.support.spaces import Space

WORDS = [
    "the",
    "supplier",
    "shall",
    "deliver",
    "goods",
    "within",
    "thirty",
    "days",
    "of",
    "each",
    "order",
    "unless",
    "both",
    "parties",
    "agree",
    "otherwise",
]
MOST_MB = 300


def long_pdf(pages):
    chance = random.Random(1)
    lines = (" ".join(chance.choices(WORDS, k=12)) for _ in range(pages * 50))
    return make.pdf(*("\n".join(next(lines) for _ in range(50)) for _ in range(pages)))


def large_workbook(rows):
    import openpyxl

    chance, book = random.Random(1), openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    for n in range(rows):
        words = chance.choices(WORDS, k=3)
        sheet.append([n, f"{n:08}", *words, chance.randrange(1000), round(chance.uniform(1, 999), 2), n % 2 == 0])
    return make.saved(book.save)


def bare_pdf(data):
    document = pypdfium2.PdfDocument(data)
    return [page.get_textpage().get_text_range() for page in document]


def bare_workbook(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def peak_mb(server, work):
    """The most that the service and its workers hold together during the work. Shared pages count once."""
    service, done, peaks = psutil.Process(server.process.pid), threading.Event(), []

    def watch():
        while not done.wait(0.01):
            with suppress(psutil.NoSuchProcess):
                peaks.append(sum(each.memory_full_info().pss for each in [service, *service.children(recursive=True)]))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
    finally:
        done.set()
        watcher.join()
    return max(peaks) / 1e6


def first_read(server, backend, path, data):
    """Each is in a new tenant, which has no text yet."""
    return Caller(Space(server, backend, {path: data})).time(("read_file", {"path": path}))


def text_of(space, path):
    rows, offset = [], 1
    while offset:
        page = space.data("read_file", path=path, offset=offset)
        rows += [row.split("\t", 1)[1] + "\n" for row in page["content"].split("\n")]
        offset = page["next_offset"]
    return rows


def later_page(server, backend, path, data, rounds):
    """The text file has the document's very text."""
    space = Space(server, backend, {path: data})
    rows = text_of(space, path)
    space.put("text.txt", "".join(rows))
    caller = Caller(space)
    reads = {name: ("read_file", {"path": name, "offset": len(rows) // 2}) for name in (path, "text.txt")}
    return interleaved(rounds, {name: partial(caller.time, read) for name, read in reads.items()}).values()


def measure(quick):
    pages, rows, rounds = (3, 300, 1) if quick else (100, 100_000, 5)
    documents = [
        (f"{pages}-page PDF", "a.pdf", long_pdf(pages), "pypdfium2", bare_pdf),
        (f"{rows:,}-row workbook", "a.xlsx", large_workbook(rows), "calamine", bare_workbook),
    ]
    figures, details = [], []
    with Lab() as lab:
        for backend in BACKENDS:
            server = lab.server(s3=True, index_interval_seconds=3600)  # The job must not get to a document first.
            for name, path, data, library, bare in documents:
                read = partial(first_read, server, backend, path, data)
                very_first = []
                memory = peak_mb(server, lambda read=read, times=very_first: times.append(read()))
                first, alone = interleaved(rounds, {"ours": read, "bare": partial(milliseconds, bare, data)}).values()
                later, plain = later_page(server, backend, path, data, 40 * rounds)
                figures += [
                    Figure(f"First read, {name}, {backend}", first, alone, "ms", library, "at most", 2),
                    Figure(f"Memory, {name}, {backend}", memory, MOST_MB, "MB", LIMIT, "at most", 1),
                    Figure(f"Later page, {name}, {backend}", later, plain, "ms", "a text file", "at most", 1.1),
                ]
                details.append([name, backend, len(data) / 1e6, very_first[0], first, alone, later, plain])
    header = ["Document", "Backend", "MB", "On a new server, ms", "First read, ms", "Library, ms", "Later page, ms"]
    return Report(figures, table([*header, "Text file, ms"], details))
