"""The peer: deepagents' StoreBackend on LangGraph's PostgresStore, in this process."""

from contextlib import contextmanager

from deepagents.backends import StoreBackend
from langgraph.store.postgres import PostgresStore


@contextmanager
def peer(database, files):
    with PostgresStore.from_conn_string(database) as store:
        store.setup()
        backend = StoreBackend(store=store, namespace=lambda _runtime: ("main",))
        uploaded = backend.upload_files([(f"/{path}", data) for path, data in files.items()])
        assert not any(each.error for each in uploaded)
        yield backend
