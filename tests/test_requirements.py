import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
OURS = {"tdi_core", "pages"}
FROM_EXTRAS = {"distributed", "timm"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_every_imported_library_is_a_requirement():
    files = [ROOT / "app.py", *(path for folder in OURS for path in (ROOT / folder).rglob("*.py"))]
    modules = {name.partition(".")[0] for path in files for name in imported(path)}
    required = set(re.findall(r"(?m)^[\w-]+", (ROOT / "requirements.txt").read_text("utf-8")))
    providers = packages_distributions()
    undeclared = {
        module
        for module in modules - sys.stdlib_module_names - OURS - FROM_EXTRAS
        if required.isdisjoint(name.lower().replace("_", "-") for name in providers[module])
    }
    assert not undeclared
