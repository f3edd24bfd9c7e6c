import pytest

from refevals.data.files.dataset import read_table
from refevals.data.files.file_options import FileOptions
from refevals.data.files.source import Source


@pytest.fixture
def source(tmp_path):
    def write(name, content, encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Source(tmp_path / name, encoding)

    return write


@pytest.fixture
def read(source):
    return lambda name, content, encoding=None, **options: read_table(
        source(name, content, encoding), FileOptions(**options)
    )
