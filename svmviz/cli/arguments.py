"""The command-line arguments."""

import argparse
import json
import re
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NoReturn

from svmviz import __version__
from svmviz.cli import homework, web
from svmviz.draw.viewport import Limits, is_drawable
from svmviz.engine.kernels.registry import KERNELS
from svmviz.engine.ranges import Boolean, Expression, Integer, Options, Real
from svmviz.engine.selection.folds import FOLDS, LEAVE_ONE_OUT, FoldCount
from svmviz.engine.selection.metrics import SCORES
from svmviz.engine.training.parameters import DEFAULTS, PARAMETERS, Parameter
from svmviz.errors import InputError
from svmviz.scene.layers import LAYERS

PICTURES = (".png", ".svg", ".pdf")
SIDES = range(100, 10_001)
_ABOUT = {
    "window": "See support vector machines: open the window, on a scene or a data file if one is given.",
    "fit": "Solve with no window and print a report.",
    "render": "Draw the canvas or another view to a file, with no display.",
    "predict": "Train on one file, and save every row and column of another with its prediction.",
    "search": "Vary one or two settings, and print the table of scores.",
}
_USAGES = {
    "window": "[FILE] [options]",
    "fit": "FILE [options]",
    "render": "FILE [options] -o OUT",
    "predict": "FILE [NEW] [options] -o OUT",
    "search": "FILE --vary NAME=A,B,... [--vary NAME=A,B,...] [options]",
}
_COMMANDS = """other commands, each with its own --help:
  svmviz fit FILE [--json]      solve with no window and print a report
  svmviz render FILE -o OUT     draw a view to .png, .svg or .pdf
  svmviz predict FILE NEW ...   save the rows of NEW with their predictions
  svmviz search FILE --vary ... print the score for each value of a setting
  svmviz sheets ... -o DIR      write a homework sheet for each student, and a key
  svmviz mark DIR FILE -o OUT   mark the responses to those sheets
  svmviz handout LESSON -o OUT  write a lesson as a handout or slides
  svmviz site [FILE] -o DIR     write a web site that needs no install
  svmviz link FILE --site URL   print the address that opens a scene there"""
_PLAIN_COMMANDS = homework.ARGUMENTS | web.ARGUMENTS  # they take no settings
_FILE_DEFAULTS = {
    "task": "",
    "loss": "",
    "project": "",
    "missing": "median",
    "categories": "one-hot",
    "scale": "standard where the columns' spreads or offsets differ, otherwise none",
    "C": "1; in regression, the target's standard deviation",
    "epsilon": "a tenth of the target's standard deviation",
}
_STATUSES = "exit status: 0 with a model, 1 when a hard margin has no solution, 2 for bad input"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}; see {self.prog} --help.")


def _number(parameter: Parameter, text: str) -> float | str:
    whole = isinstance(parameter.range, Integer)
    if text in parameter.words:
        return text
    try:
        return int(text) if whole else float(text.replace("∞", "inf").replace("−", "-"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a {'whole ' * whole}number") from None


def flag_of(setting: str) -> str:
    return f"-{setting}" if len(setting) == 1 else f"--{setting.replace('_', '-')}"


def fold_count(text: str) -> FoldCount:
    if text.strip().lower() == LEAVE_ONE_OUT:
        return LEAVE_ONE_OUT
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()) or int(text) < 2:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a whole number of at least 2 nor loo")
    return int(text)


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


def _layers(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names:
        if name not in LAYERS:
            raise argparse.ArgumentTypeError(f"{name!r} is no layer; choose from {', '.join(LAYERS)}")
    return names


def _limits(text: str) -> Limits:
    try:
        left, right, bottom, top = (float(part.replace("−", "-")) for part in text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not four numbers: left, right, bottom, top") from None
    if not is_drawable((left, right, bottom, top)):
        raise argparse.ArgumentTypeError(f"{text!r} needs finite numbers with left < right and bottom < top")
    return left, right, bottom, top


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in PICTURES:
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .png, .svg or .pdf")
    return Path(text)


def _view(text: str) -> str:
    from svmviz.views.registry import all_views

    if text not in all_views():
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(all_views())}")
    return text


def _option(text: str) -> tuple[str, object]:
    """The value is JSON, as in a scene, or else a word."""
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE, such as picture=3d")
    try:
        return name, json.loads(value)
    except (ValueError, RecursionError):
        return name, value


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the model (a scene has its own defaults)").add_argument
    for name, parameter in PARAMETERS.items():
        if not parameter.is_public:
            continue
        flag, allowed = flag_of(name), parameter.range
        about = parameter.explanation
        if name in _FILE_DEFAULTS:
            about += _FILE_DEFAULTS[name] and f" Default: {_FILE_DEFAULTS[name]}."
        elif DEFAULTS.get(name) is not None:
            about += f" Default: {DEFAULTS[name]}."
        if isinstance(allowed, Options):
            add(flag, choices=[*parameter.words, *allowed.explanations], help=about)
        elif isinstance(allowed, Boolean):
            add(flag, action="store_true", help=about)
        elif isinstance(allowed, Real | Integer):
            add(flag, type=partial(_number, parameter), help=about)
        elif isinstance(allowed, Expression):
            add(flag, help=f"{about} One of {', '.join(KERNELS)}, or an expression.")
        else:
            add(flag, help=about)
    add("--standardize", dest="scale", action="store_const", const="standard", help="--scale standard")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a data file (a column is a name or a number from 1)").add_argument
    add("--label", metavar="COLUMN", help="the column of classes, targets or grades")
    add("--features", type=_columns, metavar="A,B", help="the columns to learn from")
    add("--positive", metavar="CLASS", help="the class that is +1")
    add("--negative", metavar="CLASS", help="the class that is −1; by default all the others")
    add("--labels", type=Path, metavar="FILE", help="a label for each row, if the table has none")
    add("--test", type=Path, metavar="FILE", help="test points, whose columns are matched by name")
    add("--test-labels", type=Path, metavar="FILE", help="a label for each row of the test file")
    about = "a grid with the features, prob = P(+1) and optionally marginal; or a true curve, such as sin(x1)"
    add("--truth", metavar="FILE|EXPRESSION", help=about)
    add("--sheet", help="the sheet of a workbook")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--header", choices=("yes", "no"), help="whether the first row names the columns")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250; by default detected")


def _add_sweep(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(
        f"{title} (a list is such as 0.1,1,10 or 2^-5,2^-3,...,2^15)"
    ).add_argument
    about = "a numeric setting or train_size, and its values; give it once or twice"
    add("--vary", action="append", metavar="NAME=LIST", help=about)
    add("--score", choices=SCORES, help="the error (the default), the balanced error, F1 or the ROC AUC")
    add("--repeats", type=int, metavar="N", help="shuffle the folds, or draw generated points, N times")
    add("--on", choices=("cv", "test"), help="score by cross-validation (the default) or on the test points")
    add("--folds", type=fold_count, metavar="K", help=f"the number of folds (default {FOLDS}), or loo")


def _add_search(parser: argparse.ArgumentParser) -> None:
    _add_sweep(parser, "the grid")
    group = parser.add_argument_group("short for --vary")
    add_width = group.add_mutually_exclusive_group().add_argument
    group.add_argument("--Cs", metavar="LIST", help="the values of C, for a table of C against γ")
    add_width("--gammas", metavar="LIST", help="the values of γ in that table")
    add_width("--sigmas", metavar="LIST", help="the values of σ, in place of γ")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _parser(command: str) -> argparse.ArgumentParser:
    window = command == "window"
    parser = _Parser(
        prog="svmviz" if window else f"svmviz {command}",
        usage=f"%(prog)s {_USAGES[command]}",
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
        add("--folds", type=fold_count, metavar="K", help="also cross-validate, on K folds or by loo")
    elif command == "search":
        _add_search(parser)
    elif command == "predict":
        add("new", metavar="NEW", type=Path, nargs="?", help="by default the rows of FILE that have no label")
        add("-o", "--output", type=Path, required=True, metavar="OUT", help="a CSV file")
    else:
        add("-o", "--output", type=_picture, required=True, metavar="OUT", help="a .png, .svg or .pdf file")
        add("--size", type=_size, default=(1200, 900), metavar="WxH", help="in pixels (default 1200x900)")
        add("--theme", choices=("light", "dark"), default="light", help="default light")
        about = "such as dual, roc or c_path; an unknown name lists all. By default the canvas"
        add("--view", type=_view, metavar="NAME", help=about)
        about = "a choice in the view, such as picture=3d; give it once for each"
        add("--option", type=_option, action="append", default=[], metavar="NAME=VALUE", help=about)
        add("--layers", type=_layers, metavar="A,B", help=f"draw only these of {', '.join(LAYERS)}")
        add("--limits", type=_limits, metavar="L,R,B,T", help="of the plane; by default around the points")
        add("--caption", action="store_true", help="write the settings under the picture")
        _add_sweep(parser, "for sweep, c_path, heat_map and compare")
    _add_model(parser)
    _add_reading(parser)
    return parser


def _plain_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"svmviz {command}", allow_abbrev=False)
    _PLAIN_COMMANDS[command](parser)
    return parser


def _join_values(arguments: Sequence[str]) -> list[str]:
    """Join a negative value to its flag with =, or argparse takes -1e-3 for another flag.

    A bare --project gets its 2, or argparse would take a file name that follows for its value.
    """
    joined: list[str] = []
    for argument, following in zip_longest(arguments, arguments[1:], fillvalue=""):
        flag = joined[-1] if joined else ""
        is_number = re.fullmatch(r"-C|--[\w-]+", flag) and re.match(r"-([\d.]|inf)", argument)
        if is_number or (flag == "--truth" and not argument.startswith("--")):
            joined[-1] += f"={argument}"
        elif argument == "--project" and not re.fullmatch(r"-?[\d.]+", following):
            joined.append("--project=2")
        else:
            joined.append(argument)
    return joined


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    if arguments and arguments[0] in _PLAIN_COMMANDS:
        return _plain_parser(arguments[0]).parse_args(arguments[1:])
    named = bool(arguments) and arguments[0] in _ABOUT.keys() - {"window"}
    parser = _parser(arguments[0] if named else "window")
    return parser.parse_intermixed_args(_join_values(arguments[named:]))
