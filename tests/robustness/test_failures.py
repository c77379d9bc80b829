"""When the machine fails it, opmigrate says why and leaves the tree whole."""

import ctypes
import os
import resource
from pathlib import Path

import pytest

PRINTING = [
    "check",
    "check --format json",
    "status",
    "show blend",
    "explain",
    "migrate blend",
    "--help",
    "--version",
]


def without_privilege():
    """Root ignores permissions, unless it gives up CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH."""
    drop_capability = 24  # PR_CAPBSET_DROP
    for capability in (1, 2):
        ctypes.CDLL(None).prctl(drop_capability, capability)


def disk_full_after(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_read_only_tree_is_checked_and_not_migrated(checkout):
    expected = checkout.findings("--no-cache")
    before = checkout.contents()
    checkout.run("chmod", "-R", "a-w", checkout.root.parent)
    try:
        assert checkout.findings(preexec_fn=without_privilege) == expected
        checkout.tool("migrate", "blend", preexec_fn=without_privilege)
        result = checkout.tool(
            "migrate", "blend", "--write", status=2, preexec_fn=without_privilege
        )
    finally:
        checkout.run("chmod", "-R", "u+w", checkout.root.parent)
    assert b"Permission denied" in result.stderr
    assert checkout.contents() == before


def test_file_that_cannot_be_opened_is_no_clean_result(checkout):
    path = "paddle/phi/ops/compat/trim_sig.cc"
    (checkout.root / path).chmod(0)
    findings = checkout.findings(preexec_fn=without_privilege)
    assert (path, "source/unreadable") in [(item["path"], item["rule"]) for item in findings]


def test_full_disk_changes_no_finding(checkout):
    expected = checkout.findings("--no-cache")
    assert checkout.findings(preexec_fn=disk_full_after(10)) == expected
    assert not [file for file in (checkout.root.parent / "cache").rglob("*") if file.is_file()]
    assert checkout.findings() == expected


@pytest.mark.parametrize("size", [0, 100, 400])
def test_full_disk_leaves_no_part_of_a_migration(checkout, size):
    before = checkout.contents()
    result = checkout.tool(
        "migrate", "blend", "--write", status=2, preexec_fn=disk_full_after(size)
    )
    assert b"File too large" in result.stderr
    assert checkout.contents() == before


@pytest.mark.parametrize("command", PRINTING)
def test_output_to_a_full_disk_fails(checkout, command):
    with open("/dev/full", "wb") as full:
        result = checkout.tool(*command.split(), status=2, stdout=full)
    assert b"cannot write the output: No space left" in result.stderr


@pytest.mark.parametrize("command", PRINTING)
def test_closed_pipe_changes_no_status(checkout, command):
    expected = checkout.tool(*command.split(), status=None)
    reader, writer = os.pipe()
    os.close(reader)
    result = checkout.tool(*command.split(), status=expected.returncode, stdout=writer)
    os.close(writer)
    assert result.stderr == expected.stderr


@pytest.mark.parametrize("library", ["/no/such/libclang.so", "libm.so.6"])
def test_missing_libclang_names_the_remedy(checkout, library):
    checkout.environment["OPMIGRATE_LIBCLANG"] = library
    result = checkout.tool("check", status=2)
    assert result.stdout == b""
    assert b"libclang" in result.stderr.splitlines()[0]
    assert b"apt install libclang1" in result.stderr
    del checkout.environment["OPMIGRATE_LIBCLANG"]
    assert "signature/unknown-kernel" in [item["rule"] for item in checkout.findings()]


def test_no_libclang_anywhere_names_the_remedy(checkout, tmp_path):
    # The loader gives up on a name whose first match is no library.
    for library in Path("/usr/lib").glob("*/libclang*.so*"):
        (tmp_path / library.name).write_text("")
    checkout.environment["LD_LIBRARY_PATH"] = str(tmp_path)
    checkout.environment["OPMIGRATE_LIBCLANG"] = ""
    errors = checkout.tool("check", status=2).stderr
    assert b"cannot find libclang 14 or later" in errors and b"apt install libclang1" in errors


def test_missing_git_matters_only_to_comparisons(checkout):
    checkout.commit()
    checkout.environment["PATH"] = "/no/such/folder"
    assert checkout.findings()
    assert b"cannot find `git`" in checkout.tool("check", "--staged", status=2).stderr
