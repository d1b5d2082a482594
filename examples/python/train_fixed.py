"""Keeps only a number for each batch, so the loss on the device is freed."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla


def main() -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    losses = []
    for step in range(40):
        batch = cla.to_device(queue, np.full(1 << 18, step / 40, np.float32))
        loss = batch * batch
        losses.append(loss.get().mean())
        queue.finish()
    print("trained on", len(losses), "batches")


if __name__ == "__main__":
    main()
