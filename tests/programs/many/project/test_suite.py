import os
import subprocess

import pytest


@pytest.mark.parametrize("name", ["clean", "leaks", "twice"])
def test_job(name):
    subprocess.run([os.environ["JOB"], name, os.environ["TWIN"]], check=True)
