import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from langsmith.utils import get_env_var

from refevals.text import compiled
from tests.support.embedding_server import EmbeddingServer
from tests.support.langsmith_server import LangSmithServer

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries and tests that are loaded now stay, so searching them for garbage is wasted."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    """A developer's own keys and endpoints must not reach a test."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def one_terminal_width(monkeypatch):
    """Text is wrapped to the terminal, and pytest's workers are told of one of 80 columns."""
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def langsmith_server(monkeypatch):
    with LangSmithServer() as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "test")
        get_env_var.cache_clear()  # The SDK would remember an earlier test's address.
        yield server


@pytest.fixture
def embedding_server():
    with EmbeddingServer() as server:
        yield server


@pytest.fixture(params=["plain", "compiled"])
def either_path(request, monkeypatch):
    """Run a test on the plain path, and again on the compiled one however small its batch."""
    if request.param == "compiled":
        pytest.importorskip("numba")
    monkeypatch.setattr(compiled, "BREAK_EVEN", 0 if request.param == "compiled" else float("inf"))
