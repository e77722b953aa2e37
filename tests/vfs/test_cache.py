from types import SimpleNamespace
from uuid import uuid4

import pytest

from toolkeep.core.access import TenantRef, WorkspaceRef
from toolkeep.vfs.cache import Blob, Cache
from toolkeep.vfs.changes import new_entry

TENANT = uuid4()
NAMES = [bytes([number]) for number in range(10)]


def blob():
    return Blob.of(b"x" * 600)


def test_the_least_recently_used_goes_first():
    cache = Cache(3 * blob().weight)
    for name in NAMES[:3]:
        cache.put(TENANT, name, blob())
    cache.get(Blob, TENANT, NAMES[:1])
    cache.put(TENANT, NAMES[3], blob())
    assert list(cache.get(Blob, TENANT, NAMES)) == [NAMES[0], NAMES[2], NAMES[3]]
    assert cache.weight == 3 * blob().weight


def test_tenants_share_nothing():
    cache = Cache(10_000)
    cache.put(TENANT, b"a", blob())
    assert cache.get(Blob, uuid4(), [b"a"]) == {}


@pytest.mark.parametrize(("cached", "first_hits"), [([], 0), (NAMES[4:], 6)], ids=["cold", "after an import"])
def test_repeated_scans_of_a_tree_larger_than_the_cache_keep_hitting(cached, first_hits):
    cache = Cache(6 * blob().weight)
    for name in cached:
        cache.put(TENANT, name, blob())
    hits = []
    for _ in range(3):
        began = cache.begin_scan(TENANT, [SimpleNamespace(sha256=name, size=600) for name in NAMES])
        hits.append(0)
        for name in NAMES:
            if cache.get(Blob, TENANT, [name]):
                hits[-1] += 1
            else:
                cache.put(TENANT, name, blob(), spare_since=began)
    assert hits == [first_hits, 6, 6]


def test_a_decoded_copy_counts_towards_the_weight():
    assert Blob.of(b"x\r\n" * 200).weight == blob().weight + 400


def test_an_entry_is_given_out_only_while_its_content_is_cached_and_it_counts_towards_the_bound():
    cache, tenant = Cache(10_000), TenantRef(uuid4(), "t")
    workspace, entry = WorkspaceRef(tenant, uuid4(), "w", "postgres"), new_entry("a", b"hash", b"x")
    cache.note_entries(workspace, {"a": entry})
    assert cache.entry(workspace, "a") is None
    cache.put(tenant.id, b"hash", Blob.of(b"x"))
    assert cache.entry(workspace, "a").entry == entry
    for number in range(100):
        cache.note_entries(workspace, {str(number): entry})
    assert (cache.entry(workspace, "a"), cache.weight <= 10_000) == (None, True)


def test_one_tenant_can_be_forgotten():
    cache, other = Cache(10 * blob().weight), uuid4()
    for tenant in (TENANT, other):
        cache.put(tenant, NAMES[0], blob())
    cache.forget(TENANT)
    assert [len(cache.get(Blob, tenant, NAMES)) for tenant in (TENANT, other)] == [0, 1]
    assert cache.weight == blob().weight
