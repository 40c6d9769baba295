import asyncio
import gc
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import agent
import pytest
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

from task_helper_adk import TaskHelperMemoryService

pytestmark = pytest.mark.anyio

ANN = {"app_name": "app", "user_id": "ann"}


@pytest.fixture
def memory():
    return TaskHelperMemoryService(top_k=100)


def said(text, **fields):
    return Event(author="user", content=types.UserContent(text), **fields)


def entry(text, **fields):
    return MemoryEntry(content=types.UserContent(text), **fields)


async def search(memory, query, scope=ANN):
    found = await memory.search_memory(**scope, query=query)
    return sorted(each.content.parts[0].text for each in found.memories)


def started():
    return [int(line) for line in Path("pids").read_text().split()]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


async def test_what_was_said_reaches_the_model_in_a_new_process(memory):
    await agent.make_runner(memory).run_debug("My cat is Miso", user_id="ann", quiet=True)
    await memory.close()

    output = subprocess.check_output([sys.executable, agent.__file__, "What is my cat called?"])
    requests = json.loads(output)
    assert "Miso" not in requests["no tool"]
    assert "user: My cat is Miso" in requests["preload"]
    assert "My cat is Miso" in requests["load"].partition("function_response")[2]
    assert [is_running(pid) for pid in started()] == [False, False]


async def test_an_event_is_stored_once_with_its_time_and_only_its_spoken_text(memory):
    parts = [
        types.Part(text="Thinking of tea", thought=True),
        types.Part.from_bytes(data=b"\xff", mime_type="image/png"),
        types.Part(text="緑茶 tea\u2028please"),
    ]
    events = [
        said("A fragment of tea", partial=True),
        Event(author="helper", content=types.ModelContent(parts), timestamp=1799053200.5),
        Event(author="helper"),
    ]
    session = Session(id="s", events=events, **ANN)
    await memory.add_session_to_memory(session)
    await memory.add_session_to_memory(session)
    await memory.add_events_to_memory(**ANN, events=events)

    [found] = (await memory.search_memory(**ANN, query="tea")).memories
    assert found.content.parts[0].text.split() == ["緑茶", "tea", "please"]
    assert found.author == "helper"
    assert found.timestamp == "2027-01-04T09:00:00.500Z"


async def test_a_rewind_removes_what_was_stored(memory):
    runner = agent.make_runner(memory)
    ids = {"user_id": "ann", "session_id": "s"}
    await runner.run_debug("I like tea", **ids, quiet=True)
    [reply] = await runner.run_debug("I like gin", **ids, quiet=True)
    assert "I like gin" in await search(memory, "like")

    await runner.rewind_async(**ids, rewind_before_invocation_id=reply.invocation_id)
    await runner.run_debug(["I like jam", "I like oats"], **ids, quiet=True)
    kept = [text for text in await search(memory, "like") if text != "Noted."]
    assert kept == ["I like jam", "I like oats", "I like tea"]


async def test_a_rewind_that_comes_alone_removes_earlier_events_of_its_session(memory):
    def add(session_id, *events):
        return memory.add_events_to_memory(**ANN, session_id=session_id, events=events)

    await add("s", said("tea one", invocation_id="a"), said("tea two", invocation_id="b"))
    await add("other", said("tea elsewhere", invocation_id="c"))
    await add("s", said("tea three", invocation_id="d"))
    await add("s", Event(author="user", actions=EventActions(rewind_before_invocation_id="b")))
    assert await search(memory, "tea") == ["tea elsewhere", "tea one"]


async def test_apps_and_users_stay_apart(memory):
    names = [("a/b", "c"), ("a", "b/c"), ("a", "Ann"), ("a", "ann"), ("b", "ann"), ("a", "../x")]
    scopes = [{"app_name": app, "user_id": user} for app, user in names]
    for scope in scopes:
        await memory.add_memory(**scope, memories=[entry(f"tea for {scope}")])
    for scope in scopes:
        assert await search(memory, "tea", scope) == [f"tea for {scope}"]


async def test_a_memory_keeps_its_metadata_and_its_first_text(memory):
    first = entry("green tea", id="drink", custom_metadata={"since_day": date(2027, 1, 4)})
    await memory.add_memory(**ANN, memories=[first], custom_metadata={"source": None})
    await memory.add_memory(**ANN, memories=[entry("black tea", id="drink")])

    [found] = (await memory.search_memory(**ANN, query="tea")).memories
    assert found.content.parts[0].text == "green tea"
    assert found.custom_metadata == {"source": None, "since_day": "2027-01-04"}


async def test_a_deleted_memory_does_not_come_back(memory):
    session = Session(id="s", events=[said("green tea"), said("mint tea"), said("iced tea")], **ANN)
    await memory.add_session_to_memory(session)
    best = (await memory.search_memory(**ANN, query="green")).memories[0]
    for memory_id in [best.id, session.events[1].id, "unknown", None]:
        await memory.delete_memory(**ANN, memory_id=memory_id)
    await memory.add_session_to_memory(session)
    assert await search(memory, "tea") == ["iced tea"]


async def test_a_uri_sets_the_folder_the_limit_and_the_app():
    uri = "taskhelper://./my%20data?top_k=1&app_name=task-helper"
    memory = TaskHelperMemoryService(uri=uri, agents_dir=".")
    await memory.add_memory(**ANN, memories=[entry("green tea"), entry("mint tea")])
    assert len(await search(memory, "tea")) == 1

    recall = ["task-helper", "recall", "tea", "--dir", "my data", "--user", "ann", "--json"]
    assert len(json.loads(subprocess.check_output(recall))) == 2


@pytest.mark.parametrize(
    "arguments",
    [{"topk": 3}, {"top_k": 0}, {"command": "task-helper"}, {"uri": "taskhelper://?limit=3"}],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises((TypeError, ValueError), match=r"topk|top_k|list of words"):
        TaskHelperMemoryService(**arguments)


async def test_errors_become_exceptions_with_their_cause(memory):
    with pytest.raises(ValueError, match="must have text"):
        await memory.add_memory(**ANN, memories=[entry(" ")])
    with pytest.raises(ValueError, match="no memories"):
        await memory.add_memory(**ANN, memories=[])

    await memory.add_memory(**ANN, memories=[entry("tea")])
    [file] = Path("data").rglob("conversations.json")
    file.write_text(file.read_text()[:-9])
    with pytest.raises(OSError, match=r"conversations\.json"):
        await search(memory, "tea")


async def test_a_missing_program_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FileNotFoundError, match="npm install -g"):
        await search(TaskHelperMemoryService(), "tea")


async def test_a_program_that_cannot_start_says_why():
    with pytest.raises(RuntimeError, match=r"code 2.*--colour"):
        await search(TaskHelperMemoryService(command=["task-helper", "--colour"]), "tea")


def test_one_process_serves_many_calls_threads_and_loops(memory):
    async def add_ten(thread):
        texts = [f"tea {thread}-{number} {'x ' * 5000}" for number in range(10)]
        await asyncio.gather(*(memory.add_memory(**ANN, memories=[entry(t)]) for t in texts))

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda thread: asyncio.run(add_ten(thread)), range(3)))
    assert len(set(asyncio.run(search(memory, "tea")))) == 30
    assert len(started()) == 1


async def test_a_call_survives_the_process_dying_under_it(memory):
    await memory.add_memory(**ANN, memories=[entry("green tea")])
    [pid] = started()
    os.kill(pid, signal.SIGSTOP)
    call = asyncio.create_task(memory.add_memory(**ANN, memories=[entry("mint tea")]))
    await asyncio.sleep(0)
    os.kill(pid, signal.SIGKILL)
    await call
    assert await search(memory, "tea") == ["green tea", "mint tea"]
    assert len(started()) == 2


async def test_a_cancelled_call_leaves_the_service_working(memory):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(search(memory, "tea"), 0.001)
    assert await search(memory, "tea") == []
    assert len(started()) == 1


async def test_the_process_ends_with_the_service():
    await search(TaskHelperMemoryService(), "tea")
    gc.collect()
    assert not is_running(started()[0])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_has_its_own_process_which_ends_when_the_fork_is_killed(memory):
    asyncio.run(search(memory, "tea"))
    if (fork := os.fork()) == 0:
        try:
            asyncio.run(memory.add_memory(**ANN, memories=[entry("green tea")]))
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(fork, 0)
    assert asyncio.run(search(memory, "tea")) == ["green tea"]

    [_, orphan] = started()
    deadline = time.monotonic() + 20
    while is_running(orphan) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(orphan)
