"""Runs a user's Python solution that is only a function.

harness.py inspect FILE NAME  prints "program" or the function's name, which Python this is, and
                              the modules beside NAME, the file's own name, that it imports
harness.py run FILE FUNCTION  speaks the puzzle's format, with the answers in $OUTPUT_PATH
"""

import os
import sys

READS_INPUT = {"input", "raw_input", "stdin", "__stdin__", "fileinput"}
READS_FILE = {"open", "fdopen", "FileIO", "read", "readv", "mmap"}


def may_read_input(source: bytes) -> bool:
    """In doubt it says yes: to run a program as a function would leave its own parsing unchecked."""
    import ast

    nodes = list(ast.walk(ast.parse(source)))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in READS_INPUT - parameters:
            return True
        if isinstance(node, ast.Attribute) and node.attr in READS_INPUT:
            return True
        if isinstance(node, ast.alias) and node.asname and node.name in READS_INPUT | READS_FILE:
            return True
        if isinstance(node, ast.ImportFrom) and node.module == "fileinput":
            return True
        if isinstance(node, ast.Constant) and node.value in ("stdin", "/dev/stdin"):
            return True
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None)) in READS_FILE:
            writes = any(getattr(argument, "value", None) in ("w", "a", "wb", "ab") for argument in node.args[1:2])
            if not writes and ast.unparse(node.func) != "os.open":
                return True
    return False


def inspect(source: bytes, name: str) -> str:
    import ast
    import traceback

    try:
        compile(source, name, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    if may_read_input(source):
        return "program"
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    named = [f.name for f in functions if f.name.lower().replace("_", "") == "countergame"]
    if named or len(functions) == 1:
        return (named or [functions[0].name])[0]
    sys.exit("it reads no input and defines no top-level function counterGame(n)")


def own_modules(source: bytes, folder: str, found: set[str], package: str = "") -> set[str]:
    import ast

    names: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = os.path.normpath(os.path.join(package, *[".."] * (node.level - 1))) if node.level else "."
            if not start.startswith(".."):
                names += [f"{start}/{node.module or ''}/{alias.name}" for alias in node.names]
    for name in names:
        parts = name.replace(".", " ").replace("/", " ").split()
        stems = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
        for module in (stem + ending for stem in stems for ending in (".py", "/__init__.py")):
            if module not in found and os.path.isfile(os.path.join(folder, module)):
                found.add(module)
                with open(os.path.join(folder, module), "rb") as file:
                    own_modules(file.read(), folder, found, os.path.dirname(module))
    return found


def run(source: bytes, path: str, function: str) -> None:
    with open(os.environ["OUTPUT_PATH"], "w", encoding="utf-8") as answers:
        module = sys.modules["solution"] = type(sys)("solution")
        module.__file__ = path
        # The puzzle's own template imports these.
        for name in ("math", "os", "random", "re", "sys"):
            setattr(module, name, __import__(name))
        exec(compile(source, "solution", "exec"), vars(module))
        solve = getattr(module, function)
        for n in sys.stdin.read().split()[1:]:
            answers.write(f"{solve(int(n))}\n")


def main(mode: str, path: str, name: str) -> None:
    with open(path, "rb") as file:
        source = file.read()
    if mode == "inspect":
        print(inspect(source, name), sys.executable, " ".join(sys.version.split()), sep="\n")
        print(*sorted(own_modules(source, os.path.dirname(name), set())), sep="\n")
    else:
        run(source, path, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
