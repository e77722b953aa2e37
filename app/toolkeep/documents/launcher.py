"""A process that has the parsers loaded, forks a worker for each document, and watches the workers' memory.

It never sees a document, and a worker ends after its one, so nothing of one file is there when another is read.
"""

import gc
import os
import selectors
import signal
import socket
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

import psutil

from toolkeep.documents import worker
from toolkeep.documents.bounds import Bounds
from toolkeep.documents.confinement import confine
from toolkeep.documents.wire import LIMITS, OUT_OF_MEMORY

_WATCH_SECONDS = 0.02


@dataclass(slots=True)
class _Worker:
    process: psutil.Process
    lifeline: socket.socket
    """The service closes its end to have the worker killed, and otherwise reads the exit status from it."""
    memory_bytes: int
    is_too_large: bool = False

    def kill(self) -> None:
        os.kill(self.process.pid, signal.SIGKILL)  # It has not been reaped, so the ID is still its own.

    def watch(self) -> bool:
        """Whether it still runs. macOS has no limit on memory that binds, so memory is measured from here."""
        ended, status = os.waitpid(self.process.pid, os.WNOHANG)
        if ended:
            with suppress(OSError):
                self.lifeline.send(b"%d" % (OUT_OF_MEMORY if self.is_too_large else os.waitstatus_to_exitcode(status)))
            return False
        with suppress(psutil.NoSuchProcess):
            if self.process.memory_info().rss > self.memory_bytes:
                self.is_too_large = True
                self.kill()
        return True


def main(idle_seconds: str) -> NoReturn:
    os.environ.clear()
    worker.warm_up()
    gc.freeze()  # A collection in a worker would make it copy every page that holds an object.
    control, workers = socket.socket(fileno=0), list[_Worker]()
    try:
        _serve(control, workers, float(idle_seconds))
    finally:
        for each in workers:
            each.kill()
    os._exit(0)


def _serve(control: socket.socket, workers: list[_Worker], idle_seconds: float) -> None:
    while True:
        with selectors.PollSelector() as selector:
            for each in [control, *(each.lifeline for each in workers)]:
                selector.register(each, selectors.EVENT_READ)
            ready = {key.fileobj for key, _ in selector.select(_WATCH_SECONDS if workers else idle_seconds)}
        if not (ready or workers):
            return
        for running in list(workers):
            if running.lifeline in ready:
                running.kill()
                os.waitpid(running.process.pid, 0)
            elif running.watch():
                continue
            workers.remove(running)
            running.lifeline.close()
        if control in ready:
            try:
                limits, sockets, _, _ = socket.recv_fds(control, LIMITS.size, 2)
                if not limits:
                    return
                workers.append(_fork(sockets[0], sockets[1], Bounds(*LIMITS.unpack(limits))))
                control.send(b"+")
            except ConnectionError:
                return


def _fork(channel: int, lifeline: int, bounds: Bounds) -> _Worker:
    if (child := os.fork()) == 0:
        status = 1
        try:
            confine(channel, bounds)
            worker.serve()
            status = 0
        except MemoryError:
            status = OUT_OF_MEMORY
        finally:
            os._exit(status)
    os.close(channel)
    return _Worker(psutil.Process(child), socket.socket(fileno=lifeline), bounds.memory_bytes)
