"""Usage: run_recipe.py github|gitlab RECIPE

Runs a recipe's script steps in the working folder, as that service would, and prints the files
that it would upload. Exits with the status of the step that failed. What only sets up the
service's machine, which is GitLab's before_script, is left out.
"""

import os
import subprocess
import sys

import yaml


def run(script, variables):
    environment = {**os.environ, **variables}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=environment, stdout=sys.stderr, check=False).returncode


def upload(kind, paths):
    for path in paths:
        print(kind, path, "exists" if os.path.exists(path) else "is missing")


def github(recipe):
    (job,) = recipe["jobs"].values()
    added = os.path.join(os.environ["TMPDIR"], "path")
    open(added, "w", encoding="utf-8").close()
    variables = {**job["env"], "RUNNER_TEMP": os.environ["TMPDIR"], "GITHUB_PATH": added}
    status = 0
    for step in job["steps"]:
        if status and "!cancelled()" not in step.get("if", ""):
            continue
        inputs = step.get("with", {})
        upload("sarif", inputs.get("sarif_file", "").split())
        upload("artifact", inputs.get("path", "").split())
        if "run" in step:
            with open(added, encoding="utf-8") as folders:
                variables["PATH"] = ":".join(folders.read().splitlines() + [os.environ["PATH"]])
            status = run(step["run"], variables) or status
    return status


def gitlab(recipe):
    job = recipe["handlesan"]
    status = run("\n".join(job["script"]), {**job["variables"], "CI_PROJECT_DIR": os.getcwd()})
    if status == 0 or job["artifacts"].get("when") == "always":
        upload("junit", [job["artifacts"]["reports"]["junit"]])
        upload("artifact", job["artifacts"]["paths"])
    return status


with open(sys.argv[2], encoding="utf-8") as file:
    sys.exit({"github": github, "gitlab": gitlab}[sys.argv[1]](yaml.safe_load(file)))
