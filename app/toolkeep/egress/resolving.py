"""Looks names up on threads of its own, so that slow name servers hold up only the tenant that asks them."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

from toolkeep.egress.addresses import Address
from toolkeep.egress.errors import NotSent

# The event loop's own resolver has a handful of threads, which the database's connections need too.
_THREADS = ThreadPoolExecutor(256, thread_name_prefix="dns")  # It starts them only as they are needed.


async def resolve(host: bytes, lane: asyncio.Semaphore) -> list[Address]:
    """IPv4 first. A look-up cannot be cancelled, so it keeps its place in `lane` until it really ends."""

    def ended(future: asyncio.Future[list[Address]]) -> None:
        lane.release()
        future.exception()

    await lane.acquire()
    running = asyncio.get_running_loop().run_in_executor(_THREADS, _look_up, host)
    running.add_done_callback(ended)
    await asyncio.wait([running])
    return running.result()


def _look_up(host: bytes) -> list[Address]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise NotSent(f"could not be reached: its name did not resolve ({error.strerror})") from None
    return sorted(dict.fromkeys(ip_address(entry[4][0]) for entry in found), key=lambda address: address.version)
