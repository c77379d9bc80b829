"""What the benchmarks share: their arguments, and a scratch clone to change."""

import argparse
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILT = Path(__file__).resolve().parent.parent / "build/opmigrate"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkout", type=Path, help="a Paddle checkout, which is only read")
    parser.add_argument("--opmigrate", type=Path, default=BUILT, help="the binary to measure")
    return parser


@dataclass(frozen=True)
class Checkout:
    root: Path
    opmigrate: Path

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.root, text=True)

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.opmigrate.resolve()), *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
        return done

    def ask(self, *arguments: str) -> Any:  # noqa: ANN401 (JSON)
        return json.loads(self.run(*arguments, "--format", "json").stdout)


@contextlib.contextmanager
def scratch_clone(source: Path, opmigrate: Path) -> Iterator[Checkout]:
    """The commit that `source` has checked out, with a cache of its own."""
    with tempfile.TemporaryDirectory(prefix="opmigrate-") as scratch:
        os.environ["OPMIGRATE_CACHE_DIR"] = f"{scratch}/cache"
        head = Checkout(source, opmigrate).git("rev-parse", "HEAD").strip()
        clone = Checkout(Path(scratch, "Paddle"), opmigrate)
        subprocess.check_call(
            ["git", "clone", "-q", "--shared", "--no-checkout", source, clone.root]
        )
        clone.git("checkout", "-q", "--detach", head)
        yield clone
