"""Plants one small fault at a time in the rule, the sweep, the comparison and the advice, and
counts how many the tests catch. Each fault lives in a forked process, so this needs Unix."""

import ast
import copy
import importlib.machinery
import os
import signal
import sys
from pathlib import Path

import pandas  # noqa: F401 (imported before forking, since it is slow to)
import pyarrow.parquet  # noqa: F401
import pytest

TARGETS = {
    "rule": (["core/stopping.py"], ["stopping"]),
    "sweep": (["core/sweep.py"], ["stopping"]),
    "comparison": (
        sorted(map(str, Path("core/search/compare").glob("[a-z]*.py"))),
        ["compare", "replay"],
    ),
    "advice": (
        [f"core/logs/{own}.py" for own in ("advice", "recommendation", "diagnosis", "companions")],
        ["diagnosis", "companions", "advice"],
    ),
}
SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
OPPOSITES = {
    "min": "max",
    "max": "min",
    "argmin": "argmax",
    "argmax": "argmin",
    "any": "all",
    "all": "any",
}


def fault(node):
    """The node with one fault, or None."""
    changed = copy.deepcopy(node)
    match changed:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            changed.op = SWAPS[type(op)]()
        case ast.Compare(ops=ops):
            ops[0] = SWAPS[type(ops[0])]()
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            return operand
        case ast.Constant(value=bool(value)):
            changed.value = not value
        case ast.Constant(value=int(value)):
            changed.value = value + 1
        case ast.Constant(value=float(value)):
            changed.value = 2 * value or 1.0
        case ast.Name(id=name) if name in OPPOSITES:
            changed.id = OPPOSITES[name]
        case ast.Attribute(attr=name) if name in OPPOSITES:
            changed.attr = OPPOSITES[name]
        case _:
            return None
    return changed


def mutants(path):
    tree = ast.parse(Path(path).read_text(encoding="utf-8"))
    # `frozen=True` and `strict=True` guard against mistakes, and change no result.
    guards = {
        own.value
        for own in ast.walk(tree)
        if isinstance(own, ast.keyword) and own.arg in ("frozen", "strict", "eq", "repr")
    }
    for node in ast.walk(tree):
        if node not in guards and (changed := fault(node)) is not None:
            yield tree, node, changed


def run_with_fault(path, tree, node, changed, tests):
    class Plant(ast.NodeTransformer):
        def visit(self, visited):
            return changed if visited is node else self.generic_visit(visited)

    code = compile(ast.fix_missing_locations(Plant().visit(tree)), path, "exec")
    loader = importlib.machinery.SourceFileLoader
    get_code = loader.get_code
    loader.get_code = lambda self, name: code if self.path.endswith(path) else get_code(self, name)
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:
        os.dup2(silence, stream)
    signal.alarm(60)
    files = [f"tests/core/test_{own}.py" for own in tests]
    quick = ["-k", "not between_seeds and not every_cut_run"]  # those two train networks
    options = ["-xq", "--noconftest", "--tb=no", "-p", "no:cacheprovider", *quick]
    os._exit(pytest.main([*options, *files]))


def main(subjects):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for subject in subjects:
        (paths, tests), running, survivors, count = TARGETS[subject], {}, [], 0

        def reap():
            pid, status = os.wait()
            survivors.extend([] if status else [running[pid]])  # noqa: B023
            del running[pid]  # noqa: B023

        for path in paths:
            for tree, node, changed in mutants(path):
                if len(running) == os.cpu_count():
                    reap()
                pid = os.fork() or run_with_fault(path, tree, node, changed, tests)
                running[pid] = (
                    f"{path}:{node.lineno}:{node.col_offset}: {ast.unparse(changed)[:70]}"
                )
                count += 1
        while running:
            reap()
        print(
            *sorted(survivors),
            f"{subject}: {count - len(survivors)} of {count} caught",
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:] or TARGETS)
