"""ADK's memory interface, as calls to `task-helper memory-service`."""

import os
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from google.adk.events.event import Event
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions.session import Session
from google.genai import types

from ._client import Client


class TaskHelperMemoryService(BaseMemoryService):
    """A memory that outlives the process. Each app and user pair has its own.

    One `task-helper` process starts on the first call and ends with this object. The service
    may be used from any number of threads and event loops.

    Args:
        dir: The data folder. The default is the command line's.
        top_k: How many entries a search returns. The default is 5.
        app_name: Used in place of every caller's app name. `"task-helper"` shares the command
            line's memory.
        command: The words that run task-helper. The default is `["task-helper"]`.
        uri: `SCHEME://DIR?top_k=N&app_name=NAME`, as `adk web --memory_service_uri` passes it.
            Each part is optional, and the other arguments win over it.

    Raises:
        The methods raise `FileNotFoundError` if task-helper is not installed, `ValueError` for
        bad input, `OSError` if the files cannot be read or written, and `RuntimeError` otherwise.
    """

    def __init__(
        self,
        dir: str | os.PathLike[str] | None = None,
        *,
        top_k: int | None = None,
        app_name: str | None = None,
        command: Sequence[str | os.PathLike[str]] | None = None,
        uri: str | None = None,
        **registry_options: object,
    ) -> None:
        # ADK's registry passes options of its own beside the URI, such as `agents_dir`.
        if registry_options and uri is None:
            raise TypeError(f"Unexpected arguments: {', '.join(registry_options)}.")
        if isinstance(command, str) or (command is not None and not command):
            raise TypeError('command is a list of words, such as ["task-helper"].')
        uri_dir, uri_top_k, uri_app_name = _read_uri(uri or "")
        self._top_k = uri_top_k if top_k is None else top_k
        if self._top_k is not None and self._top_k < 1:
            raise ValueError("top_k must be 1 or more.")
        self._app_name = uri_app_name if app_name is None else app_name

        words = [os.fspath(word) for word in command or ["task-helper"]]
        # The first release refuses --stdio. Without it, it would plan the goal "memory-service".
        words += ["memory-service", "--stdio"]
        if folder := dir or uri_dir:
            words += ["--dir", str(Path(folder).expanduser().absolute())]
        self._client = Client(words)

    async def add_session_to_memory(self, session: Session) -> None:
        """Adds the session's new events, and removes those that a rewind took back."""
        await self.add_events_to_memory(
            app_name=session.app_name,
            user_id=session.user_id,
            events=session.events,
            session_id=session.id,
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Adds some events, with or without a session. A known event is not added again."""
        await self._call(
            "addEventsToMemory",
            app_name,
            user_id,
            events=[_event_json(event) for event in events],
            sessionId=session_id,
            customMetadata=dict(custom_metadata) if custom_metadata else None,
        )

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Adds texts. An entry whose `id` was used before is ignored, so the first text stays."""
        await self._call(
            "addMemory",
            app_name,
            user_id,
            memories=[_entry_json(entry) for entry in memories],
            customMetadata=dict(custom_metadata) if custom_metadata else None,
        )

    async def search_memory(
        self, *, app_name: str, user_id: str, query: str
    ) -> SearchMemoryResponse:
        """Returns the best matches among events, facts, notes and plans, best first."""
        found = await self._call("searchMemory", app_name, user_id, query=query, topK=self._top_k)
        return SearchMemoryResponse(
            memories=[
                MemoryEntry(custom_metadata=entry.pop("customMetadata", {}), **entry)
                for entry in found["memories"]
            ]
        )

    async def delete_memory(
        self, *, app_name: str, user_id: str, memory_id: str | None = None
    ) -> None:
        """Deletes one entry for good, by its id or its event's. An unknown id does nothing."""
        if memory_id:
            await self._call("deleteMemory", app_name, user_id, id=memory_id)

    async def close(self) -> None:
        """Ends the process now. A later call starts another."""
        await self._client.close()

    async def _call(self, method: str, app_name: str, user_id: str, **params: object) -> Any:
        app = app_name if self._app_name is None else self._app_name
        return await self._client.call(method, {"appName": app, "userId": user_id, **params})


def _read_uri(uri: str) -> tuple[str, int | None, str | None]:
    """The folder, `top_k` and `app_name` that a URI names."""
    parts = urlsplit(uri)
    options = dict(parse_qsl(parts.query))
    top_k, app_name = options.pop("top_k", None), options.pop("app_name", None)
    if options or (top_k is not None and not top_k.isdecimal()):
        raise ValueError(f"Cannot read {uri}. Write it like taskhelper://./data?top_k=8&app_name=a")
    return unquote(parts.netloc + parts.path), None if top_k is None else int(top_k), app_name


def _event_json(event: Event) -> dict[str, object]:
    return {
        "id": event.id,
        "invocationId": event.invocation_id,
        "author": event.author,
        "timestamp": event.timestamp,
        "partial": event.partial,
        "content": _content_json(event.content),
        "actions": {"rewindBeforeInvocationId": event.actions.rewind_before_invocation_id},
    }


def _entry_json(entry: MemoryEntry) -> dict[str, object]:
    if not isinstance(entry, MemoryEntry):
        raise TypeError(f"A memory must be a MemoryEntry, not {type(entry).__name__}.")
    return {
        # With an id, a call that is repeated after the process died stores it only once.
        "id": entry.id or str(uuid.uuid4()),
        "author": entry.author,
        "timestamp": entry.timestamp,
        "content": _content_json(entry.content),
        "customMetadata": entry.custom_metadata or None,
    }


def _content_json(content: types.Content | None) -> dict[str, object]:
    """Only the text. Of a file, which may be large, it says only that there is one."""
    parts = (content.parts if content else None) or []
    return {
        "parts": [
            {"fileData": {}}
            if part.inline_data or part.file_data
            else {"text": part.text, "thought": part.thought}
            for part in parts
        ]
    }
