import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def new_user(tmp_path, monkeypatch):
    """An empty home, no keys or proxies, and the built task-helper on the PATH."""
    path = os.environ["PATH"]
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    programs = tmp_path / "bin"
    programs.mkdir()
    # It notes each process id, so that a test can count processes and end one.
    script = programs / "task-helper"
    main = ROOT / "dist/cli/main.cjs"
    script.write_text(f'#!/bin/sh\necho $$ >> "{tmp_path}/pids"\nexec node "{main}" "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{path}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TASK_HELPER_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("METADATA_SERVER_DETECTION", "none")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def anyio_backend():
    return "asyncio"
