import codecs
import random
import subprocess

import pytest

from toolkeep.text.merging import merge_text


def git_merge(folder, base, ours, theirs, *options):
    for name, data in (("ours", ours), ("base", base), ("theirs", theirs)):
        (folder / name).write_bytes(data)
    command = ["git", "merge-file", "-p", *options, "ours", "base", "theirs"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    assert 0 <= done.returncode < 128, done.stderr
    return done.stdout, done.returncode == 0


def edited(rng, lines, new_line):
    lines = list(lines)
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(lines))
        lines[at : at + rng.randint(0, 2)] = [new_line() for _ in range(rng.randint(0, 2))]
    return lines


def random_texts(rng, repeated):
    """Now and then both sides share a change. `repeated` is the share of lines that are blank or a brace."""
    ending = rng.choice(["\n", "\r\n"])

    def new_line():
        return rng.choice(["", "}"]) if rng.random() < repeated else f"línea {rng.getrandbits(40)}"

    base = [new_line() for _ in range(rng.randint(1, 30))]
    shared = edited(rng, base, new_line) if rng.random() < 0.3 else base
    last = ending if rng.random() < 0.8 else ""
    return [(ending.join(each) + last).encode() for each in (base, *(edited(rng, shared, new_line) for _ in "ot"))]


def test_it_agrees_with_git_wherever_lines_align_in_one_way(tmp_path):
    rng, clean = random.Random(17), 0
    for _ in range(400):
        texts = random_texts(rng, repeated=0)
        expected, is_clean = git_merge(tmp_path, *texts)
        clean += is_clean
        for side in ("ours", "theirs"):
            settled = expected if is_clean else git_merge(tmp_path, *texts, f"--{side}")[0]
            assert merge_text(*texts, side) == (settled, is_clean), texts
    assert 100 < clean < 350


def test_among_repeated_lines_it_seldom_differs_from_git_and_loses_no_change(tmp_path):
    """Two shortest diffs can both be right there, and git's own algorithms disagree too."""
    rng, differing = random.Random(18), 0
    for _ in range(600):
        texts = random_texts(rng, repeated=0.3)
        (expected, is_clean), merged = git_merge(tmp_path, *texts), merge_text(*texts, "ours")
        differing += merged.is_clean != is_clean or (is_clean and merged.data != expected)
        if merged.is_clean:
            base, ours, theirs, result = (
                [x for x in text.splitlines() if len(x) > 1] for text in (*texts, merged.data)
            )
            assert sorted(result) == sorted({*ours} & {*theirs} | {*ours, *theirs} - {*base}), texts
    assert differing <= 12


def test_a_deletion_that_both_made_among_equal_lines_is_made_once():
    base = b"a\nb\n\n\n\nc\nd\n"
    assert merge_text(base, b"A\nb\n\n\nc\nd\n", b"a\nb\n\n\nc\nD\n", "ours") == (b"A\nb\n\n\nc\nD\n", True)


@pytest.mark.parametrize(("count", "most", "trials"), [(6, 2, 300), (12_000, 200, 4)])
def test_an_edit_stays_in_its_record_when_the_other_side_adds_and_removes_records(count, most, trials):
    """The shortest diff, and so git, would often put it in a neighbour."""
    rng, clean = random.Random(19), 0

    def spelt_out(ids, edited=None):
        return "".join(f"{{\nid {each}\nkind a\non {each == edited}\ntags\n}}\n" for each in ids).encode()

    for _ in range(trials):
        base = list(range(count))
        ours, at = list(base), rng.randrange(count)
        del ours[at : at + rng.randint(1, most)]
        at = min(at + rng.randint(1, most), len(ours))
        ours[at:at] = [f"new {each}" for each in range(rng.randint(1, most))]
        if (edited := ours[at - 1]) in base:
            merged = merge_text(spelt_out(base), spelt_out(ours), spelt_out(base, edited), "ours")
            assert not merged.is_clean or merged.data == spelt_out(ours, edited)
            clean += merged.is_clean
    assert clean > trials * 0.7


LINES = ["première ligne", "deux", "trois", "dernière été"]


def spelt(encoding, ending="\n", bom=b"", first=LINES[0], last=LINES[-1]):
    return bom + "".join(line + ending for line in (first, *LINES[1:-1], last)).encode(encoding)


FORMS = [
    ("utf-8", "\r\n", codecs.BOM_UTF8),
    ("utf-8", "\r", b""),
    ("utf-16-le", "\r\n", codecs.BOM_UTF16_LE),
    ("utf-16-be", "\n", codecs.BOM_UTF16_BE),
    ("cp1252", "\r\n", b""),
]


@pytest.mark.parametrize("form", FORMS)
def test_the_encoding_the_bom_and_the_endings_stay_or_follow_the_side_that_converted_them(form):
    both = spelt(*form, first="à nous", last="à eux"), True
    assert merge_text(spelt(*form), spelt(*form, first="à nous"), spelt(*form, last="à eux"), "ours") == both
    assert merge_text(spelt("utf-8"), spelt("utf-8", first="à nous"), spelt(*form, last="à eux"), "ours") == both


def test_bytes_that_decoding_would_change_stay_and_encodings_are_never_mixed():
    rare = "これは日本語の文章です。".encode("cp932") + b"\xee\xe0\r\n"  # One of two codes for one character.
    base = b"1\r\n" + rare + b"2\r\n"
    assert merge_text(base, b"x" + base, base + b"y", "ours") == (b"x" + base + b"y", True)
    assert merge_text(b"a\nb\nc\n", "été\nb\nc\n".encode("cp1252"), "a\nb\nété\n".encode(), "ours") is None
    assert merge_text(spelt("utf-8"), spelt("cp1252"), spelt("utf-8", last="日本"), "ours") is None


def test_a_stray_byte_that_comes_or_goes_is_an_edit_and_no_conversion():
    rest, added = "\nun\ndeux\ntrès\n".encode(), "déjà\n".encode()
    for before, after in ((b"\xe9", "é".encode()), (b"e", b"\xe9")):
        assert merge_text(before + rest, after + rest, before + rest + added, "ours") == (after + rest + added, True)


def test_ascii_that_gains_an_accent_follows_the_side_that_converted_it():
    merged = merge_text(b"a\nb\nc\n", "é\nb\nc\n".encode(), "a\nb\nc\n".encode("utf-16"), "ours")
    assert merged == ("é\nb\nc\n".encode("utf-16"), True)
