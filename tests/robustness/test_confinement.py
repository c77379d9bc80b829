"""Nothing in a checkout leads outside it, or passes for more than text in the output."""

import contextlib
import json
import os
import pty
import re
import subprocess
import tty

import pytest

OPERATORS = "paddle/fluid/operators"
SIG = "paddle/phi/ops/compat/trim_sig.cc"
LEAK = "#define DEFINE_ODD() REGISTER_OPERATOR(leaked, LeakedOp, LeakedOpMaker)\n"
REGISTRATION = "class LeakedOpMaker : OpProtoAndCheckerMaker {};\nDEFINE_ODD();\n"


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "leak.h").write_text(LEAK)
    (folder / "leak_op.cc").write_text(LEAK + REGISTRATION)
    return folder


def test_header_inside_the_root_is_followed(checkout):
    checkout.write(f"{OPERATORS}/leak.h", LEAK)
    checkout.write(f"{OPERATORS}/odd_op.cc", f'#include "leak.h"\n{REGISTRATION}')
    assert "leaked" in checkout.states()


@pytest.mark.parametrize(
    "include",
    [
        "{outside}/leak.h",
        "../../../../outside/leak.h",
        f"{OPERATORS}/../../../../outside/leak.h",
        "linked.h",
        "linked/leak.h",
        "/dev/zero",
    ],
)
def test_include_does_not_lead_outside(checkout, outside, include):
    (checkout.root / OPERATORS / "linked.h").symlink_to(outside / "leak.h")
    (checkout.root / OPERATORS / "linked").symlink_to(outside)
    line = f'#include "{include.format(outside=outside)}"'
    checkout.write(f"{OPERATORS}/odd_op.cc", f"{line}\n{REGISTRATION}")
    assert "leaked" not in checkout.states(status=1)  # For the link.


@pytest.mark.parametrize(
    "path", [f"{OPERATORS}/odd_op.cc", "paddle/phi/api/yaml/static_ops.yaml", ".opmigrate.yaml"]
)
def test_linked_file_is_reported_and_not_read(checkout, outside, path):
    (checkout.root / path).unlink(missing_ok=True)
    (checkout.root / path).symlink_to(outside / "leak_op.cc")
    output = checkout.tool("check", status=1).stdout.decode()
    assert re.search(f"{path}:1:1: error: .*it is a link", output)
    assert "leaked" not in output.lower()


def test_link_loop_and_named_pipe_do_not_stall(checkout):
    (checkout.root / OPERATORS / "loop").symlink_to(".")
    os.mkfifo(checkout.root / OPERATORS / "pipe_op.cc")
    assert f"{OPERATORS}/pipe_op.cc" in [item["path"] for item in checkout.findings(timeout=300)]


@pytest.mark.parametrize(
    "path, command",
    [
        ("paddle/phi/api/yaml/ops.yaml", ["migrate", "blend", "--write"]),
        ("paddle/phi/api/yaml", ["migrate", "blend", "--write"]),
        (".opmigrate-baseline.json", ["check", "--write-baseline"]),
    ],
)
def test_nothing_is_written_through_a_link(checkout, outside, path, command):
    link = checkout.root / path
    if not link.exists():
        link.write_text("{}")
    link.rename(outside / link.name)
    link.symlink_to(outside / link.name)

    def files():
        return {file: file.read_bytes() for file in outside.rglob("*") if file.is_file()}

    before = files()
    assert checkout.tool(*command, status=None).returncode in (1, 2)
    assert files() == before


FORGERIES = [
    "\n::error::forged",
    "\r::error::forged",
    "::error::forged",
    "##[error]forged",
    "%0A::error::forged",
    "\x1b]0;forged\x07\x1b[2J",
    "\x9b2J\u202e\u2028forged",
    '","forged":"',
]
COMMANDS = [
    "check --notes",
    "check --format github",
    "check --format json",
    "check --format sarif",
    "status --all",
    "status --format json",
    "status --format markdown",
    "show trim",
    "show trim --format json",
    "show damp",
    "migrate window_sum",
    "migrate blend --write",
]


def on_terminal(checkout, *arguments):
    screen, terminal = pty.openpty()
    tty.setraw(terminal)
    environment = checkout.environment | {"NO_COLOR": "1"}
    output = b""
    with subprocess.Popen(
        [checkout.program, *arguments],
        cwd=checkout.root,
        env=environment,
        stdout=terminal,
        stderr=terminal,
    ):
        os.close(terminal)
        with contextlib.suppress(OSError):  # How a terminal says that its writer has gone.
            while chunk := os.read(screen, 4096):
                output += chunk
    os.close(screen)
    return output.decode()


def workflow_commands(text):
    """Fails on any other way to be more than text."""
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e\u2028]", text)
    # GitHub takes this older form anywhere in a line.
    assert "##[" not in text
    return [line for line in text.split("\n") if line.lstrip().startswith("::")]


@pytest.mark.parametrize("forgery", FORGERIES)
def test_text_stays_text(checkout, forgery):
    literal = f'R"x({forgery})x"'
    checkout.replace(SIG, '"trim_sr"', literal)
    checkout.replace(
        f"{OPERATORS}/trim_op.cc",
        "AddComment",
        f'AddAttr<std::string>({literal}, "").SetDefault({literal}); AddComment',
    )
    checkout.replace(
        "paddle/phi/api/yaml/legacy_ops.yaml",
        "func : trim\n",
        f"func : trim\n  {json.dumps(forgery)} : 1\n  optional : {json.dumps(forgery)}\n",
    )
    for file in (
        SIG,
        *(f"{OPERATORS}/{op}_op.cc" for op in ("trim", "blend", "damp", "window_sum")),
    ):
        path = checkout.root / file
        path.rename(path.with_name(f"{forgery}_{path.name}"))

    assert any(forgery in item["path"] for item in checkout.findings())
    # In a file or a pipe, a patch has to hold the exact bytes.
    patch = on_terminal(checkout, "migrate", "trim", "--accept-losses")
    assert ("CR alone" if "\r" in forgery else "diff --git") in patch
    assert not workflow_commands(patch)
    for command in COMMANDS:
        result = checkout.tool(*command.split(), status=None)
        assert result.returncode in (0, 1), (command, result.stderr)
        text = (result.stdout + result.stderr).decode()
        commands = workflow_commands(text)
        if command.endswith("github"):
            assert commands
            annotation = r"::\w+ file=[^,:]+,line=\d+,col=\d+,endColumn=\d+,title=[^,:]+::.*"
            assert all(re.fullmatch(annotation, line) for line in commands)
            assert ("%250A" in text) == ("%0A" in forgery)
        else:
            assert not commands, command
        if command.endswith(("json", "sarif")):
            keys = set()
            json.loads(result.stdout, object_hook=keys.update)
            assert "forged" not in keys


def test_revision_is_not_an_option_or_a_command(checkout):
    checkout.commit()
    for revision in ("--output=made", "$(touch made)", "HEAD; touch made"):
        assert b"no revision" in checkout.tool("check", f"--since={revision}", status=2).stderr
    assert not (checkout.root / "made").exists()
