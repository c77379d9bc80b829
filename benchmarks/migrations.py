#!/usr/bin/env python3
"""Migrate every operator that `status` offers, and hold the results against Paddle's own tools.

Each operator is migrated alone: its patch must apply, `check --since` must report nothing but the
listed losses, and clang-format must leave the C++ alone. Then all are migrated together and the
tree's own generator runs. Its C++, read back as if hand-written, must equal the patched YAML, from
which the listed losses were worked out. Needs PyYAML, Jinja2 and clang-format.

With --cases, the operators of each commit in the file are migrated on that commit's parent instead.
"""

import csv
import itertools
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from checkout import Checkout, argument_parser, scratch_clone

GENERATOR = "paddle/fluid/operators/generator"
# Runs a script of the generator's with PyYAML's C parser, which takes a tenth of the time.
RUN_SCRIPT = (
    "import runpy, sys, yaml; yaml.SafeLoader = yaml.CSafeLoader;"
    "yaml.SafeDumper = yaml.CSafeDumper; sys.argv = sys.argv[1:];"
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)
# What the static generator reads, and the files that are validated along with them.
FAMILIES = [
    ["{}", "legacy_{}", "inconsistent/dygraph_{}"],
    ["static_{}"],
    ["legacy/static_{}"],
    ["fused_{}"],
]


class Refused(Exception):
    """Paddle's generator failed."""


def run_script(root: Path, *arguments: str | Path) -> None:
    command = [sys.executable, "-B", "-c", RUN_SCRIPT, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=root / GENERATOR, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise Refused(f"{arguments[0]}: {done.stderr.strip().splitlines()[-1]}")


def generate(root: Path, scratch: Path) -> None:
    """Runs the static pipeline as CMake does, and leaves its C++ among the hand-written files."""
    folder = next(root.glob("paddle/phi/*/yaml/op_compat.yaml")).parent
    for number, family in enumerate(FAMILIES):
        parsed: dict[str, list[Path]] = {"ops": [], "backward": []}
        for pattern, side in itertools.product(family, parsed):
            source = folder / f"{pattern.format(side)}.yaml"
            if source.exists():
                output = scratch / f"{number}-{side}-{len(parsed[side])}.yaml"
                flags = ["--backward"] if side == "backward" else []
                run_script(root, "parse_op.py", "--op_yaml_path", source,
                           "--output_path", output, *flags)  # fmt: skip
                parsed[side].append(output)
        if not parsed["ops"]:
            continue
        options = {
            "ops_yaml": parsed["ops"][0],
            "op_compat_yaml": folder / "op_compat.yaml",
            "op_version_yaml": folder / "op_version.yaml",
            "output_arg_map": root / f"paddle/fluid/operators/emitted{number}_sig.cc",
        }
        script = "generate_static_op.py"  # From before static-only operators had gradients.
        if parsed["backward"]:
            run_script(root, "cross_validate.py", "--forward_yaml_paths", *parsed["ops"],
                       "--backward_yaml_paths", *parsed["backward"])  # fmt: skip
            script, options["backward_yaml"] = "generate_op.py", parsed["backward"][0]
        if number == 0 and (folder / "legacy/ops_exclude.yaml").exists():
            options["ops_exclude_yaml"] = folder / "legacy/ops_exclude.yaml"
            options["backward_exclude_yaml"] = folder / "legacy/backward_exclude.yaml"
        flat = [part for name, path in options.items() for part in (f"--{name}_path", str(path))]
        # As in Paddle's build, the main family is spread over four files once the generator can.
        spreads = number == 0 and "nargs" in (root / GENERATOR / "generate_op.py").read_text()
        outputs = [
            root / f"paddle/fluid/operators/emitted{number}{part}_op.cc"
            for part in ("abcd" if spreads else "a")
        ]
        run_script(root, script, *flat, "--output_op_path", *outputs)


def reset(checkout: Checkout) -> None:
    checkout.git("reset", "--quiet", "--hard")
    checkout.git("clean", "-fdq")


def is_formatted(checkout: Checkout, path: str, text: str) -> bool:
    command = ["clang-format", f"--assume-filename={path}"]
    return subprocess.check_output(command, cwd=checkout.root, input=text, text=True) == text


def faults_alone(checkout: Checkout, op: str) -> Iterator[tuple[str, str]]:
    done = checkout.run("migrate", op, "--accept-losses")
    applied = subprocess.run(
        ["git", "apply"], cwd=checkout.root, input=done.stdout, text=True, check=False
    )
    if done.returncode or applied.returncode:
        yield "patch", "it is declined, or does not apply"
        return
    losses = " ".join(re.findall(r"loss: .*", done.stderr))
    for finding in checkout.ask("check", "--since", "HEAD")["findings"]:
        names = re.findall(r"`([\w@]+)`", finding["message"])
        listed = finding["rule"].startswith("breaking/") and any(f"`{n}`" in losses for n in names)
        if finding["severity"] != "note" and not listed:
            yield "check --since", f"{finding['message']} [{finding['rule']}]"
    changed = checkout.git("diff", "--name-only", "--diff-filter=M", "--", "*.cc", "*.cu", "*.h")
    for path in changed.splitlines():
        # Paddle's clang-format is of another version, so only files that this one accepts count.
        old, new = checkout.git("show", f"HEAD:{path}"), (checkout.root / path).read_text()
        if is_formatted(checkout, path, old) and not is_formatted(checkout, path, new):
            yield "clang-format", path
    reset(checkout)


def faults_together(checkout: Checkout, ops: list[str]) -> Iterator[tuple[str, str, str]]:
    try:
        done = checkout.run("migrate", *ops, "--write", "--accept-losses")
        if done.returncode:
            raise Refused(" ".join(re.findall(r"blocker: .*", done.stdout)))
        with tempfile.TemporaryDirectory() as scratch:
            generate(checkout.root, Path(scratch))
    except Refused as error:
        yield from ((op, "generator", str(error)) for op in ops)
    else:
        for op in ops:
            # Migrating the generator's own C++ must lose nothing and have nothing to add.
            again = checkout.run("migrate", op)
            changed = re.findall(r"^\+\+\+ b/(.*\.yaml)$", again.stdout, re.MULTILINE)
            if again.returncode or changed or not again.stdout:
                said = re.findall(r"(?:loss|blocker): .*", again.stderr)
                yield op, "read back", "; ".join(said + changed)
    reset(checkout)


def measure(checkout: Checkout, wanted: list[str] | None, tally: Counter[str]) -> None:
    listed = checkout.ask("status")["ops"]
    states = {op["legacy_name"]: op["state"] for op in listed}
    needs_newer = {
        op["legacy_name"]
        for op in listed
        if any(loss["label"] == "old generator" for loss in op["losses"])
    }
    ops = [op for op in wanted or states if states.get(op) in ("ready", "lossy")]
    tally["hand-written"] += sum(states.get(op) != "generated" for op in wanted or states)
    tally.update(states[op] for op in ops)
    faults = [(op, *fault) for op in ops for fault in faults_alone(checkout, op)]
    tally["too new"] += len(too_new := [op for op in ops if op in needs_newer])
    if accepted := [op for op in ops if op not in too_new]:
        faults += faults_together(checkout, accepted)
    for op, stage, detail in faults:
        print(f"{op}: {stage}: {detail}", flush=True)
    tally.update(stage for _, stage in {fault[:2] for fault in faults})


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--cases", type=Path, help="a TSV with `commit` and `legacy_name` columns")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    with scratch_clone(arguments.checkout, arguments.opmigrate) as checkout:
        if arguments.cases is None:
            measure(checkout, None, tally)
        else:
            rows = csv.DictReader(arguments.cases.read_text().splitlines(), delimiter="\t")
            for commit, cases in itertools.groupby(rows, lambda row: row["commit"]):
                checkout.git("checkout", "--quiet", "--detach", f"{commit}^")
                if (checkout.root / GENERATOR).exists():
                    measure(checkout, [case["legacy_name"] for case in cases], tally)
    migrated = tally["ready"] + tally["lossy"]
    print(f"{migrated} of {tally['hand-written']} migrate, {tally['ready']} of them with no loss")
    for stage in ("patch", "check --since", "clang-format"):
        print(f"{stage}: {migrated - tally[stage]} of {migrated}")
    tried = migrated - tally["too new"]
    print(f"{tally['too new']} list as a loss that they need a newer generator, and go no further")
    print(f"generator: {tried - tally['generator']} of {tried}")
    print(f"read back: {tried - tally['generator'] - tally['read back']} of {tried}")


if __name__ == "__main__":
    main()
