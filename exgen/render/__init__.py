"""Content as Markdown, LaTeX, HTML, PDF and terminal text."""

from exgen.render.text import text_blocks, text_inline, text_paper

__all__ = ["text_blocks", "text_inline", "text_paper"]
