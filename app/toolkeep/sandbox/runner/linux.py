"""The system calls that Python's `os` lacks, and the filters on the system calls of scripts and parsers."""

import ctypes
import errno
import os
import platform
import socket
import struct
from collections.abc import Iterable

NEW_MOUNTS, NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x20000, 0x10000000, 0x20000000, 0x40000000
NO_SUID, NO_DEVICES, NO_EXEC, BIND = 2, 4, 8, 0x1000
SET_PARENT_DEATH_SIGNAL, SET_DUMPABLE, SET_NO_NEW_PRIVILEGES = 1, 4, 38

_libc = ctypes.CDLL(None, use_errno=True)
_ON_ARM = platform.machine() == "aarch64"

# Each pair is a number on x86-64 and on 64-bit Arm.
_ARCHITECTURE = (0xC000003E, 0xC00000B7)
_SOCKET, _KCMP, _OPENAT = (41, 198), (312, 272), (257, 56)
_REFUSED = {
    # Memory that belongs to no process and no folder, so that no limit would count it.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # What namespaces do not separate.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    # Large parts of the kernel that scripts have no use for.
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "ptrace": (101, 117),
    "userfaultfd": (323, 282),
}
_COMPUTING = {
    "read": (0, 63),
    "pread64": (17, 67),
    "write": (1, 64),
    "lseek": (8, 62),
    "close": (3, 57),
    "stat": (4, 79),  # Arm has only newfstatat.
    "fstat": (5, 80),
    "newfstatat": (262, 79),
    "getdents64": (217, 61),
    "brk": (12, 214),
    "mmap": (9, 222),
    "mremap": (25, 216),
    "munmap": (11, 215),
    "mprotect": (10, 226),
    "madvise": (28, 233),
    "futex": (202, 98),
    "getpid": (39, 172),
    "getrandom": (318, 278),
    "clock_gettime": (228, 113),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "exit_group": (231, 94),
}
_EQUAL, _AT_LEAST, _ANY_BIT = 0x15, 0x35, 0x45
# Some other families, such as a virtual machine's sockets to its host, ignore the network namespace.
_SOCKET_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)


def unshare(flags: int) -> None:
    _check(_libc.unshare(flags), "unshare")


def mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    result = _libc.mount(source.encode(), target.encode(), kind.encode(), ctypes.c_ulong(flags), options.encode())
    _check(result, f"mount {kind or source}")


def unmount(target: str) -> None:
    detach = 2
    _check(_libc.umount2(target.encode(), detach), "umount")


def prctl(option: int, value: int) -> None:
    _check(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))), "prctl")


def share_memory(pid: int, other: int) -> bool:
    """True between `vfork` and `exec`."""
    address_space = 1
    return bool(_libc.syscall(*map(ctypes.c_long, (_KCMP[_ON_ARM], pid, other, address_space, 0, 0))) == 0)


def system_call_filter() -> bytes:
    """The seccomp program of a script."""
    no_family = _failure(errno.EAFNOSUPPORT)
    families = _argument(0) + b"".join(_if(_EQUAL, family, _ALLOW) for family in _SOCKET_FAMILIES) + no_family
    rules = [
        _if(_AT_LEAST, 0x40000000, _MISSING),  # The x32 numbering.
        *(_if(_EQUAL, numbers[_ON_ARM], _MISSING) for numbers in _REFUSED.values()),
        _if(_EQUAL, _SOCKET[_ON_ARM], families),
    ]
    return _program(b"".join(rules) + _ALLOW)


def only_compute() -> None:
    """From now on this process can open files only to read them, and cannot connect, signal or start a process."""
    if platform.machine() not in ("x86_64", "aarch64"):
        raise OSError(errno.ENOSYS, "The numbers of this processor's system calls are not known.")
    changing = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
    rules = [
        *(_if(_EQUAL, numbers[_ON_ARM], _ALLOW) for numbers in _COMPUTING.values()),
        _if(_EQUAL, _OPENAT[_ON_ARM], _argument(2) + _if(_ANY_BIT, changing, _failure(errno.EACCES)) + _ALLOW),
    ]
    program = _program(b"".join(rules) + _MISSING)
    held = ctypes.create_string_buffer(program)
    set_seccomp, by_filter = 22, ctypes.c_ulong(2)
    _check(_libc.prctl(set_seccomp, by_filter, struct.pack("HP", len(program) // 8, ctypes.addressof(held))), "seccomp")


def read_only_under(folders: Iterable[str]) -> None:
    """From now on this process can open nothing outside these folders, by Landlock."""
    create_ruleset, add_rule, restrict_self = map(ctypes.c_long, (444, 445, 446))
    every_right, to_read, beneath, none = (1 << 13) - 1, 0b1100, ctypes.c_long(1), ctypes.c_long(0)
    ruleset = _libc.syscall(create_ruleset, struct.pack("Q", every_right), ctypes.c_long(8), none)
    _check(ruleset < 0, "landlock")
    for folder in filter(os.path.isdir, folders):
        opened = os.open(folder, os.O_PATH)
        rule = struct.pack("=Qi", to_read, opened)
        _check(_libc.syscall(add_rule, ctypes.c_long(ruleset), beneath, rule, none), "landlock")
        os.close(opened)
    _check(_libc.syscall(restrict_self, ctypes.c_long(ruleset), none), "landlock")
    os.close(ruleset)


def _program(rules: bytes) -> bytes:
    """Classic BPF. The rules start with the system call's number loaded."""
    return _load(4) + _if(_EQUAL, _ARCHITECTURE[_ON_ARM], _load(0) + rules) + _MISSING


def _load(offset: int) -> bytes:
    return struct.pack("HBBI", 0x20, 0, 0, offset)


def _argument(position: int) -> bytes:
    return _load(16 + 8 * position)


def _if(test: int, value: int, then: bytes) -> bytes:
    """A jump counts the instructions that it skips."""
    return struct.pack("HBBI", test, 0, len(then) // 8, value) + then


def _failure(code: int) -> bytes:
    return struct.pack("HBBI", 0x06, 0, 0, 0x50000 | code)


_ALLOW, _MISSING = struct.pack("HBBI", 0x06, 0, 0, 0x7FFF0000), _failure(errno.ENOSYS)


def _check(result: int, call: str) -> None:
    if result:
        code = ctypes.get_errno()
        raise OSError(code, f"{call}: {os.strerror(code)}")
