"""Each worker keeps only its last two tiles."""

import functools
import multiprocessing

import pyopencl as cl


@functools.cache
def context() -> cl.Context:
    return cl.create_some_context(interactive=False)


@functools.lru_cache(maxsize=2)
def load(tile: int) -> cl.Buffer:
    return cl.Buffer(context(), cl.mem_flags.READ_WRITE, 1 << 16)


def render(tile: int) -> int:
    return load(tile).size


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        print("rendered", len(pool.map(render, range(64), chunksize=1)), "tiles")
