#!/usr/bin/env python3
"""Make one-line mistakes in real entries, stage each, and count those that the gate stops.

The last kinds change no meaning, and must pass with no new finding.
"""

import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checkout import Checkout, argument_parser, scratch_clone


@dataclass(frozen=True)
class Kind:
    name: str
    where: str  # One of the keys of `targets`.
    pattern: str
    replacement: str
    harmless: bool = False


ARGS = r"^  args ?: .*"
KINDS = [
    Kind("misspelt key", "op", r"^  (optional|inplace|intermediate|backward)(?= ?:)", r"  \1s"),
    Kind("misspelt inner key", "op", r"^    data_type", "    datatype"),
    Kind("misplaced key", "op", r"(?<=\n)    (data_type ?:.*\n)(?!    )", r"  \1"),
    Kind("repeated key", "op", r"^  optional ?: (\w+), .*\n", r"\g<0>  optional : \1\n"),
    Kind("broken indentation", "op", r"^  output", "   output"),
    Kind("missing comma", "op", rf"({ARGS}Tensor \w+), ", r"\1 "),
    Kind("unknown type", "op", rf"({ARGS})\bfloat ", r"\1flaot "),
    Kind("other attribute type", "op", rf"({ARGS}, )int ", r"\1int64_t "),
    Kind("tensor made a list", "op", r"^(  args ?: \(Tensor) ", r"\1[] "),
    Kind("other number default", "op", rf"({ARGS}int \w+ ?= ?)(\d+)", r"\g<1>1\2"),
    Kind("other boolean default", "op", rf"({ARGS}= ?)false", r"\1true"),
    Kind("Python boolean", "op", rf"({ARGS}= ?)true", r"\1True"),
    Kind("default dropped", "op", rf"({ARGS}\w) ?= ?[\w.-]+\)$", r"\1)"),
    Kind("attribute dropped", "op", rf"({ARGS}), (int|bool|float) \w+[^,{{}}\n]*\)$", r"\1)"),
    Kind("attribute added", "op", rf"({ARGS})\)$", r"\1, bool eager = false)"),
    Kind("attribute renamed", "op", rf"({ARGS}\b(?:int|bool|float) \w+)", r"\1_v2"),
    Kind("inputs swapped", "op", r"^(  args ?: \()(Tensor \w+), (Tensor \w+)", r"\1\3, \2"),
    Kind("attributes swapped", "op", rf"({ARGS}, )(int \w+), (int \w+)([,)])", r"\1\3, \2\4"),
    Kind("output added", "op", r"^  output ?: Tensor\(\w+\)$", r"\g<0>, Tensor(more)"),
    Kind("optional dropped", "op", r"^  optional.*\n(?!   )", ""),
    Kind("optional misspelt", "op", r"^  optional ?: \w+", r"\g<0>z"),
    Kind("intermediate dropped", "op", r"^  intermediate.*\n(?!   )", ""),
    Kind("inplace reversed", "op", r"^(  inplace ?: \()(\w+) -> (?!\2\b)(\w+)", r"\1\3 -> \2"),
    Kind("kernel misspelt", "op", r"^  kernel ?:\n    func ?: \w+", r"\g<0>z"),
    Kind("InferMeta misspelt", "op", r"InferMeta$", "InferMate"),
    Kind("other InferMeta", "op", r"\bUnchangedInferMeta$", "RealAndImagInferMeta"),
    Kind("data_type misspelt", "op", r"^    data_type ?: \w+$", r"\g<0>z"),
    Kind(
        "other data_type",
        "op",
        r"(^  args ?: \(Tensor (\w+), Tensor (\w+)(?:.*\n)+?    data_type ?: )\2$",
        r"\1\3",
    ),
    Kind("param misspelt", "op", r"^    param ?: \[\w+", r"\g<0>z"),
    Kind("backward misspelt", "op", r"^  backward ?: \w+", r"\g<0>z"),
    Kind("backward dropped", "op", r"^  backward ?: .*\n", ""),
    Kind("forward misspelt", "gradient", r"^  forward ?: \w+", r"\g<0>z"),
    Kind("forward type", "gradient", r"^(  forward.*, )int ", r"\1float "),
    Kind(
        "forward swapped", "gradient", r"^(  forward.*?\()(Tensor \w+), (Tensor \w+)", r"\1\3, \2"
    ),
    Kind("gradient input unbound", "gradient", rf"({ARGS}Tensor )out_grad", r"\1dout"),
    Kind(
        "gradient inputs swapped",
        "gradient",
        r"^(  args ?: \()(Tensor \w+), (Tensor \w+)",
        r"\1\3, \2",
    ),
    Kind(
        "gradient reads the output",
        "gradient",
        r"^(  args ?: \(Tensor )x(, Tensor out_grad)",
        r"\1out\2",
    ),
    Kind("no_need_buffer misspelt", "gradient", r"^  no_need_buffer ?: \w+", r"\g<0>z"),
    Kind("alias dropped", "compat", r"^(- op ?: \w+) ?\(\w+\)", r"\1"),
    Kind("legacy slot misspelt", "compat", r"\bx ?: X\b", "x : XX"),
    Kind("mapping key misspelt", "compat", r"\bout ?: Out\b", "uot : Out"),
    Kind("section misspelt", "compat", r"^  inputs", "  input"),
    Kind("companion renamed", "compat", r"tensor_name ?: \w+", r"\g<0>2"),
    Kind("version key misspelt", "version", r"- add_attr", "- add_atr"),
    Kind("version name misspelt", "version", r"^- op ?: \w+", r"\g<0>z"),
    Kind("Maker default", "maker", r"\.SetDefault\(false\)", ".SetDefault(true)"),
    Kind("Maker slot renamed", "maker", r'AddInput\(\s*"\w+', r"\g<0>2"),
    Kind("Maker flag dropped", "maker", r"\.AsDispensable\(\)", ""),
    Kind("Maker type", "maker", r"AddAttr<int>", "AddAttr<int64_t>"),
    Kind("sig kernel misspelt", "sig", r'KernelSignature\(\s*"(?!unregistered)\w+', r"\g<0>z"),
    Kind("sig arguments swapped", "sig", r'\{("\w+"), ("\w+")', r"{\2, \1"),
    Kind("comment", "op", r"^  output", "  # 注释: what it gives\n  output", harmless=True),
    Kind("spacing", "op", r"^  (\w+) : ", r"  \1:   ", harmless=True),
    Kind("quoting", "op", r"^(  backward ?: )(\w+)$", r'\1"\2"', harmless=True),
    Kind("folded line", "op", rf"({ARGS}Tensor \w+), ", "\\1,\n    ", harmless=True),
    Kind("block list", "op", r"^(    param ?:) \[(\w+)\]", r"\1\n      - \2", harmless=True),
    Kind(
        "flow map",
        "compat",
        r"^(  inputs ?:)\n    (\w+ : \w+)\n(?!   )",
        r"\1 {\2}\n",
        harmless=True,
    ),
    Kind("C++ comment", "maker", r"AddInput\(", "/* An input. */ AddInput(", harmless=True),
    Kind("C++ line break", "sig", r"KernelSignature\(", "KernelSignature(\n", harmless=True),
]


def targets(clone: Checkout) -> dict[str, list[tuple[Path, str]]]:
    """By sort: each file with the text of an entry, or all of a C++ file, that is in use."""
    operators: list[dict[str, Any]] = clone.ask("show", "--all")
    generated = [
        op for op in operators if op["origin"] == "generated" and "sparse" not in op["path"]
    ]
    names = {op["name"] for op in generated}
    found: dict[str, list[tuple[Path, str]]] = {}

    def entries(path: Path) -> dict[str, str]:
        text = path.read_text()
        return {
            match[1]: match[0]
            for match in re.finditer(r"^- \w+ ?: (\w+).*\n(?: .*\n)*", text, re.M)
        }

    for op in generated:
        path = clone.root / op["path"]
        if path.name in ("ops.yaml", "backward.yaml") and (text := entries(path).get(op["name"])):
            found.setdefault("gradient" if op["is_gradient"] else "op", []).append((path, text))
    for sort in ("compat", "version"):
        path = found["op"][0][0].with_name(f"op_{sort}.yaml")
        found[sort] = [(path, text) for name, text in entries(path).items() if name in names]
    written = [op for op in operators if op["origin"] == "hand-written"]
    makers = {
        clone.root / op["inputs"][0]["path"]
        for op in written
        if op["inputs"] and not op["is_gradient"]
    }
    sigs = {clone.root / call["path"] for op in written for call in op["signatures"]}
    found["maker"] = [(path, path.read_text()) for path in sorted(makers)]
    found["sig"] = [
        (path, path.read_text()) for path in sorted(sigs) if path.name.endswith("_sig.cc")
    ]
    return found


def holds(clone: Checkout, kind: Kind, path: Path, text: str) -> bool:
    whole = path.read_text()
    changed = re.sub(kind.pattern, kind.replacement, text, count=1, flags=re.M)
    path.write_text(whole.replace(text, changed, 1))
    clone.git("add", str(path))
    findings = [
        item for item in clone.ask("check", "--staged")["findings"] if item["severity"] != "note"
    ]
    stopped = any(item["severity"] == "error" for item in findings)
    right = not findings if kind.harmless else stopped
    if not right:
        print(
            f"{kind.name}, in {path.name}:",
            *clone.git("diff", "--cached", "-U0").splitlines()[4:],
            sep="\n  ",
        )
        print(*(f"  {item['severity']}: {item['message']}" for item in findings), sep="\n")
    path.write_text(whole)
    clone.git("add", str(path))
    return right


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=5, help="how many of each kind")
    args = parser.parse_args()
    chooser = random.Random(args.seed)
    results: dict[bool, list[bool]] = {False: [], True: []}
    tried = 0
    with scratch_clone(args.checkout, args.opmigrate) as clone:
        pool = targets(clone)
        for kind in KINDS:
            fitting = [item for item in pool[kind.where] if re.search(kind.pattern, item[1], re.M)]
            tried += bool(fitting) and not kind.harmless
            for path, text in chooser.sample(fitting, min(args.each, len(fitting))):
                results[kind.harmless].append(holds(clone, kind, path, text))
    print(f"{sum(results[False])} of {len(results[False])} mistakes of {tried} kinds are stopped")
    print(f"{sum(results[True])} of {len(results[True])} harmless edits pass")
    sys.exit(not all(results[False] + results[True]))


if __name__ == "__main__":
    main()
