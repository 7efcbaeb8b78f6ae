"""Runs a user's Python solution: harness.py COPY FILE MODE ...

COPY holds the text of FILE. Each file of code that is loaded is listed in $EVERYN_LOADED.

compile        checks the syntax, and prints which Python this is
program        runs it as __main__
describe       prints its function's name, signature and file, and "main" if it has a __main__ block
function NAME  serves batches, as host.c and winner_loop.c do together
"""

import atexit
import os
import sys

# Importing typing would slow the start of every solution.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Places in the shared memory, in words and bytes as host.hpp and function_runner.cpp have them.
LIBRARIES, FIRST, SIZE, IS_LIST, REACHED = 1, 32, 33, 34, 35
UNREADABLE, RECENT, BLOCK = 288, 384, 1024
WINNERS = RECENT + BLOCK
LIST = WINNERS // 8 + 131072
UNANSWERED = b"\2" * BLOCK

listed: set[str] = set()


def note(path: object) -> None:
    if isinstance(path, str) and path not in listed and os.path.isfile(path):
        listed.add(path)
        with open(os.environ.get("EVERYN_LOADED", os.devnull), "ab") as record:
            record.write(os.fsencode(os.path.abspath(path)) + b"\n")


def note_mapped_files() -> None:
    with open("/proc/self/maps", "rb") as maps:
        for fields in (os.fsdecode(line).rstrip("\n").split(maxsplit=5) for line in maps):
            if "x" in fields[1]:
                note(fields[-1])


def on_audit(event: str, arguments: tuple[object, ...]) -> None:
    if event == "exec":
        note(getattr(arguments[0], "co_filename", None))
    elif event == "import":
        note(arguments[1])
    elif event == "ctypes.dlopen" and isinstance(name := arguments[0], str):
        folders = [""] if "/" in name else os.environ.get("LD_LIBRARY_PATH", "").split(":")
        paths = (os.path.join(folder, name) for folder in folders)
        note(next((path for path in paths if os.path.isfile(path)), None))


def run(source: bytes, path: str, name: str) -> dict[str, object]:
    listed.add(path)
    sys.addaudithook(on_audit)
    note_mapped_files()
    atexit.register(note_mapped_files)
    sys.argv[:] = [path]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    if name != "__main__":
        # A bare function may rely on what the puzzle's own template imports.
        for imported in ("math", "os", "random", "re", "sys"):
            setattr(module, imported, __import__(imported))
    exec(compile(source, path, "exec"), vars(module))
    return vars(module)


def describe(source: bytes, path: str) -> None:
    import inspect

    answer = os.fdopen(os.dup(1), "w", errors="surrogateescape")
    os.dup2(2, 1)
    functions = {name: value for name, value in run(source, path, "solution").items() if callable(value)}
    near = [name for name in functions if name.lower().replace("_", "") == "countergame"]
    own = [name for name, f in functions.items() if inspect.isroutine(f) and f.__module__ == "solution"]
    names = ["counterGame"] if "counterGame" in near else near or own
    if len(near) > 1 and names == near:
        sys.exit(f"it has both {near[0]} and {near[1]}; name the one to check counterGame")
    if len(names) != 1:
        sys.exit("it reads no input and defines no top-level function counterGame(n)")
    function = functions[names[0]]
    defined_in = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_filename", path)
    print(names[0], f"{names[0]}{inspect.signature(function)}", defined_in, sep="\n", file=answer)
    if "__main__" in compile(source, path, "exec").co_consts:
        print("main", file=answer)
    answer.close()


def serve(solve: "Callable[[int], object]", memory: int, length: int, bell: int) -> None:
    import mmap

    shared = mmap.mmap(memory, length)
    words = memoryview(shared).cast("Q")
    winner = {"Richard": 0, "Louise": 1}
    digits = bytes.maketrans(b"\0\1", b"01")

    def answer() -> None:
        size = words[SIZE]
        values = words[LIST : LIST + size] if words[IS_LIST] else range(words[FIRST], words[FIRST] + size)
        for start in range(0, size, BLOCK):
            block = values[start : start + BLOCK]
            for place, n in enumerate(block, RECENT):
                name = str(solve(n)).strip()
                if name not in winner:
                    shared[UNREADABLE:RECENT] = name.encode(errors="replace")[:95].ljust(96, b"\0")
                    return
                shared[place] = winner[name]
            bits = int(shared[RECENT : RECENT + len(block)][::-1].translate(digits), 2)
            shared[WINNERS + start // 8 : WINNERS + (start + BLOCK) // 8] = bits.to_bytes(BLOCK // 8, "little")
            shared[RECENT:WINNERS] = UNANSWERED
            words[REACHED] = start + len(block)

    while os.write(bell, b"\0") and os.read(bell, 1):
        answer()
        words[LIBRARIES] = len(listed)


def main(copy: str, path: str, mode: str, *more: str) -> None:
    with open(copy, "rb") as file:
        source = file.read()
    if mode == "compile":
        sys.tracebacklimit = 0
        compile(source, path, "exec")
        print(sys.executable)
    elif mode == "program":
        run(source, path, "__main__")
    elif mode == "describe":
        describe(source, path)
    else:
        solve = run(source, path, "solution")[more[0]]
        assert callable(solve)
        serve(solve, *map(int, more[1:]))


if __name__ == "__main__":
    main(*sys.argv[1:])
