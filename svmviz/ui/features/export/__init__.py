"""What leaves the window: pictures, animations, points and scripts."""

from svmviz.ui.features import late
from svmviz.ui.features.files.save_controller import SaveController
from svmviz.ui.host import Host

ORDER = 11

# Each is the function of its name in `commands`.
COMMANDS = (
    ("export_picture", "Export a picture…", "Ctrl+E", "The canvas as PNG, SVG or PDF"),
    ("export_animation", "Export an animation…", "", "A GIF of a sweep of C, or of the solver's run"),
    ("export_csv", "Export points as CSV…", "", "With each point's α, ξ and f"),
    ("export_libsvm", "Export points for LIBSVM…", "", "In the sparse format of LIBSVM and SVMlight"),
    ("copy_picture", "Copy the picture", "Ctrl+C", "The canvas, to paste into a slide"),
    ("copy_script", "Copy as scikit-learn", "", "A Python script that rebuilds this model"),
)


def install(window: Host) -> None:
    for name, text, keys, tip in COMMANDS:
        window.add_command(name, "File", text, late(__name__, f"commands.{name}", window), keys, tip=tip)
    window.menus["File"].addSeparator()
    window.add_command("quit", "File", "Quit", SaveController.of(window).quit, "Ctrl+Q; Ctrl+W")
