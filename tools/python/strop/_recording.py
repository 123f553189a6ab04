"""Which kernel the language's calls add to: that of the innermost `with strop.Builder()`."""

import threading
from contextvars import ContextVar, Token

from strop._native import language as native
from strop._place import error


class Recording:
    """A kernel that is being built, by one thread at a time."""

    def __init__(self, builder: native.Builder) -> None:
        self.builder = builder
        self.open_blocks: list[object] = []
        # The blocks that no `with` has entered, and the error that each then is.
        self.stray_blocks: dict[object, Exception] = {}
        self._turn = threading.Lock()
        self._thread: int | None = None
        self._token: Token[Recording | None]

    def begin(self) -> None:
        if not self._turn.acquire(blocking=False):
            raise error("this builder is in use already, by another thread or an outer `with`")
        self._thread = threading.get_ident()
        self._token = _CURRENT.set(self)

    def end(self) -> None:
        _CURRENT.reset(self._token)
        self._thread = None
        self._turn.release()

    def require_current(self, subject: str) -> None:
        if current() is not self:
            raise error(
                f"{subject} belongs to another builder: to use a kernel in another, `apply` it"
            )


_CURRENT: ContextVar[Recording | None] = ContextVar("strop.recording", default=None)


def current() -> Recording:
    recording = _CURRENT.get()
    # A task or a thread may have been given a copy of the context.
    if recording is None or recording._thread != threading.get_ident():
        raise error("this adds to a kernel, so it must run inside `with strop.Builder()`")
    return recording
