"""The instructions added to calls that submit work and create no handle."""

from collections.abc import Iterator

from estimates import Estimate
from rows_instructions import ADDED_COUNT, COUNT, count_pair
from table import Line
from turns import Bench
from ways import BARE, handlesan

FOR_A_CALL = 150
SET_ARGUMENTS = 3
# A title, the program, its variant, and whether each argument is set by a call of its own.
RUNTIMES = [
    ("CUDA's driver API", "cuda", "driver", False),
    ("CUDA's stream-ordered memory", "cuda", "ordered", False),
    ("CUDA's runtime API", "cuda", "runtime", False),
    ("HIP", "hip", "plain", False),
    ("OpenCL's buffers", "opencl", "buffers", True),
    ("OpenCL's buffers, in a second context", "opencl", "contexts", True),
    ("OpenCL's SVM", "opencl", "svm", True),
    ("Level Zero's immediate lists", "ze", "immediate", True),
    ("Level Zero's regular lists", "ze", "regular", True),
    ("Vulkan's commands", "vulkan", "plain", False),
    ("`cublasSgemm`", "cuda", "cublas", False),
]


def launches(bench: Bench) -> Iterator[Line]:
    """instructions added to a launch, a copy, and a mix of them, on drivers that do no work"""
    for name, api, variant, sets_arguments in RUNTIMES:
        # One step of the mix in eight is a copy, which sets no argument.
        mixed_calls = 1 + SET_ARGUMENTS * 7 / 8 if sets_arguments else 1
        for work, mode, calls in [
            ("a launch", "launches", 1),
            ("an argument", "arguments", SET_ARGUMENTS if sets_arguments else 0),
            ("a copy", "copies", 0 if variant == "cublas" else 1),
            ("a call of the mix", "mixed", mixed_calls),
        ]:
            if not calls:
                continue
            bare, checked = (
                count_pair(bench, way, f"launches_{api}", f"{variant}:{mode}") / calls
                for way in (BARE, handlesan(bench.product))
            )
            title = f"{name}: instructions for {work}"
            yield Line(title, COUNT.text(bare), Estimate(checked - bare), ADDED_COUNT, FOR_A_CALL)
