#!/usr/bin/env python3
"""Time opmigrate beside ast-grep and ripgrep, taking turns, and print medians and ratios."""

import functools
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from checkout import Checkout, argument_parser, scratch_clone

MAKER_RULE = {
    "id": "makers",
    "language": "cpp",
    "rule": {
        "kind": "class_specifier",
        "has": {"kind": "base_class_clause", "regex": "OpProtoAndCheckerMaker"},
    },
}
SERIAL = itertools.count()


@dataclass
class Case:
    name: str
    command: list[str]
    root: Path
    against: "Case | None" = None
    prepare: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def time(self) -> None:
        self.prepare()
        start = time.perf_counter()
        child = subprocess.Popen(
            self.command,
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert child.stdout is not None
        child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        self.seconds.append(time.perf_counter() - start)
        self.megabytes = usage.ru_maxrss / 1024
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            raise RuntimeError(f"{self.command} ended with {child.returncode}")

    def median(self) -> float:
        return statistics.median(self.seconds[1:])  # The first run warms the caches.

    def row(self) -> str:
        ratio = ""
        if self.against:
            ratio = f"{self.median() / self.against.median():.2f}x {self.against.name}"
        return (
            f"| {self.name} | {self.median() * 1000:.0f} ms | {self.megabytes:.0f} MB | {ratio} |"
        )


def stage_new_edit(
    clone: Checkout, path: str, pattern: str, replacement: str
) -> Callable[[], None]:
    """No run sees an edit that an earlier one has cached."""

    def prepare() -> None:
        clone.git("reset", "-q", "--hard")
        file = clone.root / path
        text, count = re.subn(pattern, replacement.format(next(SERIAL)), file.read_text(), count=1)
        assert count, f"{path} has no {pattern}"
        file.write_text(text)
        clone.git("add", path)

    return prepare


def multiply(clone: Checkout, target: Path, times: int) -> None:
    """Copy the tree, with each operator, kernel and class again under `times - 1` other names."""
    shutil.copytree(clone.root / "paddle", target / "paddle")
    operators = clone.ask("show", "--all")
    names = {op[key] for op in operators for key in ("name", "legacy_name")}
    names |= {kernel["name"] for op in operators for kernel in op["kernels"]}
    names -= {"arange", "data", "while", "print", "size", "shape", "scale", "max", "min"}
    word = re.compile(r"\b\w+\b")
    own = re.compile(r"[A-Z]\w*(Kernel|InferMeta|Op|Maker|Mapping|Inferer|Functor)")
    for file in sorted((target / "paddle").rglob("*")):
        path = file.relative_to(target).as_posix()
        is_cpp = file.suffix in (".h", ".cc", ".cu") and re.search(
            r"fluid/operators/|phi/(kernels|infermeta|ops)/", path
        )
        if not is_cpp and not (file.suffix == ".yaml" and "/yaml/" in path):
            continue
        text = file.read_text(errors="replace")
        for copy in range(1, times):

            def rename(match: re.Match[str], copy: int = copy) -> str:
                name = match[0]
                if name.rstrip("_") in names:
                    return f"c{copy}_{name}"
                framework = re.match("Operator|OpProto|OpKernel|.*GradOpMaker$|Get|Base", name)
                return f"C{copy}{name}" if own.fullmatch(name) and not framework else name

            if is_cpp:
                file.with_name(f"c{copy}_{file.name}").write_text(word.sub(rename, text))
            else:
                with file.open("a") as entries:
                    entries.write("\n" + word.sub(rename, text))


def cases(clone: Checkout, ast_grep: str, scale: int) -> list[Case]:
    root, tool = clone.root, str(clone.opmigrate.resolve())
    folders = [
        name
        for name in ("paddle/fluid/operators", "paddle/phi", "paddle/pten")
        if (root / name).is_dir()
    ]
    operators = [op for op in clone.ask("show", "--all") if op["origin"] == "hand-written"]
    states = {op["legacy_name"]: op["state"] for op in clone.ask("status")["ops"]}
    movable = [op for op in operators if states.get(op["legacy_name"]) in ("ready", "lossy")]
    op = (movable or [op for op in operators if op["entries"]])[0]
    name = op["legacy_name"]
    entry = next(op["entries"][0]["path"] for op in operators if op["entries"])

    def reset() -> None:
        clone.git("reset", "-q", "--hard")
        time.sleep(0.1)  # A file that has only just changed is read again.
        clone.run("check")

    scan = [ast_grep, "scan", "--inline-rules", json.dumps(MAKER_RULE), *folders]
    peer = Case("ast-grep", scan, root, prepare=reset)
    grep = Case("ripgrep", ["rg", "OpProtoAndCheckerMaker", *folders], root)
    cold = Case("cold check", [tool, "check", "--no-cache"], root, peer)
    # A virtual machine hands out memory faster if it was in use a moment ago, so `--since` and the
    # cold check that it is compared with each follow one.
    use_memory = functools.partial(clone.run, *cold.command[1:])
    again = Case("second cold check", cold.command, root, peer, use_memory)
    staged = [tool, "check", "--staged"]
    edit = functools.partial(stage_new_edit, clone)
    maker = next(item["inputs"][0]["path"] for item in [op, *operators] if item["inputs"])
    found = [
        peer,
        grep,
        cold,
        Case("warm check", [tool, "check"], root, grep),
        Case("show", [tool, "show", name], root, grep),
        Case("status", [tool, "status"], root, grep),
        Case("migrate", [tool, "migrate", name, "--accept-losses"], root, grep),
        again,
        Case("--since, cold", [*cold.command, "--since", "HEAD^"], root, again, use_memory),
        Case("--staged, a C++ comment", staged, root, grep, edit(op["path"], r"\Z", "// {}\n")),
        Case("--staged, a YAML comment", staged, root, grep, edit(entry, r"\Z", "# {}\n")),
        Case(
            "--staged, a Maker's slot",
            staged,
            root,
            grep,
            edit(maker, 'AddInput.\\s*"', r"\g<0>X{}"),
        ),
        Case(
            "--staged, a YAML default",
            staged,
            root,
            grep,
            edit(entry, r"(args.*= ?)(\d|false)", r"\g<1>1{}"),
        ),
    ]
    if scale > 1:
        large = root.with_name("Large")
        multiply(clone, large, scale)
        found.append(Case(f"cold check, {scale} times the operators", cold.command, large, again))
    return found


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--ast-grep", default="ast-grep")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--scale", type=int, default=10, help="1 leaves out the large tree")
    args = parser.parse_args()
    with scratch_clone(args.checkout, args.opmigrate) as clone:
        if not clone.git("rev-list", "--skip=1", "-1", "HEAD"):
            clone.git("commit", "-q", "--allow-empty", "-m", "A commit to compare with")
        timed = cases(clone, args.ast_grep, args.scale)
        for _ in range(args.runs + 1):
            for case in timed:
                case.time()
    print("| Case | Median | Peak memory | Ratio |\n|---|---|---|---|")
    print("\n".join(case.row() for case in timed))


if __name__ == "__main__":
    main()
