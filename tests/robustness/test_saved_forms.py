"""However the files were saved, the findings are the same and the patches apply."""

import re

import pytest
from conftest import Checkout

import yaml

CHINESE = "算子的功能"


def commented(encoding):
    def save(path, content):
        if path.endswith(".yaml"):
            return re.sub(rb"(?m)^- ", f"# {CHINESE}\n- ".encode(encoding), content)
        content = content.replace(b"    return ", f"    /* {CHINESE} */ return ".encode(encoding))
        return f"// {CHINESE}\n".encode(encoding) + content

    return save


def restyled(scalars=None, flow_from=None, **layout):
    """`flow_from` is the depth at which YAML's collections go into brackets."""

    def restyle(node, depth):
        if isinstance(node, yaml.ScalarNode):
            node.style = scalars if node.tag.endswith(":str") else None
            return
        node.flow_style = flow_from is not None and depth >= flow_from
        for item in node.value:
            for child in item if isinstance(item, tuple) else [item]:
                restyle(child, depth + 1)

    def save(path, content):
        root = yaml.compose(content) if path.endswith(".yaml") else None
        if root is None:
            return content
        restyle(root, 0)
        return yaml.serialize(root, **{"width": 1000} | layout).encode()

    return save


def only(suffixes, change):
    return lambda path, content: change(content) if path.endswith(suffixes) else content


FORMS = {
    "crlf": lambda _, content: content.replace(b"\n", b"\r\n"),
    "bom": lambda _, content: b"\xef\xbb\xbf" + content,
    "no-final-newline": lambda _, content: content.rstrip(b"\n"),
    "notepad": lambda _, content: b"\xef\xbb\xbf" + content.rstrip(b"\n").replace(b"\n", b"\r\n"),
    "trailing-spaces": lambda _, content: content.replace(b"\n", b"  \n"),
    "blank-lines": lambda _, content: b"\n\n" + re.sub(rb"(?<!,)\n", b"\n\n", content),
    "tabs": only((".cc", ".cu", ".h"), lambda content: content.replace(b"\n  ", b"\n\t")),
    "utf8-comments": commented("utf-8"),
    "gbk-comments": commented("gbk"),
    "no-space-before-colon": only(".yaml", lambda content: content.replace(b" :", b":")),
    "document-start": only(".yaml", lambda content: b"---\n" + content),
    "block-style": restyled(),
    "single-quotes": restyled("'"),
    "double-quotes": restyled('"'),
    "folded-lines": restyled(width=24),
    "flow-values": restyled(flow_from=2),
    "flow-entries": restyled(flow_from=1),
}


def marked(checkout, place):
    """The text that a place's line and columns point at."""
    content = (checkout.root / place["path"]).read_bytes()
    line = content.decode("utf-8-sig", "surrogateescape").split("\n")[place["line"] - 1]
    return line[place["column"] - 1 : place["end_column"] - 1].strip("'\"")


def essence(checkout):
    return sorted(
        (
            item["rule"],
            item["severity"],
            item["message"],
            [marked(checkout, place) for place in [item, *item["related"]]],
        )
        for item in checkout.findings()
    )


def meaning(checkout):
    return {
        path: yaml.safe_load(content.decode("utf-8-sig", "ignore"))
        for path, content in checkout.contents().items()
        if path.endswith(".yaml")
    }


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("plain") / "Paddle")
    before = essence(checkout), checkout.states()
    assert {"trim_sr", "0.01f"} <= {item[3][0] for item in before[0]}
    checkout.tool("migrate", "blend", "damp", "--write")
    return before, (essence(checkout), checkout.states()), meaning(checkout)


def expect_plain_results(checkout, plain):
    before, after, entries = plain
    assert (essence(checkout), checkout.states()) == before
    checkout.commit()
    patch = checkout.tool("migrate", "blend", "damp").stdout
    checkout.run("git", "apply", "--whitespace=nowarn", input=patch)
    assert (essence(checkout), checkout.states()) == after
    assert meaning(checkout) == entries

    patched = checkout.contents()
    checkout.run("git", "reset", "--quiet", "--hard")
    checkout.tool("migrate", "blend", "damp", "--write")
    assert checkout.contents() == patched


@pytest.mark.parametrize("form", FORMS)
def test_form_changes_nothing(checkout, plain, form):
    for path, content in checkout.contents().items():
        if path.startswith("paddle/"):
            checkout.write(path, FORMS[form](path, content))
    expect_plain_results(checkout, plain)


def test_migration_keeps_crlf(checkout):
    for path, content in checkout.contents().items():
        checkout.write(path, FORMS["crlf"](path, content))
    checkout.tool("migrate", "blend", "damp", "--write")
    assert not [path for path, text in checkout.contents().items() if re.search(b"(?<!\r)\n", text)]


@pytest.mark.parametrize("name", ["my ops", "算子 é", 'it\'s "$(x)" 100%'])
def test_odd_paths_change_nothing(tmp_path, plain, name):
    checkout = Checkout(tmp_path / name / name)
    for folder, file in [
        ("fluid/operators", "blend_op.cc"),
        ("fluid/operators", "trim_op.cc"),
        ("phi/ops/compat", "trim_sig.cc"),
    ]:
        old = checkout.root / "paddle" / folder
        (old / name).mkdir(exist_ok=True)
        (old / file).rename(old / name / file)
    assert f"paddle/phi/ops/compat/{name}/trim_sig.cc" in [
        item["path"] for item in checkout.findings()
    ]
    expect_plain_results(checkout, plain)


def test_caret_stands_under_wide_characters(checkout):
    sig = "paddle/phi/ops/compat/trim_sig.cc"
    checkout.replace(sig, "    return ", f"    /* {CHINESE} */ return ")
    lines = checkout.tool("check", status=1).stdout.decode().splitlines()
    at = next(i for i, line in enumerate(lines) if CHINESE in line)
    assert lines[at + 1].index("^") == lines[at].index('"trim_sr"') + len(CHINESE)


@pytest.mark.parametrize(
    "path", ["paddle/fluid/operators/damp_op.cc", "paddle/phi/api/yaml/static_ops.yaml"]
)
@pytest.mark.parametrize(
    "encoding, line_end, words",
    [("utf-16", "\n", "UTF-16"), ("utf-16", "\r\n", "UTF-16"), ("utf-8", "\r", "CR alone")],
)
def test_unreadable_form_is_refused_by_name(checkout, path, encoding, line_end, words):
    text = (checkout.root / path).read_text()
    checkout.write(path, text.replace("\n", line_end).encode(encoding))
    assert [
        item for item in checkout.findings() if item["path"] == path and words in item["message"]
    ]
