"""Lets each operation be written once, and be a plain method on one client and a coroutine on the other."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from toolkeep.client.requests import Request

P = ParamSpec("P")
T = TypeVar("T")


class Blocking:
    """Marks the sync client."""


class Awaiting:
    """Marks the async client."""


class _Binder(Generic[P, T]):
    def __init__(self, build: Callable[Concatenate[Any, P], Request[T]], runner: str) -> None:
        self._build = build
        self._runner = runner
        self.__doc__ = build.__doc__

    def _bind(self, client: object) -> Any:
        if client is None:
            return self._build
        build = self._build.__get__(client)

        @wraps(build)
        def run(*args: Any, **kwargs: Any) -> Any:
            return getattr(client, self._runner)(build(*args, **kwargs))

        return run


class Single(_Binder[P, T]):
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client)


class Several(_Binder[P, T]):
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client)


def single(build: Callable[Concatenate[Any, P], Request[T]]) -> Single[P, T]:
    return Single(build, "_send")


def paged(build: Callable[Concatenate[Any, P], Request[T]]) -> Several[P, T]:
    """Yields each item of a list, fetching pages as they are needed."""
    return Several(build, "_items")


def streamed(build: Callable[Concatenate[Any, P], Request[T]]) -> Several[P, T]:
    return Several(build, "_events")
