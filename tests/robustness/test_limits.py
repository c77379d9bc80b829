"""Past each limit of docs/limits.md the refusal is clear, and the other files are still checked."""

import os
import resource

import pytest

OP = "paddle/fluid/operators/odd_op.cc"
YAML = "paddle/phi/api/yaml/static_ops.yaml"
MANY = 100_000


def capped():
    # The sanitizers reserve terabytes of address space, and run several times slower.
    sanitized = "ASAN_OPTIONS" in os.environ
    if not sanitized:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    # This only turns a hang into a failure.
    seconds = 200 if sanitized else 20
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def numbered(pattern, count):
    return "".join(pattern.format(i=i, next=i + 1) for i in range(count))


def maker(body, before=""):
    return f"""{before}
class OddOpMaker : public framework::OpProtoAndCheckerMaker {{
  void Make() override {{ {body} }}
}};
REGISTER_OPERATOR(odd, OddOp, OddOpMaker);
"""


def default_of(value, before=""):
    return maker(f'AddAttr<int>("n", "").SetDefault({value});', before)


# The file, what it holds, and words of the refusal.
PAST_A_LIMIT = {
    "file-size": (OP, lambda: " " * (9 << 20), "larger than 8 MiB"),
    "tokens": (OP, lambda: ";" * 3_000_000, "more than 2000000 tokens"),
    "brackets": (OP, lambda: "(" * MANY + ")" * MANY, "nest more than 200"),
    "brackets-in-macro": (
        OP,
        lambda: f"#define F(x) x\n#define A {'F(' * MANY}\nA",
        "nest more than 200",
    ),
    "brackets-from-macros": (
        OP,
        lambda: "#define OPEN namespace a {\n#define SHUT }\n" + "OPEN " * MANY + "SHUT " * MANY,
        "nest more than 200",
    ),
    "ifs": (OP, lambda: "#if A\n" * MANY + "#endif\n" * MANY, "nest too deep"),
    "elifs": (OP, lambda: "#if A\n" + "#elif B\n" * MANY + "#endif\n", "too many arms"),
    "condition": (
        OP,
        lambda: f"#if {'A' * MANY}\n" + '#include "a.h"\n' * MANY + "#endif\n",
        "condition is longer than",
    ),
    "directives": (OP, lambda: "#define A 1\nA;\n" * MANY, "directives"),
    "macro-growth": (
        OP,
        lambda: numbered("#define M{i} M{next} M{next}\n", 60) + "M0",
        "expand to more than",
    ),
    "macro-depth": (OP, lambda: numbered("#define M{i} M{next}\n", 1000) + "M0", "nest too deep"),
    "macro-pasting": (
        OP,
        lambda: "#define P(x) x##x\n#define Q(x) P(x)\n" + "Q(" * 60 + "a" + ")" * 60,
        "expand to more than",
    ),
    "macro-text": (
        OP,
        lambda: f'#define S "{"s" * MANY}"\nconst auto k = S;\n' + "const auto k = S;" * MANY,
        "expand to more than",
    ),
    "declarations": (OP, lambda: "int a;" * 600_000, "declarations"),
    "bodies": (OP, lambda: numbered("KernelSignature F{i}() {{ ? }}\n", 9000), "function bodies"),
    "body-size": (OP, lambda: maker("f();" * 9000), "more than 20000 tokens"),
    "unary-chain": (OP, lambda: default_of("!" * 19_000 + "1"), "nests too deep"),
    "binary-chain": (OP, lambda: default_of("a = " * 9000 + "1"), "nests too deep"),
    "call-chain": (OP, lambda: maker("f" + "()" * 9000 + ";"), "nests too deep"),
    "comma-chain": (OP, lambda: maker("a, " * 9000 + "a;"), "nests too deep"),
    "else-chain": (OP, lambda: maker("if (a) ; else " * 3000 + ";"), "nests too deep"),
    "suppressions": (OP, lambda: "// opmigrate: ignore[source] why\n" * MANY, "suppressions"),
    "yaml-size": (YAML, lambda: "#" * (9 << 20), "larger than 8 MiB"),
    "yaml-levels": (YAML, lambda: "- " * MANY, "nests more than 200"),
    "yaml-brackets": (YAML, lambda: "[" * 8_000_000, "more than 500000"),
    "yaml-flow-items": (YAML, lambda: "- [" + "a," * 4_000_000 + "]", "more than 500000"),
    "yaml-values": (YAML, lambda: "- a\n" * 1_000_000, "more than 500000"),
    "yaml-aliases": (
        YAML,
        lambda: (
            "- op : odd\n  a0 : &a0 x\n" + numbered("  a{next} : &a{next} [*a{i}, *a{i}]\n", 60)
        ),
        "more than 500000",
    ),
    "yaml-alias-cycle": (YAML, lambda: "- &a {op : odd, again : *a}\n", "refers to itself"),
    "yaml-keys": (
        YAML,
        lambda: "- op : odd\n" + numbered("  key{i} : 1\n", MANY),
        "more than 1000 items",
    ),
    "yaml-text": (
        YAML,
        lambda: f"- op : odd\n  args : ({numbered('Tensor x{i}, ', MANY)})\n",
        "longer than",
    ),
    "python-brackets": (
        "setup.py",
        lambda: "headers = " + "[" * 8_000_000,
        "more than 2000000 tokens",
    ),
}

# Within the limits, but a naive reader would loop or grow for ever.
ENDLESS = {
    "base-cycle": "class A : B {}; class B : A {}; class OddOpMaker : A {};"
    "REGISTER_OPERATOR(odd, A, OddOpMaker);",
    "base-growth": numbered("class M{i}Maker : M{next}Maker, M{next}Maker {{}};", 60)
    + "REGISTER_OPERATOR(odd, OddOp, M0Maker);",
    "template-growth": "template <class T> class OddOpMaker : OddOpMaker<P<T, T>> {};"
    "REGISTER_OPERATOR(odd, OddOp, OddOpMaker<int>);",
    "constant-cycle": default_of("kA", "const int kA = kB; const int kB = kA;"),
    "constant-growth": default_of("k0", numbered("const int k{i} = k{next} + k{next};", 60)),
    "recursion": maker('AddInput("X", ""); Make(); Make(); Make();'),
    "value-growth": maker("auto a = b;" + "a = f(a, a);" * 60 + 'AddInput(a, "");'),
    "string-growth": maker('std::string a = "x";' + "a = a + a;" * 60 + 'AddInput(a, "");'),
    "branch-growth": maker(
        "int a = 0;" + numbered("if (c{i}) a = a + 1;", 60) + 'AddAttr<int>("n", "").SetDefault(a);'
    ),
    "loop-growth": maker("for (auto a : {1, 2, 3, 4}) " * 40 + 'AddInput("X", "");'),
    "overflow": default_of("(-9223372036854775807 - 1) / -1 + (1 << 200) + 1 / 0"),
    "include-cycle": '#include "odd_op.cc"\nSOME_MACRO(a);',
    "alternatives": numbered(
        "#if A{i}\nvoid f() {{\n#else\nvoid g() {{ REGISTER;\n#endif\n}}\n", 300
    )
    + ";" * 1_500_000,
    "one-long-line": "REGISTER_X(a);" * 9000 + " " * 7_000_000,
}


def findings_under_cap(checkout, *arguments):
    findings = checkout.findings(*arguments, preexec_fn=capped)
    assert "maker/attribute-mismatch" in [item["rule"] for item in findings]
    return findings


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_refusal_names_the_limit(checkout, name):
    path, content, words = PAST_A_LIMIT[name]
    checkout.write(path, content())
    messages = [
        item["message"]
        for item in findings_under_cap(checkout)
        if item["path"] == path and item["rule"].startswith("source/")
    ]
    assert any(words in message for message in messages), messages[:3]


@pytest.mark.parametrize("name", ENDLESS)
def test_reading_ends(checkout, name):
    checkout.write(OP, ENDLESS[name])
    findings_under_cap(checkout)
    assert checkout.tool("status", status=None, preexec_fn=capped).returncode in (0, 1)


def test_huge_file_is_not_read_whole(checkout):
    with open(checkout.root / OP, "wb") as file:
        file.truncate(4 << 30)
    assert [item for item in findings_under_cap(checkout) if "larger than 8" in item["message"]]


def test_huge_staged_file_is_not_read_whole(checkout):
    checkout.commit()
    with open(checkout.root / OP, "wb") as file:
        file.truncate(600 << 20)
    checkout.run("git", "-c", "core.compression=1", "add", OP)
    (finding,) = checkout.findings("--staged", preexec_fn=capped)
    assert (finding["path"], "larger than 8" in finding["message"]) == (OP, True)


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizers allow no cap on memory")
def test_running_out_of_memory_is_said(checkout):
    for i in range(150):
        with open(checkout.root / f"paddle/fluid/operators/big{i}.h", "wb") as file:
            file.write(b"%d" % i)
            file.truncate(8 << 20)
    assert b"out of memory" in checkout.tool("check", status=2, preexec_fn=capped).stderr
