"""What is public in this build. Run as a program, it prints the names that no names.txt lists.

A line of such a file is a kind, a subject, and names that the subject has. An argument of a Python
function is its position if it has one, its keyword if it has one, and its default: `3:dtype=None`.
"""

import inspect
import json
import os
import pkgutil
import re
import subprocess
import textwrap
from pathlib import Path

import strop

HERE = Path(__file__).parent

# Programs get the instances of the other classes from functions.
CONSTRUCTED = ("Builder", "DeviceBuffer", "Expr", "Module", "Reducer")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def declared_in(scope, subject):
    public = scope.get("tagUsed") != "class"
    for node in scope.get("inner", []):
        kind, name = node["kind"], node.get("name")
        if kind == "AccessSpecDecl":
            public = node["access"] == "public"
        if not public or not name or node.get("isImplicit") or name == "detail":
            continue
        if "parentDeclContextId" in node:  # A member that is defined outside its class.
            continue
        if "Constructor" in kind or "Specialization" in kind or kind == "TemplateTypeParmDecl":
            continue
        if kind.endswith("Decl") and name != scope["name"]:
            yield subject, name.replace(" ", "_")
        if kind in ("CXXRecordDecl", "EnumDecl"):
            yield from declared_in(node, f"{subject}::{name}")


def cpp_names():
    api = HERE.parents[1] / "api"
    dump = ("-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=strop::dsl")
    headers = [f"-include{header}" for header in sorted(api.glob("strop/*.h"))]
    flags = ("-std=c++20", "-fsyntax-only", f"-I{api}", *headers, *dump)
    trees = output_of(os.environ["CXX"], *flags, "-xc++", os.devnull)
    for tree in json.loads("[" + trees.replace("\n}\n{", "},{") + "]"):
        if tree["name"] == "dsl":
            yield from declared_in(tree, "dsl")


def arguments_of(function, subject, is_method=False):
    parameters = list(inspect.signature(function).parameters.values())[is_method:]
    for position, each in enumerate(parameters, 1):
        name = {
            each.POSITIONAL_ONLY: f"{position}:",
            each.POSITIONAL_OR_KEYWORD: f"{position}:{each.name}",
            each.VAR_POSITIONAL: f"{position}:*",
            each.KEYWORD_ONLY: each.name,
            each.VAR_KEYWORD: "**",
        }[each.kind]
        yield subject, name if each.default is each.empty else f"{name}={each.default!r}"


def members_of(owner, subject):
    names = {*dir(owner), *getattr(owner, "__annotations__", ())}
    if not issubclass(owner, strop.Type | strop.Error):  # These have no source.
        names.update(re.findall(r"\bself\.(\w+)(?::.*)? = ", inspect.getsource(owner)))
    for name in names.difference(dir(Exception)):
        member = inspect.getattr_static(owner, name, None)
        if not name.startswith("_"):
            yield subject, name
        elif name != "__call__":
            continue
        if inspect.isfunction(member) or isinstance(member, staticmethod):
            is_method = inspect.isfunction(member)
            yield from arguments_of(getattr(owner, name), f"{subject}.{name}", is_method)
    if owner.__name__ in CONSTRUCTED:
        yield from arguments_of(owner.__init__, f"{subject}.__init__", is_method=True)


def python_names():
    modules = [module.name for module in pkgutil.iter_modules(strop.__path__)]
    for name in {*dir(strop), *strop.__all__, *modules}:
        if name.startswith("_"):
            continue
        yield "strop", name
        value = getattr(strop, name, None)
        if inspect.isclass(value):
            yield from members_of(value, f"strop.{name}")
        elif inspect.isfunction(value):
            yield from arguments_of(value, f"strop.{name}")
    for name in strop._options.Options.__annotations__:
        yield "options", name
    for owner in (strop._plan.Workload, strop._plan.Skipped):
        yield from members_of(owner, f"Plan.{owner.__name__}")


def command_names(*words):
    subject = ".".join(["strop", *words])
    text = output_of(os.environ["STROP_PROGRAM"], *words, "--help")
    for flag in re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE):
        yield subject, flag
    commands = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        yield subject, command
        yield from command_names(*words, command)


def op_names():
    for op in json.loads(output_of(os.environ["STROP_PROGRAM"], "ops", "--json")):
        order = [each["name"] for each in op["inputs"] + op["outputs"]] + op["sizes"]
        yield op["name"], f"({','.join(order)})"
        for parameter in op["parameters"]:
            yield op["name"], f"{parameter['name']}={parameter['default']}".replace(" ", "_")


def current():
    kinds = {"c++": cpp_names, "python": python_names, "command": command_names, "op": op_names}
    return {(kind, *name) for kind, names in kinds.items() for name in names()}


def listed():
    lines = [line for path in HERE.glob("*/names.txt") for line in path.read_text().splitlines()]
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return {(kind, subject, name) for kind, subject, *names in rows for name in names}


def as_text(names):
    groups = {}
    for kind, subject, name in sorted(names):
        groups.setdefault(f"{kind} {subject} ", []).append(name)
    return "\n".join(
        textwrap.fill(
            " ".join(group),
            100,
            initial_indent=head,
            subsequent_indent=head,
            break_on_hyphens=False,
        )
        for head, group in groups.items()
    )


if __name__ == "__main__":
    print(as_text(current() - listed()))
