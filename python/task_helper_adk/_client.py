"""Calls to a child process that answers JSON lines.

Threads carry the lines, because an asyncio subprocess belongs to one event loop and ADK's
`Runner.run` makes a new loop for every call.
"""

import asyncio
import contextlib
import itertools
import json
import logging
import os
import queue
import shutil
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import IO, Any

from pydantic_core import to_jsonable_python

logger = logging.getLogger("task_helper_adk")

SECONDS_TO_EXIT = 5
EXCEPTIONS: dict[str, type[Exception]] = {"input": ValueError, "storage": OSError}
HOW_TO_INSTALL = (
    "Install it with Node 20.19 or later: in a clone of task-helper, run "
    '`npm install -g --install-links "git+file://$PWD"`. The npm package named task-helper is '
    'another program. If it is not on the PATH, pass command=["PATH/TO/task-helper"].'
)


class Client:
    """Keeps one process running, for as long as this object lives."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._lock = threading.Lock()
        self._process: Process | None = None
        self._stop: Callable[[], object] = lambda: None

    async def call(self, method: str, params: dict[str, object]) -> Any:
        """Returns the result, or raises the error. Every method must be safe to repeat."""
        reply = await self._ask(method, params)
        if "ended" in reply:
            reply = await self._ask(method, params)
        if "ended" in reply:
            raise RuntimeError(reply["ended"])
        if error := reply.get("error"):
            raise EXCEPTIONS.get(error["code"], RuntimeError)(f"{error['message']} {error['hint']}")
        return reply["result"]

    async def close(self) -> None:
        with self._lock:
            stop, self._process = self._stop, None
        await asyncio.to_thread(stop)

    async def _ask(self, method: str, params: dict[str, object]) -> dict[str, Any]:
        with self._lock:
            if self._process is None or not self._process.is_usable():
                self._stop()
                self._process = Process(self._words)
                # Also runs when the interpreter exits.
                self._stop = weakref.finalize(self, self._process.stop)
            reply = self._process.send(method, params)
        return await asyncio.wrap_future(reply)


class Process:
    """One child, and the calls that wait for it. If it ends they get `{"ended": reason}`."""

    def __init__(self, words: list[str]) -> None:
        program = shutil.which(words[0])
        if program is None:
            raise FileNotFoundError(f"Cannot find the program {words[0]}. {HOW_TO_INSTALL}")
        pipe = subprocess.PIPE
        # Its own session keeps Ctrl-C from it. It exits when its input closes, however we end.
        self._child = subprocess.Popen(
            [program, *words[1:]], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._owner = os.getpid()
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        self._ended: str | None = None
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._last_errors: deque[str] = deque(maxlen=10)
        self._error_reader = _start_thread(self._read_errors, self._child.stderr)
        _start_thread(self._write_requests, self._child.stdin)
        _start_thread(self._read_replies, self._child.stdout)

    def is_usable(self) -> bool:
        # A fork inherits the pipes, but not the threads that serve them.
        return self._ended is None and self._owner == os.getpid()

    def send(self, method: str, params: dict[str, object]) -> Future[dict[str, Any]]:
        request_id = next(self._ids)
        request = {"id": request_id, "method": method, "params": params}
        line = json.dumps(request, default=to_jsonable_python, allow_nan=False)
        reply: Future[dict[str, Any]] = Future()
        with self._lock:
            if self._ended is None:
                self._waiting[request_id] = reply
                self._requests.put(f"{line}\n".encode())
            else:
                reply.set_result({"ended": self._ended})
        return reply

    def stop(self) -> None:
        """Lets it finish the calls that it has, then waits for it to exit."""
        if self._owner != os.getpid():
            return
        self._requests.put(None)
        try:
            self._child.wait(SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()

    def _write_requests(self, stdin: IO[bytes]) -> None:
        # A broken pipe means that it has ended, which the reader of replies reports.
        with contextlib.suppress(OSError), stdin:
            for line in iter(self._requests.get, None):
                stdin.write(line)
                stdin.flush()

    def _read_errors(self, stderr: IO[bytes]) -> None:
        with stderr:
            for line in stderr:
                self._last_errors.append(line.decode(errors="replace").strip())
                logger.warning("%s", self._last_errors[-1])

    def _read_replies(self, stdout: IO[bytes]) -> None:
        with stdout:
            for line in stdout:
                try:
                    reply = json.loads(line)
                    _resolve(self._waiting.pop(reply["id"]), reply)
                except (ValueError, KeyError, TypeError):
                    logger.warning("task-helper printed a line that is not a reply: %r", line)
        self.stop()
        self._error_reader.join(SECONDS_TO_EXIT)
        code = self._child.returncode
        with self._lock:
            self._ended = " ".join([f"task-helper exited with code {code}.", *self._last_errors])
        while self._waiting:
            _resolve(self._waiting.popitem()[1], {"ended": self._ended})


def _resolve(future: Future[dict[str, Any]], reply: dict[str, Any]) -> None:
    # The caller may have cancelled it.
    with contextlib.suppress(InvalidStateError):
        future.set_result(reply)


def _start_thread(serve: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=serve, args=[pipe], name="task-helper", daemon=True)
    thread.start()
    return thread
