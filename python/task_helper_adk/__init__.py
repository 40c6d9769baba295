"""A durable, ranked memory service for Google's ADK, kept by task-helper."""

from ._service import TaskHelperMemoryService

__all__ = ["TaskHelperMemoryService"]
