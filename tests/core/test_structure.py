"""The layers hold: `core` knows no interface, and no two modules import each other."""

import ast
import graphlib
import importlib.util
import subprocess
import sys

from tests.support.server import ROOT


def test_core_never_imports_the_interface():
    check = """
import importlib, pkgutil, sys, core
for module in pkgutil.walk_packages(core.__path__, "core."):
    importlib.import_module(module.name)
print(sorted({"streamlit", "altair", "pages"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True) == "[]\n"


def test_no_import_goes_in_a_circle():
    paths = [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    names = {path: ".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths}
    modules = {name.removesuffix(".__init__"): path for path, name in names.items()}

    def imported_by(path):
        package = names[path].rpartition(".")[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), package
                )
                for alias in node.names:
                    yield (
                        f"{source}.{alias.name}" if f"{source}.{alias.name}" in modules else source
                    )

    graph = {name: set(imported_by(path)) & set(modules) for name, path in modules.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(modules) > 100
