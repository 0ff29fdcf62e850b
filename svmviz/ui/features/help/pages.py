"""The manual's Markdown pages as HTML."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from svmviz.draw.style import Theme
from svmviz.paths import manual


def contents() -> dict[Path, str]:
    """The title of each page, in the order of the README's list."""
    readme = manual() / "README.md"
    listed = readme.read_text("utf-8").partition("## Documentation")[2]
    pages = [manual() / link for link in re.findall(r"\]\((docs/[^)#]+\.md)\)", listed)]
    return {readme: "Overview"} | {page: page.read_text("utf-8").partition("\n")[0][2:] for page in pages}


def _anchor(heading: str) -> str:
    """As on GitHub, so that one link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def html(page: Path) -> str:
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(page.read_text("utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", _anchor(following.content))
    text = markdown.renderer.render(tokens, markdown.options, {})
    # Qt shows the last line end of a block of code as an empty line, and misreads a width in per cent.
    return re.sub(r'\n(?=</code></pre>)| width="\d+%"', "", text)


def style_sheet(theme: Theme) -> str:
    return f"""
        h2, h3 {{ margin-top: 22px; }}
        a {{ color: {theme.classes[0]}; }}
        img {{ max-width: 100%; }}
        pre {{ background: {theme.panel}; white-space: pre-wrap; }}
        table {{ border-collapse: collapse; margin: 8px 0; }}
        th, td {{ border: 1px solid {theme.rule}; padding: 4px 8px; }}
        th {{ background: {theme.panel}; text-align: left; }}
    """
