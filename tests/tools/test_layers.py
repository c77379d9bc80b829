import subprocess
import sys

from conftest import SOURCE


def test_only_upward_includes_and_unplaced_folders_are_faults(tmp_path):
    for path, text in {
        "src/model/a.h": '#include "support/a.h"\n#include "model/b.h"\n#include "project/a.h"\n',
        "rules/yaml/a.cc": '#include "project/a.h"\n#include "../report/a.h"\n',
        "src/extra/a.h": "",
    }.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    result = subprocess.run(
        [sys.executable, SOURCE / "tools/layers.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "src/extra: give it a place in tools/layers.py",
        "src/model/a.h:3: model may not include project",
        "rules/yaml/a.cc:2: rules may not include report",
    ]
