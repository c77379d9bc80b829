"""Loads an SDK's libraries, then a harness, and runs a plan.

Python is the host because libpaddle refers to the interpreter's symbols.
"""

import argparse
import ctypes
import os
import sys


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", action="append", default=[])
    parser.add_argument("--results", default="")
    parser.add_argument("harness")
    parser.add_argument("plan")
    parser.add_argument("device", choices=["cpu", "gpu"])
    args = parser.parse_args()
    try:
        for library in args.library:
            ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        # Local, so that the SDK's kernels never call the checkout's code.
        harness = ctypes.CDLL(os.path.abspath(args.harness), ctypes.RTLD_LOCAL)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
        return 2
    texts = (args.plan, args.device, args.results)
    return int(harness.OpmigrateRun(*map(os.fsencode, texts)))


if __name__ == "__main__":
    # The SDK was only half started, so its exit handlers must not run.
    os._exit(main())
