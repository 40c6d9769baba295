"""Makes every call that task-helper makes, through GoodMem's SDK.

Usage: goodmem_client.py URL KEY
"""

import sys

from goodmem import Goodmem

client = Goodmem(base_url=sys.argv[1], api_key=sys.argv[2])
[embedder] = client.embedders.list()
space = client.spaces.create(name="check", space_embedders=[{"embedder_id": embedder.embedder_id}])
for text in ["oats", "green tea", "jam"]:
    memory = client.memories.create(
        space_id=space.space_id, original_content=text, metadata={"scope": "a"}
    )

spaces = list(client.spaces.list())
memories = list(client.memories.list(space_id=space.space_id))
events = client.memories.retrieve(message="tea", space_ids=[space.space_id], stream=False)
best = next(event.retrieved_item.chunk.chunk.chunk_text for event in events if event.retrieved_item)
client.memories.delete(id=memory.memory_id)
left = list(client.memories.list(space_id=space.space_id))
print(f"{len(spaces)} spaces, {len(memories)} memories, best: {best.strip()}, {len(left)} left")
