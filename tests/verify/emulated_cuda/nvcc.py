#!/usr/bin/env python3
"""Takes nvcc's place so that the harness's GPU path can be tested without a GPU.

Each kernel launch becomes a loop, and the host compiler does the rest.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

LAUNCH = re.compile(r"(\w+<\w+>)\s*<<<(.*?)>>>", re.DOTALL)


def main() -> int:
    here = Path(__file__).parent
    command = ["c++", "-fPIC", "-D__NVCC__", f"-I{here}", "-include", "cuda_runtime.h"]
    with tempfile.TemporaryDirectory() as folder:
        for argument in sys.argv[1:]:
            if argument.endswith(".cu"):
                source = Path(folder, Path(argument).stem + ".cc")
                text = Path(argument).read_text()
                loop = r"for (Grid grid(\2); grid.NextThread();) \1"
                source.write_text(LAUNCH.sub(loop, text))
                command.append(str(source))
            elif not argument.startswith("-Xcompiler"):
                command.append(argument)
        return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
