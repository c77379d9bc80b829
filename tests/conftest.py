"""What the tests that drive the built program from outside have in common."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("OPMIGRATE_BUILD_DIR", SOURCE / "build")).resolve()


class Checkout:
    """A copy of the sample tree, and a cache of its own."""

    def __init__(self, root):
        shutil.copytree(SOURCE / "tests/fixtures/sample", root)
        self.root = root
        self.program = BUILD / "opmigrate"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") and name != "FORCE_COLOR"
        } | {
            "OPMIGRATE_CACHE_DIR": str(root.parent / "cache"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_AUTHOR_NAME": "Test",
            "GIT_AUTHOR_EMAIL": "test@example.com",
            "GIT_COMMITTER_NAME": "Test",
            "GIT_COMMITTER_EMAIL": "test@example.com",
        }

    def run(self, *command, status=0, **options):
        defaults = {
            "cwd": self.root,
            "env": self.environment,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        result = subprocess.run(command, **defaults | options)
        assert status in (None, result.returncode), (result.stdout, result.stderr)
        return result

    def tool(self, *arguments, **options):
        return self.run(self.program, *arguments, **options)

    def findings(self, *arguments, status=1, **options):
        result = self.tool("check", "--format", "json", *arguments, status=status, **options)
        return json.loads(result.stdout)["findings"]

    def states(self, status=0):
        listing = json.loads(self.tool("status", "--format", "json", status=status).stdout)
        return {op["name"]: op["state"] for op in listing["ops"]}

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def replace(self, path, old, new):
        content = (self.root / path).read_bytes()
        assert old.encode() in content
        self.write(path, content.replace(old.encode(), new.encode(), 1))

    def contents(self):
        return {
            str(file.relative_to(self.root)): file.read_bytes()
            for file in self.root.rglob("*")
            if file.is_file() and ".git" not in file.parts
        }

    def commit(self):
        self.run("git", "init", "--quiet", "--initial-branch=develop")
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message=Change")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "Paddle")
