"""Fixtures that all tests share."""

import functools
import subprocess

import pytest

pytest.register_assert_rewrite("harness", "grading")
pytest_plugins = ["pages", "pc"]


@pytest.fixture(params=["-m32", "-m64"])
def bits(request):
    """Runs a test once for each word size."""
    return request.param


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives the ELF file that a compiler makes of a source, and makes each only once."""

    @functools.cache
    def build(source, compiler, *options):
        elf = tmp_path_factory.mktemp("built") / source.stem
        subprocess.run([compiler, *options, source, "-o", elf], check=True)
        return elf

    return build
