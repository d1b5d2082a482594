"""Makes the pages that the checks open. Each gets a folder of its own in the current one."""
import dataclasses
import functools
import json
import os
import pathlib
import subprocess
import tempfile

HANDLESAN = PROGRAMS = None
HERE = pathlib.Path(__file__).resolve().parent
ENVIRONMENT = os.environ | {"OCL_ICD_VENDORS": "pocl.icd", "POCL_MAX_PTHREAD_COUNT": "4"}
CHECKS = "--checks=leak,use-after-teardown"
OUTPUTS = ["--html=r.html", "--json=r.json"]


@dataclasses.dataclass
class Report:
    page: pathlib.Path
    saved: pathlib.Path
    status: int
    text: str

    def json(self):
        """A new copy each time, which a check may change and give to from_json()."""
        return json.loads(self.saved.read_text())


def program(name):
    """The path of a built test program, such as "formats/showcase"."""
    return f"{PROGRAMS}/{name}"


def scratch_file(name, content):
    path = pathlib.Path(tempfile.mkdtemp(dir=".")).resolve() / name
    path.write_text(content)
    return path


def _handlesan(command, *arguments):
    folder = pathlib.Path(tempfile.mkdtemp(dir=".")).resolve()
    argv = [HANDLESAN, command, *OUTPUTS, *arguments]
    done = subprocess.run(argv, cwd=folder, env=ENVIRONMENT, capture_output=True)
    text = done.stderr.decode(errors="replace")
    assert (folder / "r.html").exists(), text
    return Report(folder / "r.html", folder / "r.json", done.returncode, text)


@functools.cache
def run(*arguments):
    """`handlesan run ARGUMENTS`, once for all checks."""
    return _handlesan("run", *arguments)


def from_json(report, *options):
    return _handlesan("report", *options, scratch_file("saved.json", json.dumps(report)))


def showcase(case, *options):
    return run(CHECKS, *options, program("formats/showcase"), case)


def renderer(*arguments):
    return run(program("page/renderer"), "frame", *arguments)


def crowd():
    """403 findings from two processes, of which a baseline has 400."""
    both = ["sh", "-c", "$0 mixed; $0 hundreds; true", program("formats/showcase")]
    return run(CHECKS, f"--baseline={showcase('hundreds').saved}", *both)
