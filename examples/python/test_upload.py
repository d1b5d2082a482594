"""One test leaves a buffer in a fixture that outlasts it. test_upload_fixed.py does not."""

import pyopencl as cl
import pytest


class Uploader:
    """The code under test. It holds each buffer until flush()."""

    def __init__(self) -> None:
        self.context = cl.create_some_context(interactive=False)
        self.pending: list[cl.Buffer] = []

    def upload(self, data: bytes) -> None:
        self.pending.append(cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data))

    def flush(self) -> None:
        self.pending.clear()


@pytest.fixture(scope="session")
def uploader() -> Uploader:
    return Uploader()


def test_flush(uploader: Uploader) -> None:
    uploader.upload(bytes(64))
    uploader.flush()
    assert not uploader.pending


def test_size(uploader: Uploader) -> None:
    uploader.upload(bytes(4096))
    assert uploader.pending[-1].size == 4096
