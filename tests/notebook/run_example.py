"""Run the cells of docs/notebook.ipynb with Qt made unimportable, and check what they display."""

import json
import os
import sys
from pathlib import Path

sys.modules.update(dict.fromkeys(["PySide6", "shiboken6", "pyqtgraph", "qtawesome", "qtpy"]))
os.environ["MPLBACKEND"] = "agg"

from IPython.core.formatters import DisplayFormatter  # noqa: E402

names = {}
for cell in json.loads((Path(__file__).parents[2] / "docs" / "notebook.ipynb").read_text("utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]), names)

names["figure"].canvas.draw()
displayed = DisplayFormatter().format(names["solution"])[0]
assert displayed["image/png"] and "Margin 1/‖w‖" in displayed["text/html"], displayed
assert "application/vnd.jupyter.widget-view+json" in DisplayFormatter().format(names["live"])[0]
assert names["live"].solution.status == "optimal"
print("The example notebook ran on", Path(names["svmviz"].__file__).parent)
