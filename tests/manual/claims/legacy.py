"""legacy.c in Python. It calls OpenCL through ctypes, where a handle is as easy to lose as in C."""

import os
import signal
import sys
import threading
from ctypes import CDLL, byref, c_size_t, c_uint64, c_void_p

cl = CDLL("libOpenCL.so.1")
Handle = type("Handle", (c_void_p,), {})  # ctypes would turn a plain c_void_p into an int
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = Handle
cl.clSVMAlloc.restype = cl.clCreateUserEvent.restype = Handle
settings = {"size": 64, "each": 1}
workspace = []


def size():
    return c_size_t(settings["size"])


def upload(count):
    for _ in range(count):
        cl.clCreateBuffer(context, c_uint64(4), size(), None, None)


def download(count):
    for _ in range(count):
        cl.clCreateBuffer(context, c_uint64(2), size(), None, None)


def make_buffer():
    return cl.clCreateBuffer(context, c_uint64(1), size(), None, None)


def crop(_):
    make_buffer()


def rotate(_):
    make_buffer()


def keep(_):
    workspace.append(cl.clCreateBuffer(context, c_uint64(0), size(), None, None))


def twice(_):
    buffer = make_buffer()
    cl.clReleaseMemObject(buffer)
    cl.clReleaseMemObject(buffer)


def late(_):
    buffer = make_buffer()
    cl.clReleaseMemObject(buffer)
    cl.clGetMemObjectInfo(buffer, 0x1102, c_size_t(8), byref(c_size_t()), None)


def foreign(_):
    other = cl.clCreateContext(None, 1, byref(device), None, None, None)
    buffer = cl.clCreateBuffer(other, c_uint64(1), size(), None, None)
    cl.clEnqueueMigrateMemObjects(queue, 1, byref(buffer), c_uint64(0), 0, None, None)
    cl.clReleaseMemObject(buffer)
    cl.clReleaseContext(other)


def map(_):
    buffer = make_buffer()
    cl.clEnqueueMapBuffer(queue, buffer, 1, c_uint64(1), c_size_t(0), size(), 0, None, None, None)
    cl.clReleaseMemObject(buffer)


def inner(_):
    memory = cl.clSVMAlloc(context, c_uint64(1), size(), 0)
    cl.clSVMFree(context, c_void_p(memory.value + 8))


def busy(_):
    memory = cl.clSVMAlloc(context, c_uint64(1), size(), 0)
    start = cl.clCreateUserEvent(context, None)
    cl.clEnqueueSVMMemFill(queue, memory, b"", c_size_t(1), size(), 1, byref(start), None)
    cl.clSVMFree(context, memory)


def forked(_):
    if os.fork() == 0:
        cl.clFinish(queue)
        os._exit(0)
    os.wait()


def pile(count):
    buffers = []
    for _ in range(count):
        buffers.append(make_buffer())
        cl.clFinish(queue)
    for buffer in buffers:
        cl.clReleaseMemObject(buffer)


def work():
    upload(settings["each"])


def workers(count):
    for _ in range(count):
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()


platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = cl.clCreateContext(None, 1, byref(device), None, None, None)
queue = cl.clCreateCommandQueue(context, device, c_uint64(0), None)
actions = globals() | {"signal": signal.raise_signal, "_exit": os._exit, "exit": sys.exit}
for word in sys.argv[1:]:
    name, _, count = word.partition("=")
    if name in settings:
        settings[name] = int(count)
    else:
        actions[name](int(count or 1))
cl.clReleaseCommandQueue(queue)
cl.clReleaseContext(context)
