"""What holds for every test."""

import os

import pytest

# The driver's debug output, and draws that OpenGL leaves undefined, fail the render.
os.environ.setdefault("GBUFFER_DEBUG", "1")


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="run the long forms of the robustness tests")


@pytest.fixture(scope="session")
def soak(request):
    """Whether to run the long form."""
    return request.config.getoption("--soak")
