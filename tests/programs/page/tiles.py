"""Leaks a buffer from Python, through a binding, unless its last argument is "fixed"."""
import ctypes
import sys

import pyopencl as cl


def make_tile(context):
    tile = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
    return tile


tile = make_tile(cl.create_some_context(interactive=False))
if sys.argv[-1] != "fixed":
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(tile))
