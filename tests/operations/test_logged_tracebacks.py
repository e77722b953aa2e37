import json
import subprocess
import sys

PROGRAM = """
import logging, sys, structlog
from toolkeep.logs import configure_logging

configure_logging("info", "json")
try:
    raise ValueError(f"cannot reach {sys.argv[1]}")
except ValueError:
    structlog.get_logger().exception("a tool crashed")
    logging.getLogger("library").exception("a library failed")
"""


def test_a_secret_in_an_exception_is_masked():
    command = [sys.executable, "-c", PROGRAM, "postgres://app:Zq8vXk2mN7pL@db/shop"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    messages = [json.loads(line)["exception"].splitlines()[-1] for line in lines]
    assert messages == ["ValueError: cannot reach postgres://app:[REDACTED]**@db/shop"] * 2
