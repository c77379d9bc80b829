"""Each way of installing gives a program that works away from its sources."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD, SOURCE

SHARED = [
    "share/man/man1/opmigrate.1",
    "share/bash-completion/completions/opmigrate",
    "share/zsh/site-functions/_opmigrate",
    "share/doc/opmigrate/LICENSE",
    "share/doc/opmigrate/CHANGELOG.md",
]


def expect_working(checkout, prefix):
    assert [name for name in SHARED if not (prefix / name).read_text()] == []
    checkout.program = prefix / "bin/opmigrate"
    assert "signature/unknown-kernel" in [item["rule"] for item in checkout.findings()]
    checkout.tool("migrate", "blend", "--write")
    assert checkout.states()["blend"] == "generated"


def version_of(checkout):
    return checkout.tool("--version").stdout.decode().split()[1]


def test_cmake_install(checkout, tmp_path):
    checkout.run("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    expect_working(checkout, tmp_path / "prefix")
    assert f"\n## {version_of(checkout)}\n" in (SOURCE / "CHANGELOG.md").read_text()


def test_debian_package(checkout, tmp_path):
    checkout.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob(f"opmigrate_{version_of(checkout)}_*.deb")
    depends = checkout.run("dpkg-deb", "--field", package, "Depends").stdout.decode()
    assert "libclang1-14 |" in depends and "libyaml-cpp" in depends
    checkout.run("apt-get", "install", "--simulate", package)
    checkout.run("dpkg-deb", "--extract", package, tmp_path / "unpacked")
    expect_working(checkout, tmp_path / "unpacked/usr")


def test_missing_dependencies_are_named_together(checkout, tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("cereal", "fmt")]
    result = checkout.run("cmake", "-S", SOURCE, "-B", tmp_path / "build", *hidden, status=1)
    assert b"development files of: cereal, fmt" in result.stderr
    packages = (SOURCE / "packaging/debian-packages.txt").read_bytes().split()
    assert b"apt-get install " + b" ".join(packages) in result.stderr


@pytest.fixture
def published(checkout, tmp_path):
    """The URL of a repository that holds the sources as they are now."""
    repository = tmp_path / "opmigrate"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=SOURCE, text=True).split("\0"):
        if (SOURCE / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, repository / name)
    for command in ("init --quiet", "add --all", "commit --quiet --message=Release", "tag release"):
        checkout.run("git", *command.split(), cwd=repository)

    # With ccache, and the folder and flags of `./dev test`, no source is compiled twice.
    checkout.environment |= {
        "CXX": os.environ.get("CXX", "c++"),
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CCACHE_DIR": str(BUILD / "ccache"),
        "CCACHE_BASEDIR": str(tmp_path),
        "SKBUILD_BUILD_DIR": "build",
        "CMAKE_ARGS": "-DOPMIGRATE_WERROR=ON",
        "TMPDIR": str(tmp_path),
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
    }
    return repository.as_uri()


def test_pip(checkout, tmp_path, published):
    checkout.run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip = tmp_path / "venv/bin/pip"
    checkout.run(pip, "install", f"git+{published}")
    expect_working(checkout, tmp_path / "venv")
    assert (
        f"Version: {version_of(checkout)}\n"
        in checkout.run(pip, "show", "opmigrate").stdout.decode()
    )


def install_hook(checkout, url, hook):
    config = f"repos: [{{repo: '{url}', rev: release, hooks: [{{id: {hook}}}]}}]\n"
    checkout.write(".pre-commit-config.yaml", config)
    checkout.commit()
    checkout.run(sys.executable, "-m", "pre_commit", "install")


OPS = "paddle/phi/api/yaml/ops.yaml"
MISTAKE = (OPS, "func : soft_cap", "func : soft_cup")


def commit(checkout, *arguments, stopped_by=None):
    head = checkout.run("git", "rev-parse", "HEAD").stdout
    result = checkout.run("git", "commit", "--message=Change", *arguments, status=None)
    output = (result.stdout + result.stderr).decode()
    moved = checkout.run("git", "rev-parse", "HEAD").stdout != head
    assert moved == (stopped_by is None), output
    assert (stopped_by or "Passed") in output


def test_pre_commit_builds_the_hook(checkout, published):
    install_hook(checkout, published, "opmigrate")
    checkout.replace(*MISTAKE)
    commit(checkout, "--all", stopped_by="soft_cup")
    checkout.run("git", "checkout", OPS)
    checkout.tool("migrate", "blend", "--write")
    commit(checkout, "--all")


@pytest.fixture(params=["main-worktree", "linked-worktree"])
def hooked(request, checkout, tmp_path, published):
    checkout.environment["PATH"] = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
    install_hook(checkout, published, "opmigrate-system")
    if request.param == "linked-worktree":
        checkout.run("git", "worktree", "add", tmp_path / "linked")
        checkout.root = tmp_path / "linked"
    return checkout


def test_hook_stops_a_mistake_however_it_is_committed(hooked):
    hooked.replace(*MISTAKE)
    # These two give the hook an index of their own.
    commit(hooked, "--all", stopped_by="soft_cup")
    commit(hooked, OPS, stopped_by="soft_cup")
    hooked.run("git", "add", OPS)
    commit(hooked, stopped_by="soft_cup")


def test_hook_judges_what_is_staged(hooked):
    hooked.replace(OPS, "# Operators", "# The operators")
    hooked.run("git", "add", OPS)
    hooked.replace(*MISTAKE)
    commit(hooked)
    assert "soft_cup" in (hooked.root / OPS).read_text()

    hooked.run("git", "add", OPS)
    hooked.replace(OPS, "soft_cup", "soft_cap")
    commit(hooked, stopped_by="soft_cup")


def test_hook_sees_a_commit_that_only_deletes(hooked):
    hooked.run("git", "rm", "paddle/fluid/operators/step_counter_op.cc")
    commit(hooked, stopped_by="breaking/removed-operator")
