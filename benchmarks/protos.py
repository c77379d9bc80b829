#!/usr/bin/env python3
"""Compare `opmigrate show` with the op protos of the installed `paddlepaddle` wheel.

Run it with a Python that has the wheel, on a checkout of the same version.
"""

import math
from collections.abc import Iterator
from typing import Any

from checkout import Checkout, argument_parser
from paddle.base import core, framework
from paddle.base.proto import framework_pb2

# By the number of Paddle's AttrType.
TYPES = (
    "int float str int[] float[] str[] bool bool[] BlockDesc* int64_t BlockDesc*[] int64_t[] "
    "double[] VarDesc* VarDesc*[] double Scalar Scalar[]"
).split()
# The framework adds these to every operator.
COMMON = {"op_role", "op_role_var", "op_namescope", "op_callstack", "op_device", "with_quant_attr"}


def same_value(ours: object, theirs: object) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same_value, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-6)
    return bool(ours == theirs)


def compare(kind: str, ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[str]:
    for name in sorted(ours.keys() | theirs.keys()):
        if name not in ours or name not in theirs:
            yield f"{kind} {name} is only in {'the tree' if name in ours else 'the wheel'}"
            continue
        for key in sorted(theirs[name].keys() | ({"default"} & ours[name].keys())):
            mine, real = ours[name].get(key, "absent"), theirs[name].get(key, "absent")
            if not same_value(mine, real):
                yield f"{kind} {name}: {key} is {mine!r}, but {real!r} in the wheel"


def differences(op: dict[str, Any], proto: framework_pb2.OpProto) -> Iterator[str]:
    def built(items: list[dict[str, Any]], real: dict[str, Any]) -> dict[str, Any]:
        """What stands under `#if` is in the wheel or not, as its build had it."""
        return {
            item["name"]: item for item in items if not item["condition"] or item["name"] in real
        }

    for side in ("inputs", "outputs"):
        slots = {
            slot.name: {
                "list": slot.duplicable,
                "optional": slot.dispensable,
                "intermediate": slot.intermediate,
                "extra": slot.extra,
            }
            for slot in getattr(proto, side)
        }
        yield from compare(side[:-1], built(op[side], slots), slots)
    defaults = core.get_op_attrs_default_value(proto.type.encode())
    attributes = {
        item.name: {
            "type": TYPES[item.type],
            "support_tensor": item.support_tensor,
            "extra": item.extra,
        }
        | ({"default": defaults[item.name]} if item.name in defaults else {})
        for item in proto.attrs
        if item.name not in COMMON
    }
    yield from compare("attribute", built(op["attributes"], attributes), attributes)


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    shown = Checkout(args.checkout, args.opmigrate).ask("show", "--all")
    tree = {op["legacy_name"]: op for op in shown if op["origin"] != "yaml-only"}
    protos = framework.get_all_op_protos()
    shared = sorted((proto for proto in protos if proto.type in tree), key=lambda item: item.type)
    agreeing = 0
    for proto in shared:
        found = list(differences(tree[proto.type], proto))
        agreeing += not found
        for difference in found:
            print(f"{proto.type}: {difference}")
    print("only in the wheel:", *sorted(proto.type for proto in protos if proto.type not in tree))
    print(f"{agreeing} of {len(shared)} operators agree ({agreeing / len(shared):.1%})")


if __name__ == "__main__":
    main()
