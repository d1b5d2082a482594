"""Asks which lines hold the handles that an epoch has added."""

import handlesan
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
batches, events = [], []


def run_epoch() -> None:
    for _ in range(20):
        batch = cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 20)
        batches.append(batch)
        events.append(cl.enqueue_marker(queue))


before = handlesan.alive()
run_epoch()
print(handlesan.alive().since(before))
