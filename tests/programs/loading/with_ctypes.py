"""Reaches LLVM through ctypes, and disposes of its context only if told "fixed"."""
import ctypes
import sys

llvm = ctypes.CDLL("libLLVM-14.so.1")
llvm.LLVMContextCreate.restype = ctypes.c_void_p
llvm.LLVMContextDispose.argtypes = [ctypes.c_void_p]

context = llvm.LLVMContextCreate()
if sys.argv[-1] == "fixed":
    llvm.LLVMContextDispose(context)
