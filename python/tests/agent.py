"""An agent with a scripted model. Run as a program, it prints what reaches the model of memory."""

import asyncio
import json
import sys

from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools import load_memory, preload_memory
from google.genai import types

from task_helper_adk import TaskHelperMemoryService


class ScriptedModel(BaseLlm):
    model: str = "scripted"
    replies: list[types.Part]
    last_request: str = ""

    async def generate_content_async(self, llm_request, stream=False):
        self.last_request = llm_request.model_dump_json(include={"contents"}, exclude_none=True)
        reply = self.replies.pop(0) if self.replies else types.Part(text="Noted.")
        yield LlmResponse(content=types.Content(role="model", parts=[reply]))


async def save_session(callback_context):
    await callback_context.add_session_to_memory()


def make_runner(memory, tools=(), replies=()):
    model = ScriptedModel(replies=list(replies))
    agent = LlmAgent(name="helper", model=model, tools=[*tools], after_agent_callback=save_session)
    sessions = InMemorySessionService()
    return Runner(app_name="app", agent=agent, session_service=sessions, memory_service=memory)


async def main(question):
    memory = TaskHelperMemoryService()
    call = types.Part.from_function_call(name="load_memory", args={"query": question})
    runners = {
        "no tool": make_runner(memory),
        "preload": make_runner(memory, [preload_memory]),
        "load": make_runner(memory, [load_memory], [call]),
    }
    for runner in runners.values():
        await runner.run_debug(question, user_id="ann", session_id="new", quiet=True)
    print(json.dumps({name: runner.agent.model.last_request for name, runner in runners.items()}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
