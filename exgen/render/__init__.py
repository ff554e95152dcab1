"""Content as Markdown, LaTeX, HTML, PDF and terminal text. Each is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exgen.render.html import html_blocks, html_inline
    from exgen.render.pdf import figure_png, join_pdfs
    from exgen.render.renderer import FORMATS, Renderer
    from exgen.render.svg import figure_svg
    from exgen.render.templates import environment
    from exgen.render.text import text_blocks, text_inline, text_paper

__all__ = [
    "FORMATS", "Renderer", "environment", "figure_png", "figure_svg", "html_blocks", "html_inline",
    "join_pdfs", "text_blocks", "text_inline", "text_paper",
]  # fmt: skip

_HOMES = {
    "html_blocks": "html", "html_inline": "html", "figure_png": "pdf", "join_pdfs": "pdf",
    "FORMATS": "renderer", "Renderer": "renderer", "figure_svg": "svg", "environment": "templates",
    "text_blocks": "text", "text_inline": "text", "text_paper": "text",
}  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
