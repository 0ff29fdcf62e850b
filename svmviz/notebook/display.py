"""How a notebook displays a `Solution`: its picture beside its numbers."""

import base64
import io
from html import escape

from svmviz.engine.solution import Solution
from svmviz.errors import InputError, needing_extra
from svmviz.figure.captions import model_label
from svmviz.figure.underfitting import underfitting
from svmviz.live.solutions import outcome_of
from svmviz.notebook.plotting import drawable_outcome
from svmviz.report import readings

_INCHES = (6.6, 3.9)
_SIDE_BY_SIDE = "display:flex;flex-wrap:wrap;gap:12px;align-items:start"
_DPI = 192  # twice a page's pixels, to be sharp on dense screens


def _png(solution: Solution) -> str:
    """In base 64. The figure is not pyplot's, which the notebook would display a second time."""
    with needing_extra("The picture of a Solution"):
        from matplotlib.figure import Figure

        from svmviz.notebook.axes import draw_on

    figure, file = Figure(_INCHES, layout="constrained"), io.BytesIO()
    draw_on(figure.subplots(), drawable_outcome(solution), legend_beside=True)
    figure.savefig(file, format="png", dpi=_DPI, bbox_inches="tight")
    return base64.b64encode(file.getvalue()).decode()


def _table(solution: Solution) -> str:
    outcome = outcome_of(solution)
    rows = "".join(
        f'<tr><td style="text-align:left" title="{escape(about)}">{escape(title)}</td>'
        f'<td style="text-align:right">{escape(value)}</td></tr>'
        for title, value, about in readings(outcome).values()
    )
    heading = f'<tr><th colspan="2" style="text-align:left">{escape(model_label(outcome.scene))}</th></tr>'
    notes = "".join(
        f"<p>{escape(note)}</p>" for note in (solution.note, underfitting(outcome), outcome.remarks) if note
    )
    return f'<div style="max-width:22em"><table style="margin:0">{heading}{rows}</table>{notes}</div>'


def mime_bundle(solution: Solution) -> dict[str, str]:
    """The PNG also stands alone, for a notebook that is exported as PDF."""
    try:
        bundle = {"image/png": _png(solution)}
        source = f"data:image/png;base64,{bundle['image/png']}"
        picture = (
            f'<img src="{source}" alt="{escape(repr(solution))}" style="width:{_INCHES[0]}in;max-width:100%">'
        )
    except (InputError, ModuleNotFoundError) as error:
        bundle, picture = {}, f"<p>{escape(str(error))}</p>"
    # The classes keep MathJax from reading the $ in a name as a formula.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{_SIDE_BY_SIDE}">'
    return {**bundle, "text/html": f"{opening}{picture}{_table(solution)}</div>"}
