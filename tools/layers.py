"""Checks that no file includes a header from a layer above its own."""

import re
import sys
from pathlib import Path

# Lowest first.
LAYERS = "support model analyzers project rewriters rules check verify report cli".split()
INCLUDE = re.compile(r'\s*#\s*include\s*["<](?:\.\./|src/)*(\w+)/')


def upward_includes(root: Path) -> list[str]:
    faults = []
    for folder in [*sorted(root.glob("src/*/")), root / "rules"]:
        if folder.name not in LAYERS:
            faults.append(f"{folder.relative_to(root)}: give it a place in tools/layers.py")
            continue
        above = LAYERS[LAYERS.index(folder.name) + 1 :]
        for path in sorted(folder.rglob("*")):
            if path.suffix not in (".cc", ".cu", ".h", ".inc"):
                continue
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if (match := INCLUDE.match(line)) and match[1] in above:
                    place = f"{path.relative_to(root)}:{number}"
                    faults.append(f"{place}: {folder.name} may not include {match[1]}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(upward_includes(Path.cwd())) or 0)
