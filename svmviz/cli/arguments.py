"""What can be typed."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from svmviz import __version__
from svmviz.engine.model_type import MODEL_TYPES
from svmviz.engine.registry import PENALTIES, SCHEDULES, SOLVERS
from svmviz.errors import InputError

PICTURES = (".png", ".svg", ".pdf")
SIDES = range(100, 10_001)
_ABOUT = {
    "window": "See support vector machines: open the window, on a scene or a data file if one is given.",
    "fit": "Solve with no window and print a report.",
    "render": "Draw the canvas to a file, with no display.",
}
_COMMANDS = """other commands, each with its own --help:
  svmviz fit FILE [--json]      solve with no window and print a report
  svmviz render FILE -o OUT     draw the canvas to .png, .svg or .pdf"""
_STATUSES = "exit status: 0 with a model, 1 when a hard margin has no solution, 2 for bad input"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}; see {self.prog} --help.")


def _number(text: str) -> float:
    try:
        return float(text.replace("∞", "inf").replace("−", "-"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number") from None


def _gamma(text: str) -> float | str:
    return text if text in ("scale", "auto") else _number(text)


def _columns(text: str) -> list[str]:
    import csv  # a name with a comma in it is quoted, as in the file

    if names := [name.strip() for name in next(csv.reader([text.replace("\n", " ")])) if name.strip()]:
        return names
    raise argparse.ArgumentTypeError("it names no column")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)
    if not match or not all(int(side) in SIDES for side in match.groups()):
        raise argparse.ArgumentTypeError(f"{text!r} is not WxH with sides from {SIDES[0]} to {SIDES[-1]:,}")
    return int(match[1]), int(match[2])


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in PICTURES:
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .png, .svg or .pdf")
    return Path(text)


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the model (a scene has its own defaults)").add_argument
    losses = list(dict.fromkeys(loss for model_type in MODEL_TYPES.values() for loss in model_type.losses))
    add("--task", choices=list(MODEL_TYPES), help="by default the file decides")
    add("--kernel", help="linear, poly, rbf (default), laplacian, sigmoid, or an expression")
    add("-C", type=_number, help="the cost of slack (default 1); inf is the hard margin")
    add("--gamma", type=_gamma, help="a number, scale (default) or auto")
    add("--degree", type=_whole, help="of poly (default 3)")
    add("--coef0", type=_number, help="of poly and sigmoid (default 0)")
    add("--solver", choices=list(SOLVERS), help="default smo")
    add("--tol", type=_number, help="the bound on the KKT violation and the relative gap (default 1e-6)")
    add("--loss", choices=losses, help="default hinge, or epsilon in regression")
    add("--penalty", choices=PENALTIES, help="default l2")
    add("--epsilon", type=_number, help="half the width of the regression tube (default 0.1)")
    add("--step-size", type=_number, metavar="ETA", help="of sgd; by default chosen from the data")
    add("--schedule", choices=SCHEDULES, help="of sgd's step size (default decay)")
    add("--epochs", type=_whole, help="of sgd; by default chosen from the data")
    add("--random-state", type=_whole, metavar="SEED", help="of sgd (default 0)")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a data file (a column is a name or a number from 1)").add_argument
    add("--label", metavar="COLUMN", help="the column of classes, targets or grades")
    add("--features", type=_columns, metavar="A,B", help="the columns to learn from")
    add("--positive", metavar="CLASS", help="the class that is +1")
    add("--negative", metavar="CLASS", help="the class that is −1; by default all the others")
    add("--standardize", action="store_true", help="scale each feature to mean 0 and variance 1")
    add("--project", action="store_true", help="use the first two principal components")
    add("--sheet", help="the sheet of a workbook")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--header", choices=("yes", "no"), help="whether the first row names the columns")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250; by default detected")


def _parser(command: str) -> argparse.ArgumentParser:
    window = command == "window"
    parser = _Parser(
        prog="svmviz" if window else f"svmviz {command}",
        usage=f"%(prog)s {'[FILE]' if window else 'FILE'} [options]{' -o OUT' * (command == 'render')}",
        description=_ABOUT[command] + (f"\n\n{_COMMANDS}" if window else ""),
        epilog=None if window else _STATUSES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs="?" if window else None, help="a scene or a data file")
    if window:
        add("--version", action="version", version=f"svmviz {__version__}")
        add("--lesson", metavar="N", help="open a lesson, by its number or its file")
    elif command == "fit":
        add("--json", action="store_true", help="print one JSON object")
    else:
        add("-o", "--output", type=_picture, required=True, metavar="OUT", help="a .png, .svg or .pdf file")
        add("--size", type=_size, default=(1200, 900), metavar="WxH", help="in pixels (default 1200x900)")
        add("--theme", choices=("light", "dark"), default="light", help="default light")
    _add_model(parser)
    _add_reading(parser)
    return parser


def _join_negatives(arguments: Sequence[str]) -> list[str]:
    """argparse takes -1e-3 for an option unless it is tied to its own."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"-C|--[\w-]+", joined[-1]) and re.match(r"-([\d.]|inf)", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    named = bool(arguments) and arguments[0] in ("fit", "render")
    return _parser(arguments[0] if named else "window").parse_args(_join_negatives(arguments[named:]))
