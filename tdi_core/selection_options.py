"""A selection as the command line spells it."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from tdi_core.results.selection import LISTS, Selection

VALUES = {"origin": "CODE", "language": "CODE"}
ENDS = {"start": "--from", "end": "--to"}


def selecting(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes a `selection` the options that make one."""
    types: dict[str, Any] = {
        name: Annotated[list[str] | None, Option(metavar=VALUES.get(name, "NAME"))] for name in LISTS
    }
    for name, flag in ENDS.items():
        types[name] = Annotated[str | None, Option(flag, metavar="DATE", help="A year, a month or a day.")]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        selection = Selection(**{name: given.pop(name) for name in types})
        command(selection=selection, **given)

    own = [one for one in inspect.signature(command).parameters.values() if one.name != "selection"]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in types.items()
    ]
    run.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in own + added}
    return run
