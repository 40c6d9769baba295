"""Runs an ADK agent, with a scripted model, against the MCP server. Usage: adk_agent.py NODE CLI"""

import asyncio
import json
import os
import sys

from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.mcp_tool import McpToolset, StdioConnectionParams
from google.genai import types
from mcp import StdioServerParameters

REPLIES = [
    types.Part.from_function_call(name="remember", args={"key": "name", "text": "Ada"}),
    types.Part.from_function_call(name="recall", args={"key": "name"}),
    types.Part(text="Hello."),
]


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        yield LlmResponse(content=types.Content(role="model", parts=[REPLIES.pop(0)]))


async def main(node, cli):
    server = StdioServerParameters(
        command=node, args=[cli, "mcp", "--user", "ada"], env=dict(os.environ)
    )
    toolset = McpToolset(connection_params=StdioConnectionParams(server_params=server))
    runner = InMemoryRunner(
        LlmAgent(name="helper", model=Scripted(model="scripted"), tools=[toolset])
    )
    for event in await runner.run_debug("My name is Ada", quiet=True):
        for response in event.get_function_responses():
            print(json.dumps([response.name, response.response]))
    await runner.close()


asyncio.run(main(*sys.argv[1:]))
