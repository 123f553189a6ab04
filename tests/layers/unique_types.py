"""Fails if two of the product's files define a type of one name.

Layers do not see each other's headers, so the compiler cannot tell. The linker then keeps one of
the two destructors, and uses it for both.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ("api", "core", "db", "measure", "search", "tools", "ui")
NAMESPACE = re.compile(r"(?:inline )?namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:struct|class|union|enum class|enum) (?:[A-Z_]{4,} )?([\w:]+)[^;]*\{")


def shared_types(path: Path) -> Iterator[str]:
    """The full names of the outermost types that are in no unnamed namespace."""
    scopes: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if opened := NAMESPACE.match(line):
            scopes.append(opened[1])
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif (defined := DEFINITION.match(line)) and "" not in scopes:
            yield "::".join([*scopes, defined[1]])


def main() -> int:
    root = Path(__file__).parents[2]
    places: dict[str, set[str]] = defaultdict(set)
    for folder in FOLDERS:
        for path in (root / folder).rglob("*"):
            if path.suffix in (".h", ".cpp"):
                for name in shared_types(path):
                    places[name].add(str(path.relative_to(root)))
    clashes = {name: files for name, files in places.items() if len(files) > 1}
    for name, files in clashes.items():
        print(f"{name} is defined in {' and '.join(sorted(files))}")
    return 1 if clashes or not places else 0


if __name__ == "__main__":
    sys.exit(main())
