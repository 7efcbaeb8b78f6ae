"""Runs a user's Python solution that is only a function.

harness.py inspect FILE NAME  prints "program" or the function's name, which Python this is, and
                              the modules beside NAME, the file's own name, that it imports
harness.py run FILE FUNCTION  speaks the puzzle's format, with the answers in $OUTPUT_PATH
"""

import os
import sys

READS_INPUT = {"input", "raw_input", "stdin", "fileinput"}


def inspect(source: bytes, name: str) -> str:
    import ast
    import traceback

    try:
        compile(source, name, "exec")
    except (SyntaxError, ValueError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    tree = ast.parse(source)
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for node in ast.walk(tree):
        if getattr(node, "id", None) in READS_INPUT - parameters or getattr(node, "attr", None) == "stdin":
            return "program"
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "open":
            return "program"
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    named = [f.name for f in functions if f.name.lower().replace("_", "") == "countergame"]
    if named or len(functions) == 1:
        return (named or [functions[0].name])[0]
    sys.exit("it reads no input and defines no top-level function counterGame(n)")


def own_modules(source: bytes, folder: str, found: set[str]) -> set[str]:
    import ast

    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and node.module:
            names = [node.module]
        for name in names:
            path = os.path.join(folder, f"{name}.py")
            if f"{name}.py" not in found and os.path.isfile(path):
                found.add(f"{name}.py")
                with open(path, "rb") as file:
                    own_modules(file.read(), folder, found)
    return found


def run(source: bytes, function: str) -> None:
    with open(os.environ["OUTPUT_PATH"], "w", encoding="utf-8") as answers:
        module = sys.modules["solution"] = type(sys)("solution")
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
        run(source, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
