"""The container of Outlook's messages, which no library with a suitable licence writes."""

import struct

_SECTOR, _SMALL_SECTOR = 512, 64
_END, _NONE, _TABLE_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def compound_file(tree):
    """`tree` has, by name, a stream's bytes or another tree. Streams are under 4 KiB, and 60 KiB in all."""
    small, small_table, entries = bytearray(), [], [["Root Entry", 5, _NONE, _NONE, 0, 0]]

    def store(data, space, table, unit):
        first, count = len(table), -(-len(data) // unit)
        space += data.ljust(count * unit, b"\0")
        table += [*range(first + 1, first + count), _END]
        return first

    def add(folder):
        sibling = _NONE
        for name, content in folder.items():
            if isinstance(content, dict):
                entries.append([name, 1, sibling, add(content), 0, 0])
            else:
                start = store(content, small, small_table, _SMALL_SECTOR)
                entries.append([name, 2, sibling, _NONE, start, len(content)])
            sibling = len(entries) - 1
        return sibling

    def packed(table):
        return struct.pack(f"<{len(table)}I", *table).ljust(-(-len(table) // 128) * _SECTOR, b"\xff")

    sectors, table = bytearray(), [_TABLE_SECTOR]
    entries[0][3:] = add(tree), store(small, sectors, table, _SECTOR), len(small)
    small_start = store(packed(small_table), sectors, table, _SECTOR)
    listing = b"".join(
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _NONE, *rest)
        for name, kind, *rest in entries
    )
    listing_start = store(listing, sectors, table, _SECTOR)
    fields = (1, listing_start, 0, 4096, small_start, -(-len(small_table) // 128), _END, 0, 0)
    header = struct.pack("<8s16x5H10x9I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6, *fields)
    return header.ljust(_SECTOR, b"\xff") + packed(table) + sectors
