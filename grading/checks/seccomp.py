"""The system calls that a snippet is refused, as the classic BPF program that bubblewrap loads.

A limit on memory holds for one process, and only for what it maps. So a snippet may start no other, and may make
nothing that holds memory outside its address space. Its standard streams are files on the host, so it may reserve no
room in a file. A network namespace does not hold every kind of socket, so it may open none.
"""

import errno
import struct

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""Each one's column below, and its number in the kernel's audit.h."""
_REFUSED = {
    "clone": (56, 220),
    "clone3": (435, 435),
    "fork": (57, None),
    "vfork": (58, None),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "socket": (41, 198),
    "fallocate": (285, 47),
    "userfaultfd": (323, 282),
    "perf_event_open": (298, 241),
    # Bubblewrap's own process is in the sandbox too, and has none of the snippet's limits.
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
}
_IOCTL = (16, 29)
_IOCTL_GROUP = 0xFF00
_TERMINAL = 0x5400
"""Python needs only this group of requests. Others reach the file system beneath a file."""
_LOAD = 0x20
_AND = 0x54
_IF_EQUAL = 0x15
_IF_AT_LEAST = 0x35
_RETURN = 0x06
_CALL_AT = 0
_ARCHITECTURE_AT = 4
_SECOND_ARGUMENT_AT = 24
_ALLOW = 0x7FFF0000
_REFUSE = 0x00050000 | errno.EPERM
_X32_CALLS = 0x40000000


def program(machine: str) -> bytes | None:
    """Return None for a processor whose calls are not listed."""
    if machine not in _ARCHITECTURES:
        return None
    column, architecture = _ARCHITECTURES[machine]
    refuse = (_RETURN, 0, 0, _REFUSE)
    # Each step is an operation, how many steps to skip if it holds and if it does not, and its operand.
    steps = [(_LOAD, 0, 0, _ARCHITECTURE_AT), (_IF_EQUAL, 1, 0, architecture), refuse]
    steps += [(_LOAD, 0, 0, _CALL_AT), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _REFUSED.values():
        if (number := numbers[column]) is not None:
            steps += [(_IF_EQUAL, 0, 1, number), refuse]
    steps += [(_IF_EQUAL, 0, 4, _IOCTL[column]), (_LOAD, 0, 0, _SECOND_ARGUMENT_AT), (_AND, 0, 0, _IOCTL_GROUP)]
    steps += [(_IF_EQUAL, 1, 0, _TERMINAL), refuse]
    return b"".join(struct.pack("=HBBI", *step) for step in [*steps, (_RETURN, 0, 0, _ALLOW)])
