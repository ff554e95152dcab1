"""Content as Markdown, LaTeX, HTML, PDF and terminal text."""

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
