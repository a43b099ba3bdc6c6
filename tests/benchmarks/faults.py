"""The small faults that `mutation.py` plants: one changed operator, constant, name or word each."""

import ast
import copy
import re
from dataclasses import dataclass
from pathlib import Path

OPERATORS = {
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


def both_ways(pairs):
    pairs = [pair.split("/") for pair in pairs.split()]
    return dict(pairs) | {second: first for first, second in pairs}


FUNCTIONS = both_ways("min/max argmin/argmax any/all")
FIELDS = both_ways(
    "kept/trained accuracy_kept/accuracy_last before/after low/high validation/test loss/accuracy "
    "won/lost saved/given_up"
) | {"best": "kept", "stopped": "kept", "train": "validation"}
WORDS = both_ways("less/more lower/higher better/worse cheaper/dearer gain/lose holds/fails")
# Arguments that guard against mistakes, size a cache or lay out a page. None changes a result.
NO_RESULT = re.compile(
    r"frozen|strict|eq|repr|maxsize|max_entries|show_spinner|width|height|gap|margin|step|scale"
    r"|border|horizontal|anchor|required|wrap_lines|expanded|buckets|help"
)
# In a chart's module, these prepare its data. The others only say how that looks.
CHART_DATA = re.compile(r"show_\w+|\w+_(data|frame|axis)|extent|spread_labels|_arrow")


@dataclass(frozen=True)
class Fault:
    path: str
    tree: ast.Module
    node: ast.AST
    replacement: ast.AST
    lines: range  # of the function that holds it, or else of the whole file

    def __str__(self):
        before, after = (ast.unparse(node)[-70:] for node in (self.node, self.replacement))
        return f"{self.path}:{self.node.lineno}: {before} -> {after}"

    def compiled(self):
        """This changes the tree, so call it in a process of the fault's own."""
        fault = self

        class Plant(ast.NodeTransformer):
            def visit(self, node):
                return fault.replacement if node is fault.node else self.generic_visit(node)

        return compile(ast.fix_missing_locations(Plant().visit(self.tree)), self.path, "exec")


def faults_in(path):
    source = Path(path).read_text(encoding="utf-8")
    tree = ast.parse(source)
    for node, function in _nodes(tree, None):
        if "/charts/" in path and not (function and CHART_DATA.fullmatch(function.name)):
            continue
        lines = range(source.count("\n") + 1)
        if function:
            first = min(part.lineno for part in (function, *function.decorator_list))
            lines = range(first, function.end_lineno + 1)
        if (replacement := _with_fault(node, has_sentences="wording" in path)) is not None:
            yield Fault(path, tree, node, replacement, lines)


def _nodes(parent, function):
    """Each node that can change a result, with the outermost function that holds it."""
    for node in ast.iter_child_nodes(parent):
        match node:
            case ast.Expr(value=ast.Constant()):  # a docstring
                continue
            case ast.keyword(arg=str(name)) if NO_RESULT.fullmatch(name):
                continue
            case ast.Call(func=ast.Attribute(value=ast.Name(id="st"), attr="columns")):
                continue
        yield node, function
        yield from _nodes(node, function or (node if isinstance(node, ast.FunctionDef) else None))


def _with_fault(node, has_sentences):
    changed = copy.copy(node)
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            changed.op = OPERATORS[type(op)]()
        case ast.Compare(ops=[op, *others]):
            changed.ops = [OPERATORS[type(op)](), *others]
        case ast.IfExp():
            changed.body, changed.orelse = node.orelse, node.body
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            return operand
        case ast.Constant(value=bool(value)):
            changed.value = not value
        case ast.Constant(value=int(value)):
            changed.value = value + 1
        case ast.Constant(value=float(value)):
            changed.value = 2 * value or 1.0
        case ast.Constant(value=str(text)) if has_sentences and set(text.split()) & set(WORDS):
            changed.value = " ".join(WORDS.get(word, word) for word in text.split(" "))
        case ast.Name(id=name) if name in FUNCTIONS:
            changed.id = FUNCTIONS[name]
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in FUNCTIONS | FIELDS:
            changed.attr = (FUNCTIONS | FIELDS)[name]
        case _:
            return None
    return changed
