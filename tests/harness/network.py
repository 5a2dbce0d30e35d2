"""A private network namespace, and relays between its loopback and ours."""

import contextlib
import socket
import subprocess
import sys
import threading
from collections.abc import Callable

import pytest

from .support import program

# Holds the namespace open, and answers each byte with a new socket that belongs to it.
HOLDER = """
import fcntl, socket, struct
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
parent = socket.socket(fileno=0)
while parent.recv(1):
    with socket.socket() as made:
        socket.send_fds(parent, [b"."], [made.fileno()])
"""


class Network:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._channel, theirs = socket.socketpair()
        with theirs:
            command = [program("unshare"), "--net", "--map-root-user", sys.executable, "-c", HOLDER]
            self._holder = subprocess.Popen(command, stdin=theirs, stderr=subprocess.PIPE, text=True)
        self.enter = [program("nsenter"), f"--target={self._holder.pid}", "--user", "--net", "--preserve-credentials"]
        try:
            self.socket().close()
        except (OSError, IndexError):
            pytest.skip(f"cannot make a network namespace: {self._holder.communicate()[1]}")

    def socket(self) -> socket.socket:
        """A TCP socket that binds and connects inside."""
        with self._lock:
            self._channel.send(b".")
            return socket.socket(fileno=socket.recv_fds(self._channel, 1, 1)[1][0])

    def accepts(self, port: int) -> bool:
        with self.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def expose(self, inner_port: int, port: int = 0) -> "Relay":
        """Makes an inner server reachable on our loopback."""
        return Relay(socket.socket(), port, self.socket, inner_port)

    def admit(self, port: int) -> "Relay":
        """Makes one of our loopback servers reachable inside, on the same port."""
        return Relay(self.socket(), port, socket.socket, port)

    def close(self) -> None:
        self._channel.close()
        self._holder.communicate(timeout=10)


class Relay:
    """Passes connections on until it is closed; closing it also breaks the open ones."""

    def __init__(self, listener: socket.socket, port: int, new_socket: Callable[[], socket.socket], target: int):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(("127.0.0.1", port))
        listener.listen(128)
        self.port = listener.getsockname()[1]
        self._listener, self._new_socket, self._target = listener, new_socket, target
        self._open: set[socket.socket] = set()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError), self._listener:
            while True:
                near = self._listener.accept()[0]
                self._open.add(near)
                threading.Thread(target=self._serve, args=(near,), daemon=True).start()

    def _serve(self, near: socket.socket) -> None:
        with contextlib.suppress(OSError), near, self._new_socket() as far:
            far.connect(("127.0.0.1", self._target))
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            back = threading.Thread(target=self._copy, args=(far, near), daemon=True)
            back.start()
            self._copy(near, far)
            back.join()
        self._open.discard(near)

    @staticmethod
    def _copy(source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        for end in list(self._open):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
