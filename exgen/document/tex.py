"""The TeX that authors may write: what every format prints, and nothing that reads or defines."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math_core import LatexToMathML

SYMBOLS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    pm mp times div cdot ast star circ bullet oplus ominus otimes odot cap cup setminus wedge vee
    land lor lnot neg le leq ge geq leqslant geqslant ne neq ll gg approx sim simeq cong equiv
    propto prec succ preceq succeq lesssim gtrsim triangleq in notin ni subset supset subseteq
    supseteq mid nmid parallel perp to gets mapsto leftarrow rightarrow leftrightarrow Leftarrow
    Rightarrow Leftrightarrow longrightarrow longleftarrow Longrightarrow Longleftrightarrow
    uparrow downarrow implies iff infty partial nabla ell emptyset varnothing forall exists top bot
    prime dagger angle triangle square diamond bigstar checkmark therefore because colon backslash
    dots ldots cdots vdots ddots sum prod int iint oint bigcup bigcap
    langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert vert Vert lbrace rbrace
    arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd inf ker lg lim liminf limsup ln
    log max min Pr sec sin sinh sup tan tanh bmod quad qquad
    displaystyle textstyle scriptstyle
""".split()  # noqa: SIM905
WITH_ARGUMENT = """
    sqrt bar hat tilde vec dot ddot check acute grave breve widehat overline underline overbrace
    underbrace overrightarrow mathbf mathrm mathit mathsf mathtt mathbb mathcal mathfrak boldsymbol
    bm operatorname text textbf textit textrm texttt pmod phantom
""".split()  # noqa: SIM905
_STRUCTURE = """
    frac dfrac tfrac binom overset underset stackrel left middle right big Big bigg Bigg bigl bigr
    Bigl Bigr biggl biggr Biggl Biggr limits nolimits not begin end
""".split()  # noqa: SIM905
ENVIRONMENTS = ("aligned", "cases", "matrix", "pmatrix", "bmatrix", "vmatrix", "Vmatrix", "array")

_COMMANDS = frozenset((*SYMBOLS, *WITH_ARGUMENT, *_STRUCTURE, *"\\{}|,;:! %$&#_"))
_TOKEN = re.compile(r"\\(?:(begin|end) ?\{([^{}]*)\}|([A-Za-z]+|.?))|\^\^|[%#$&{}]")
_SCRIPT_IN_TEXT = re.compile(r"\\text[a-z]* ?\{(?:[^{}\\_^]|\\.)*[_^]")
_LONGEST, _DEEPEST = 5000, 20


@cache
def converter() -> LatexToMathML:
    """The one TeX parser. Typst and terminal maths are written from its MathML."""
    from math_core import LatexToMathML

    return LatexToMathML(fancy_error=False)


def checked_tex(source: str) -> str:
    """An author's maths on one line, or ValueError saying what is wrong with it."""
    from math_core import LatexError

    tex = " ".join(source.split())
    fault = _fault(tex)
    if not fault:
        try:
            converter().convert_with_local_state(tex, displaystyle=False)
        except LatexError as error:
            fault = str(error).partition(": ")[2].rstrip(".")
    if fault:
        raise ValueError(f"in the maths `{tex[:60]}{'…' * (len(tex) > 60)}`: {fault}")
    return tex


def _fault(tex: str) -> str:
    if not tex or not tex.isprintable():
        return "it is empty or holds a control character"
    if len(tex) > _LONGEST:
        return f"it is longer than {_LONGEST} characters"
    if _SCRIPT_IN_TEXT.search(tex):
        return "`_` and `^` cannot stand inside `\\text`; write `\\_` for an underscore"
    groups: list[bool] = []  # For each open group, whether it may hold rows and columns.
    for found in _TOKEN.finditer(tex):
        token, edge, environment, command = found[0], *found.groups()
        if edge and environment not in ENVIRONMENTS:
            return f"`{environment}` is not supported; use one of {', '.join(ENVIRONMENTS)}"
        if command is not None and command not in _COMMANDS:
            return f"the command `{token}` is not supported"
        if token in ("%", "#", "$"):
            return f"write `\\{token}` for `{token}`"
        if token == "^^":
            return "`^^` is not supported"
        if token in ("&", "\\\\") and not any(groups[-1:]):
            return f"`{token}` belongs inside an environment such as `aligned`"
        if edge == "begin" or token == "{":
            groups.append(bool(edge))
        elif edge or token == "}":
            del groups[-1:]
        if len(groups) > _DEEPEST:
            return f"it is nested more than {_DEEPEST} deep"
    return ""
