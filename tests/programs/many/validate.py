"""Usage: validate.py SCHEMA REPORT...  Prints each fault, and fails if there is one."""
import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

schema = json.loads(Path(sys.argv[1]).read_bytes())
Draft202012Validator.check_schema(schema)
faults = [
    f"{Path(path).name}: {error.json_path}: {error.message[:200]}"
    for path in sys.argv[2:]
    for error in Draft202012Validator(schema).iter_errors(json.loads(Path(path).read_bytes()))
]
print(*faults, sep="\n")
sys.exit(bool(faults))
