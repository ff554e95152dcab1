import pytest
import typst
from render.samples import FORMULAS, pages

from exgen.document import Equation, Handout, Math, Paragraph
from exgen.document.tex import ENVIRONMENTS, SYMBOLS, WITH_ARGUMENT, checked_tex
from exgen.lms.export.layout import LmsWriter
from exgen.render.formats.html import html_inline
from exgen.render.formats.text import text_inline
from exgen.render.maths.mathml import maths_width, pieces, with_large_fractions
from exgen.render.maths.typst import typst_maths
from exgen.render.renderer import Renderer

STRUCTURES = (
    r"\overset{a}{=} \underset{b}{x} \stackrel{c}{\to} a \not= b \sum\limits_i \sum\nolimits_j",
    r"\left\{a \middle| b\right\} \bigl( \Bigr] \big| \{ \} \| \, \; \: \! \ \% \$ \& \# \_ a~b",
    r'{}^2 x_{} \frac{}{} \sqrt{} x^{y^z} f^{\prime} f(x)! "a" @ ? .5 1. \text{"a" \% é} é ≤ ²',
    r"\begin{cases} a & \\ & b \\ \end{cases} \operatorname*{argmin}_c",
)
EVERYTHING = (
    *(rf"a \{name} b" for name in SYMBOLS),
    *(rf"\{name}{{A}}" for name in WITH_ARGUMENT),
    *(rf"\begin{{{e}}}{'{cl}' * (e == 'array')} a & b \\ c & d \end{{{e}}}" for e in ENVIRONMENTS),
    *STRUCTURES,
    *FORMULAS,
)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\sqrt{(3-1)^2+(7-4)^2}=\sqrt{13}\approx3.61", "√((3−1)² + (7−4)²) = √13 ≈ 3.61"),
        (r"\frac{a+b}{2\sqrt{5}}", "(a + b)/(2√5)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\left(\frac{1}{3}\right)^2", "(1/3)²"),
        (r"\frac{1}{\frac{2}{3}}", "1/(2/3)"),
        (r"\sqrt{2}x", "√2 x"),
        (r"\frac{1}{xy}", "1/(xy)"),
        (r"\sqrt{x^2}", "√(x²)"),
        (r"\sqrt[3]{-8} = -2", "∛(−8) = −2"),
        (r"\lvert 3 - 5\rvert + \lVert\mathbf{x}\rVert_2", "|3−5| + ‖x‖₂"),
        (r"e^{-d/2} \cdot 5\%", "e^(−d/2) · 5%"),
        (r"\max(1, 2)", "max(1, 2)"),
        (r"\begin{pmatrix}1 & -2\\3 & 4\end{pmatrix}", "([1, −2], [3, 4])"),
        (r"\begin{pmatrix}0{,}5 & -0{,}25\\-1 & 4\end{pmatrix}", "([0,5; −0,25]; [−1; 4])"),
        (r"\begin{pmatrix}1\\-2\end{pmatrix}", "(1; −2)"),
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", "a = b; = c"),
    ],
)
def test_terminal_maths(tex, expected):
    assert text_inline(Math(tex)) == expected


def test_all_allowed_maths_prints_in_every_format(pdflatex):
    allowed = [checked_tex(tex) for tex in EVERYTHING]
    assert all(text_inline(Math(tex)) or "phantom" in tex for tex in allowed)
    blocks = (*map(Equation, allowed), *(Paragraph(Math(tex)) for tex in allowed))
    renderer, handout = Renderer(), Handout("All", blocks)
    assert b"merror" not in renderer.render(handout, "html", "a")["a.html"]
    assert len(pages(renderer.render(handout, "pdf", "a")["a.pdf"])) > 5
    assert len(pages(pdflatex(renderer.render(handout, "tex", "a"))[0])) > 5


@pytest.mark.parametrize(
    ("tex", "printed"),
    [
        (r"\frac{1,5}{2;7}", "1,52;7"),
        (r"\frac12 + 34", "12+34"),
        (r"\sqrt[3]{45} = 6.50", "45=6.50"),
        (r"(-0.50) + 10 \approx 9.5", "(−0.50)+10≈9.5"),
        (r"\text{a \textrm{b} c}", "abc"),
        (r"(7) + \mathbf{12}", "(7)+𝟏𝟐"),
    ],
)
def test_numbers_reach_the_pdf_unchanged(tex, printed):
    pdf = Renderer().render(Handout("T", (Equation(tex),)), "pdf", "a")["a.pdf"]
    assert printed in pages(pdf)[0]


def test_formulas_break_only_between_whole_terms():
    assert pieces(r"a_{i=1} = \left(b = c\right) \approx -1") == (
        "a_{i=1} ", r"{}= \left(b = c\right) ", r"{}\approx -1",
    )  # fmt: skip
    assert html_inline(Math(FORMULAS[-1])).count("<math") > 20


def test_tex_for_mathjax_is_escaped():
    assert LmsWriter().inline(Math("a<b")) == r"\(a&lt;b\)"


@pytest.mark.parametrize(
    ("tex", "enlarged"),
    [
        (r"\frac{1}{2} = \sqrt{\frac{1}{4}}", r"\dfrac{1}{2} = \sqrt{\dfrac{1}{4}}"),
        (r"\frac{\frac{1}{2}} {\frac{3}{4}}", r"\dfrac{\frac{1}{2}} {\frac{3}{4}}"),
        (r"8^{\frac{1}{3}} + \frac{1}{2}", r"8^{\frac{1}{3}} + \dfrac{1}{2}"),
        (r"\{\frac{1}{2}\}\ \text{a b}", r"\{\dfrac{1}{2}\}\ \text{a b}"),
    ],
)
def test_only_outer_fractions_are_enlarged(tex, enlarged):
    assert with_large_fractions(tex) == enlarged


@pytest.mark.parametrize(
    "tex",
    [
        r"\sqrt{(104 - 110)^2 + (92.5 - (-95))^2} = \sqrt{45} = 3\sqrt{5} \approx 6.7082",
        r"\lvert 1 - 1.6 \rvert + \lvert 2 - 6.6 \rvert = 0.6 + 4.6 = 5.2",
        r"1 \times 0.7 + 0.0385 \times 0.8 + 12345678901234567890 \approx 0.7359",
    ],
)
def test_arithmetic_is_as_wide_as_estimated(tex):
    """Table columns are sized by the estimate, with 0.6 em to spare."""
    source = f"#context [#metadata(measure(${typst_maths(tex, False)}$).width / 11pt)<ems>]"
    compiler = typst.Compiler(source.encode(), ignore_system_fonts=True)
    assert -0.4 < maths_width(tex) - float(compiler.query("<ems>", "value", one=True)) < 1.5
