"""The commands `svmviz site` and `svmviz link`."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from svmviz.cli import terminal
from svmviz.errors import InputError


def _add_site_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=site)
    parser.description = "Write a folder of static files that runs svmviz in a browser, on any web host."
    add = parser.add_argument
    add("files", type=Path, nargs="*", metavar="FILE", help="your own scenes, data files and lessons")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder, or an earlier site")
    add("--serve", action="store_true", help="then preview it, on this computer alone")
    add("--port", type=int, default=0, metavar="N", help="of the preview; by default any free one")


def _add_link_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=link)
    parser.description = "Print the address that opens a scene, or a step of a lesson, on a site."
    add = parser.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="a scene, a data file, a published lesson or a lesson's number",
    )
    add("--site", required=True, metavar="URL", help="where the folder of svmviz site is on the web")
    add("--step", type=int, metavar="N", help="of a lesson; default 1")
    add("--view", metavar="NAME", help="the view to open beside a scene")
    add(
        "--controls",
        metavar="A,B",
        help="show only these: menus, tools, numbers, and settings such as kernel,C",
    )
    add("--iframe", action="store_true", help="print the code that embeds it in a page")


ARGUMENTS = {"site": _add_site_arguments, "link": _add_link_arguments}


def site(options: Namespace) -> int:
    from svmviz.files.links import Link, address_of
    from svmviz.web.site.build import build
    from svmviz.web.site.preview import Preview

    if not 0 <= options.port < 2**16:
        raise InputError(f"A port is from 1 to 65535, not {options.port}.")
    with terminal.progress("Building the site") as report:
        index = build(options.files, options.output, report, terminal.tell)
    print(
        terminal.escape_controls(
            f"Wrote the site into {options.output}. Upload the whole folder to a web host."
        )
    )
    own = [*(Link(name=name) for name in index.scenes), *(Link(lesson=name) for name in index.lessons)]
    for link in own:
        print(f"  {address_of(link, 'index.html')}")
    if options.serve:
        with Preview(options.output, options.port) as server, suppress(KeyboardInterrupt):
            print(f"Preview it at {server.address} and press Ctrl+C to stop.", flush=True)
            server.serve_forever()
    return 0


def link(options: Namespace) -> int:
    from dataclasses import replace

    from svmviz.engine.runtime.slices import finish
    from svmviz.files import links
    from svmviz.lessons.course import find_lesson
    from svmviz.views.registry import view_named
    from svmviz.web.site.publishing import is_lesson, scene_of
    from svmviz.web.site.site_page import checked_controls

    address, path = links.site_address(options.site), options.file
    made = links.Link(controls=None if options.controls is None else checked_controls(options.controls))
    if is_lesson(path) or (str(path).isdecimal() and not path.exists()):
        lesson, step = finish(find_lesson(str(path))), 1 if options.step is None else options.step
        if options.view:
            raise InputError("--view is for a scene. A lesson opens its own views.")
        if not 1 <= step <= len(lesson.steps):
            raise InputError(f"The lesson has no step {step}: the last is {len(lesson.steps)}.")
        made = replace(made, lesson=str(lesson.number or links.link_name(path.stem)), step=step)
    elif options.step is not None:
        raise InputError("--step is for a lesson.")
    else:
        scene = scene_of(path, terminal.tell)
        views = (view_named(options.view).name,) if options.view else scene.open_views
        made = replace(made, scene=replace(scene, open_views=views))
    address = links.address_of(made, address)
    if contents := links.contents_sentence(made):
        terminal.tell(f"Made the link to this scene. {contents}")
    print(links.iframe(address) if options.iframe else address)
    return 0
