import ctypes

import pytest

llvm = ctypes.CDLL("libLLVM-14.so.1")
llvm.LLVMContextCreate.restype = ctypes.c_void_p
llvm.LLVMContextDispose.argtypes = [ctypes.c_void_p]


@pytest.fixture(scope="module")
def shared():
    context = llvm.LLVMContextCreate()
    yield context
    llvm.LLVMContextDispose(context)


@pytest.fixture
def own():
    context = llvm.LLVMContextCreate()
    yield context
    llvm.LLVMContextDispose(context)


def test_tidy(shared, own):
    assert shared != own


def test_tidy_too(shared):
    assert shared


def test_first_leak():
    assert llvm.LLVMContextCreate()


def test_second_leak():
    assert llvm.LLVMContextCreate()
