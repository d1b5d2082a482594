"""The reader's machine: a built checkout, with handlesan on PATH and its package in Python."""

from __future__ import annotations

import os
import runpy
import shutil
import subprocess
import sysconfig
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

_SETTINGS = {
    "LC_ALL": "C.UTF-8",
    "COLUMNS": "100",
    # Python's output then comes in the order that a terminal shows.
    "PYTHONUNBUFFERED": "1",
    # Other plugins that are installed would show in pytest's heading.
    "PYTEST_ADDOPTS": "--no-header",
    "GIT_CONFIG_NOSYSTEM": "1",
    # pocl and lavapipe alone, whatever devices the machine has.
    "OCL_ICD_VENDORS": "pocl.icd",
    "VK_ICD_FILENAMES": f"/usr/share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json",
    "NODEVICE_SELECT": "1",
    # This device has no threads. On the usual one, a worker may still be freeing the last event
    # when the program exits, and then the report has a note about what pocl has left.
    "POCL_DEVICES": "basic",
    # Open MPI on this machine alone, with more ranks than cores, also as root.
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "HWLOC_COMPONENTS": "-gl",
}


class Machine:
    """A home folder, which all pages share so that pocl compiles each kernel once."""

    def __init__(self, scratch: Path, product: Path) -> None:
        self.scratch = scratch
        self.home = scratch / "home"
        self._product = product
        programs = self.home / "bin"
        programs.mkdir(parents=True)
        (programs / "handlesan").symlink_to(product / "handlesan")
        (programs / "python").symlink_to("/usr/bin/python3")
        (self.home / "tmp").mkdir(mode=0o700)
        (self.home / ".gitconfig").write_text("[user]\nname = Me\nemail = me@example.com\n")
        self._install_python_package()
        self.environment = _SETTINGS | {
            "PATH": f"{programs}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "XDG_RUNTIME_DIR": str(self.home / "tmp"),
        }

    def _install_python_package(self) -> None:
        """Does what `pip install --user .` would, without the build."""
        site = Path(sysconfig.get_path("purelib", "posix_user", {"userbase": self.home / ".local"}))
        shutil.copytree(SOURCE / "integrations/python/handlesan", site / "handlesan")
        wheel = runpy.run_path(str(SOURCE / "packaging/python/wheel_file.py"))
        information = site / "handlesan-0.dist-info"
        information.mkdir()
        (information / "METADATA").write_text("Name: handlesan\nVersion: 0\n")
        (information / "entry_points.txt").write_text(wheel["ENTRY_POINTS"])

    def checkout(self, page: str) -> Path:
        """A new one. It is a repository of its own, so that reports give paths from its root."""
        folder = self.scratch / page
        # A page among the tests has its programs beside it.
        own_programs = [os.path.dirname(page)] if page.startswith("tests/") else []
        for part in ["examples", "include", "integrations", *own_programs]:
            shutil.copytree(SOURCE / part, folder / part)
        for part in ("preload.sh", ".gitignore"):
            shutil.copy(SOURCE / part, folder)
        (folder / "Makefile").write_text("all:\n")  # preload.sh finds nothing to build
        (folder / "build").mkdir()
        for part in ("handlesan", "libhandlesan.so", "libhandlesan-heap.so"):
            (folder / "build" / part).symlink_to(self._product / part)
        prepare = (
            "git init -qb main && git add . && git commit -qm Start && "
            "cc -g -o build/blur examples/blur.c -lOpenCL"  # as `make demo` leaves it
        )
        subprocess.run(prepare, shell=True, cwd=folder, env=self.environment, check=True)
        return folder

    def as_shown(self, output: str, checkout: Path) -> str:
        """Replaces the paths that depend on where the tests run."""
        for path, shown in (
            (checkout, "/home/me/handlesan"),
            (self.home / "tmp", "/tmp"),
            (self.home, "/home/me"),
            (self._product, "/home/me/handlesan/build"),
        ):
            output = output.replace(str(path), shown)
        return output
