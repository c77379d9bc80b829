#!/usr/bin/env python3
"""Search the C++ as text for what defines operators, and count how much of it opmigrate read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checkout import Checkout, argument_parser

FOLDERS = ("fluid/operators", "phi/kernels", "phi/ops", "pten/kernels", "pten/ops")
SEARCHES = {
    "AddInput": r"(?<![\w.>])(?:this->)?AddInput\(",
    "AddOutput": r"(?<![\w.>])(?:this->)?AddOutput\(",
    "AddAttr": r"(?<![\w.>])(?:this->)?AddAttr<",
    "KernelSignature": r'\bKernelSignature(?: \w+)?\(\s*(?!"unregistered"|\))',
    "kernel": r"\bP[DT]_REGISTER_(?:GENERAL_|STRUCT_)?KERNEL(?:_FOR_ALL\w+)?\(",
}
COMMENT = re.compile(r'R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|(//[^\n]*|/\*.*?\*/)', re.S)
Span = tuple[str, str, range]


def without_comments(text: str) -> str:
    """Raw strings go too, since they are documentation. Lines keep their numbers."""
    return COMMENT.sub(
        lambda found: found[0] if found[0][0] == '"' else "\n" * found[0].count("\n"), text
    )


def search(root: Path) -> Iterator[tuple[Span, bool]]:
    """Each hit with the lines up to its first `;`, and whether it stands in a `#define`."""
    files = (file for folder in FOLDERS for file in sorted((root / "paddle" / folder).rglob("*")))
    for file in files:
        if file.suffix not in (".h", ".cc", ".cu", ".kps") or re.search("_test|test_", file.name):
            continue
        text = without_comments(file.read_text(errors="replace"))
        lines = text.split("\n")
        for sort, pattern in SEARCHES.items():
            for hit in re.finditer(pattern, text):
                if re.match(r"\s*const ", text[hit.end() :]):
                    continue  # A sig function's own heading.
                line = text.count("\n", 0, hit.start()) + 1
                end = re.compile(r"[;{]" if sort == "kernel" else ";").search(text, hit.end())
                last = line + text.count("\n", hit.start(), end.start() if end else hit.end())
                in_macro = line > 1 and lines[line - 2].endswith("\\")
                yield (sort, file.relative_to(root).as_posix(), range(line, last + 1)), in_macro


def extracted(checkout: Checkout) -> dict[tuple[str, str], set[int]]:
    found: dict[tuple[str, str], set[int]] = defaultdict(set)

    def add(sort: str, items: list[dict[str, Any]]) -> None:
        for item in items:
            if "path" in item:
                found[sort, item["path"]].add(item["line"])

    for op in checkout.ask("show", "--all"):
        add("AddInput", op["inputs"])
        add("AddOutput", op["outputs"])
        add("AddAttr", op["attributes"])
        add("KernelSignature", op["signatures"])
    add("kernel", checkout.ask("show", "--kernels"))
    return found


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    checkout = Checkout(args.checkout, args.opmigrate)
    found = extracted(checkout)
    unread = {
        item["path"]
        for item in checkout.ask("check")["findings"]
        if item["rule"].startswith(("source/", "leftover/"))
    }
    counts: Counter[str] = Counter()
    for (sort, path, lines), in_macro in search(args.checkout):
        if found[sort, path].intersection(lines):
            verdict = "extracted"
        elif in_macro:
            verdict = "in a macro's definition"  # What it makes is placed at each call.
        else:
            verdict = "reported" if path in unread else "missed"
            print(f"{verdict}: {path}:{lines[0]}: {sort}")
        counts[verdict] += 1
    judged = counts.total() - counts["in a macro's definition"]
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    print(f"{counts['extracted'] / judged:.2%} extracted")


if __name__ == "__main__":
    main()
