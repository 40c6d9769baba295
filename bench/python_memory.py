"""Recall and search time on LoCoMo, through Python, beside ADK's own memory services.

Usage: python bench/python_memory.py FOLDER   (FOLDER has locomo.jsonl; run `npm run build` first)
"""

import asyncio
import json
import os
import resource
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService, SqliteMemoryService
from google.adk.sessions import Session
from google.genai import types

from task_helper_adk import TaskHelperMemoryService

MAIN = Path(__file__).parents[1] / "dist/cli/main.cjs"
RESULTS = 10


def text_of(turn, with_speaker):
    words = [f"{turn['speaker']}:" if with_speaker else "", turn["text"], turn.get("caption", "")]
    return " ".join(" ".join(words).split())


def seconds_of(date):
    return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp()


async def ingest(service, conversation, with_speaker):
    for name, turns in groupby(conversation["turns"], key=lambda turn: turn["session"]):
        events = [
            Event(
                id=turn["id"],
                author=turn["speaker"],
                timestamp=seconds_of(turn["date"]),
                content=types.UserContent(text_of(turn, with_speaker)),
            )
            for turn in turns
        ]
        scope = {"app_name": "bench", "user_id": conversation["id"]}
        await service.add_session_to_memory(Session(id=str(name), events=events, **scope))


async def measure(service, conversations, with_speaker):
    """Returns recall, the time of each search, and this process's CPU time for all of them."""
    shares, times, cpu = [], [], 0
    for conversation in conversations:
        await ingest(service, conversation, with_speaker)
        # The services give ids of different kinds, so a result is known by its author and text.
        keys = {t["id"]: (t["speaker"], text_of(t, with_speaker)) for t in conversation["turns"]}
        scope = {"app_name": "bench", "user_id": conversation["id"]}
        await service.search_memory(**scope, query="warm up")
        for question in conversation["questions"]:
            started, cpu_before = time.perf_counter(), time.process_time()
            found = await service.search_memory(**scope, query=question["question"])
            times.append(time.perf_counter() - started)
            cpu += time.process_time() - cpu_before
            top = {(each.author, each.content.parts[0].text) for each in found.memories[:RESULTS]}
            shares.append(statistics.mean(keys[turn] in top for turn in question["evidence"]))
    return statistics.mean(shares), times, cpu


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


async def main(data, scratch):
    lines = (data / "locomo.jsonl").read_text().splitlines()
    conversations = [json.loads(line) for line in lines]
    # Keywords alone, like the other two: no key, embedder or server comes from the environment.
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=str(scratch))
    os.chdir(scratch)

    print("| Service | Speaker in the text | Recall@10 | Search, median ms | CPU ms a search |")
    print("| --- | --- | --: | --: | --: |")
    # ADK's services do not search the author, so all three also get the name as part of the text.
    for with_speaker in [False, True]:
        folder = scratch / str(with_speaker)
        for service in [
            TaskHelperMemoryService(folder, top_k=RESULTS, command=["node", MAIN]),
            SqliteMemoryService(folder / "memory.db", max_results=RESULTS),
            InMemoryMemoryService(),
        ]:
            before = children_cpu()
            recall, times, cpu = await measure(service, conversations, with_speaker)
            if hasattr(service, "close"):
                await service.close()
            # All of the child's time counts against our searches, its start and its writes too.
            cpu += children_cpu() - before
            figures = [100 * recall, 1000 * statistics.median(times), 1000 * cpu / len(times)]
            cells = [type(service).__name__, "yes" if with_speaker else "no"]
            print("|", " | ".join(cells + [f"{figure:.1f}" for figure in figures]), "|")


with tempfile.TemporaryDirectory() as temporary:
    asyncio.run(main(Path(sys.argv[1]), Path(temporary)))
