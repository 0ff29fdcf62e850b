"""A picture beside its numbers: how a notebook displays a `Solution`, and what it saves of a widget."""

import base64
import io
from collections.abc import Callable
from html import escape

from svmviz.errors import InputError, needing_extra
from svmviz.figure.explanations import underfitting
from svmviz.figure.model_captions import model_label
from svmviz.figure.outcome import Outcome
from svmviz.report import readings

_INCHES = (6.6, 3.9)
_SIDE_BY_SIDE = "display:flex;flex-wrap:wrap;gap:12px;align-items:start"
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"  # keeps MathJax from reading the $ in a name as a formula
# Below the snapshot, JupyterLab would print "model not found" for the widget of an earlier kernel.
_HIDE_MISSING_WIDGET = (
    "<style>.jp-OutputArea-child:has(.svmviz-snapshot) + * .jupyter-widgets.jp-OutputArea-output:not(:has(*))"
    "{display:none}</style>"
)
_DPI = 192  # twice a page's pixels, to be sharp on dense screens


def png_of(outcome: Outcome) -> bytes:
    """The figure is not pyplot's, which the notebook would display a second time."""
    with needing_extra("The picture of a Solution"):
        from matplotlib.figure import Figure

        from svmviz.notebook.axes import draw_on

    figure, file = Figure(_INCHES, layout="constrained"), io.BytesIO()
    draw_on(figure.subplots(), outcome, legend_beside=True)
    figure.savefig(file, format="png", dpi=_DPI, bbox_inches="tight")
    return file.getvalue()


def _table(outcome: Outcome) -> str:
    rows = "".join(
        f'<tr><td style="text-align:left" title="{escape(about)}">{escape(title)}</td>'
        f'<td style="text-align:right">{escape(value)}</td></tr>'
        for title, value, about in readings(outcome).values()
    )
    heading = f'<tr><th colspan="2" style="text-align:left">{escape(model_label(outcome.scene))}</th></tr>'
    notes = "".join(
        f"<p>{escape(note)}</p>"
        for note in (outcome.fit and outcome.fit.note, underfitting(outcome), outcome.remarks)
        if note
    )
    return f'<div style="max-width:22em"><table style="margin:0">{heading}{rows}</table>{notes}</div>'


def mime_bundle(draw: Callable[[], bytes], outcome: Outcome, description: str) -> dict[str, str]:
    """The PNG also stands alone, for a notebook that is exported as PDF."""
    try:
        bundle = {"image/png": base64.b64encode(draw()).decode()}
        source = f"data:image/png;base64,{bundle['image/png']}"
        size = f"width:{_INCHES[0]}in;max-width:100%"
        picture = f'<img src="{source}" alt="{escape(description)}" style="{size}">'
    except (InputError, ModuleNotFoundError) as error:
        bundle, picture = {}, f"<p>{escape(str(error))}</p>"
    opening = f'<div class="{_NO_FORMULAS}" style="{_SIDE_BY_SIDE}">'
    return {**bundle, "text/html": f"{opening}{picture}{_table(outcome)}</div>"}


def snapshot_bundle(draw: Callable[[], bytes], outcome: Outcome, csv: str, html_class: str) -> dict[str, str]:
    """What stands for a widget where it is not live. `csv` has its points, if they are to be kept."""
    bundle = mime_bundle(draw, outcome, "The points and the model")
    note = "<p>This is a picture of the widget. Run the cell to make it live.</p>"
    if csv:
        note = (
            "<p>This is a picture of the widget. "
            "Running the cell starts it afresh, so copy the points first.</p>"
            "<details><summary>The points, as CSV</summary>"
            f'<pre style="user-select:all;max-height:16em;overflow:auto">{escape(csv)}</pre></details>'
        )
    opening = f'<div class="svmviz-snapshot {html_class} {_NO_FORMULAS}">'
    return bundle | {"text/html": f"{opening}{bundle['text/html']}{note}</div>{_HIDE_MISSING_WIDGET}"}
