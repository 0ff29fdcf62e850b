"""The commands that export pictures, animations, points and scripts."""

from functools import partial

from svmviz.ui.host import Host

COMMANDS = {
    "save_predictions": ("Save predictions…", "", "A CSV file of rows with what the model says of each"),
    "export_picture": ("Export a picture…", "Ctrl+E", "The canvas or an open panel as PNG, SVG or PDF"),
    "export_animation": ("Export an animation…", "", "A GIF of a sweep of C, or of the solver's run"),
    "export_csv": ("Export points as CSV…", "", "With each point's α, ξ and f"),
    "export_libsvm": ("Export points for LIBSVM…", "", "In the sparse format of LIBSVM and SVMlight"),
    "copy_picture": ("Copy the picture", "Ctrl+C", "The canvas, to paste into a slide"),
    "copy_script": ("Copy as scikit-learn", "", "A Python script that rebuilds this model"),
}


def _run(host: Host, name: str) -> None:
    from svmviz.ui.features.export import commands

    functions = {
        "export_picture": commands.export_picture,
        "export_animation": commands.export_animation,
        "export_csv": commands.export_csv,
        "save_predictions": commands.save_predictions,
        "export_libsvm": commands.export_libsvm,
        "copy_picture": commands.copy_picture,
        "copy_script": commands.copy_script,
    }
    functions[name](host)


def _export_dock(host: Host, name: str) -> None:
    from svmviz.ui.features.export.commands import export_picture

    export_picture(host, name)


def install(host: Host) -> None:
    host.export_requested.connect(partial(_export_dock, host))
    for name, (text, keys, tip) in COMMANDS.items():
        host.add_command(name, "File", text, partial(_run, host, name), keys, tip=tip)
