"""Formulas in LaTeX, as a textbook would set them."""

import re
from collections.abc import Collection

from ..core.terms import ENTRYWISE, RELATIONS, Claim, Node, Term, make, subterms
from .plain import plain, width

SUM, BIG, PRODUCT, POWER, ATOM = range(5)  # how tightly each kind of formula binds
LINE = 58  # visible characters that fit the page
SIGNS = {"<": "<", "<=": r"\le", "==": "=", ">=": r"\ge", ">": ">"}
FENCE = re.compile(r"(\\(?:left|right)(?:\\[|{}]|\\[lr]angle|[()\[\]|]))")
TALL = re.compile(r"\\frac|\\sum")
BARS = {
    r"\left\|": r"\lVert ",
    r"\right\|": r"\rVert ",
    r"\left|": r"\lvert ",
    r"\right|": r"\rvert ",
}
LETTERS = {"n": "ikl", "d": "jkl", "q": "jkl", "T": "ts", "M": "mkl", "K": "kl"}


def latex(node: Node) -> str:
    return _fit_fences(_claim(node) if isinstance(node, Claim) else _term(node)[0])


def _fit_fences(text: str) -> str:
    """Let brackets grow around fractions and sums only. Elsewhere growing spoils the spacing."""
    pieces, opened = FENCE.split(text), []
    for k in range(1, len(pieces), 2):
        if pieces[k].startswith(r"\left"):
            opened.append(k)
        elif opened and not TALL.search("".join(pieces[(start := opened.pop()) : k])):
            for place in (start, k):
                fence = pieces[place]
                pieces[place] = BARS.get(fence) or re.sub(r"\\(left|right)", "", fence)
    return "".join(pieces)


def _wrap(node: Node, level: int) -> str:
    text, own = _term(node)
    return text if own >= level else rf"\left({text}\right)"


def fill(template: str, operands: tuple[Node, ...]) -> str:
    spaced = re.sub(r"(\\[A-Za-z]+)#", r"\1 #", template)
    return re.sub(r"#(\d)", lambda m: latex(operands[int(m[1]) - 1]), spaced)


def _subscript(base: Node, k: Node) -> str:
    text = _wrap(base, ATOM) if base.op != "function" else base.args[0]
    indexed = base.op in ("item", "call") or base.op == "named" and base.args[2] and base.args[3]
    if indexed and re.search(r"_\{[^{}]*\}$", text):
        return f"{text[:-1]},{latex(k)}}}"
    clash = "_" in text and not text.endswith(")") or "^" in text and not text.endswith(")")
    return f"({text})_{{{latex(k)}}}" if clash else f"{text}_{{{latex(k)}}}"


def _open(node: Node, shape: tuple[Term, ...]) -> tuple[Term, ...]:
    """Conventional letters for the axes of an array, unused anywhere inside it."""
    taken = {x.args[0] for x in subterms(node) if x.op in ("index", "variable", "size")}
    found = []
    for size in shape:
        letters = LETTERS.get(size.args[0], "") + "ijklrsabce"
        letter = next((x for x in letters if x not in taken), r"\nu")
        taken.add(letter)
        found.append(make(Term, "index", letter, size))
    return (*found,)


def _product(first: Node, second: Node) -> tuple[str, int]:
    left, (right, level) = _wrap(first, PRODUCT), _term(second)
    if first.op == "negate" or first.op == "number":
        left = latex(first)
    if level == SUM:
        right, level = rf"\left({right}\right)", PRODUCT
    join = (
        r" \odot " if first.shape and second.shape else r" \cdot " if right[0].isdigit() else r"\,"
    )
    return left + join + right, SUM if left.startswith("-") else min(level, PRODUCT)


def _term(node: Node) -> tuple[str, int]:
    args = node.args
    match node.op:
        case "number":
            top, bottom = abs(args[0].numerator), args[0].denominator
            text = str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"
            return (f"-{text}", SUM) if args[0] < 0 else (text, ATOM if bottom == 1 else PRODUCT)
        case "variable" | "size" | "index" | "function":
            return args[0].replace("#", r"\cdot_"), ATOM
        case "identity":
            return "I", ATOM
        case "named":
            return fill(args[0], args[2]), ATOM
        case "add" | "subtract":
            return " ".join(_summands(node)), SUM
        case "negate":
            return "-" + _wrap(args[0], BIG), SUM
        case "multiply":
            return _product(*args)
        case "matmul":
            left = _wrap(args[0], PRODUCT if args[0].op in ("matmul", "transpose") else POWER)
            if len(args[0].shape) == 1:
                left = _raised(args[0], r"\top")
            return f"{left} {_wrap(args[1], PRODUCT if args[1].op == 'matmul' else POWER)}", PRODUCT
        case "divide":
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}", PRODUCT
        case "repeat" | "power":
            exponent = str(args[1]) if node.op == "repeat" else _inline(args[1])
            if exponent == "1/2":
                return rf"\sqrt{{{latex(args[0])}}}", POWER
            return _raised(args[0], (r"\odot " if args[0].shape else "") + exponent), POWER
        case "transpose":
            return _raised(args[0], r"\top"), POWER
        case "abs":
            return rf"\left|{latex(args[0])}\right|", ATOM
        case "builtin":
            return rf"\{args[0]}\left({latex(args[1])}\right)", ATOM
        case "argmax":
            return rf"\operatorname{{argmax}}({latex(args[0])})", ATOM
        case "item":
            return _subscript(*args), ATOM
        case "call" if args[0].args[3] == "subscript":
            return _subscript(args[0], args[1][0]), ATOM
        case "call" | "gradient":
            mark = "" if node.op == "call" else r"\nabla " if node.shape else "'"
            name = args[0].args[0] + mark if mark == "'" else mark + args[0].args[0]
            return rf"{name}\left({', '.join(map(latex, args[1]))}\right)", ATOM
        case "over":
            return rf"\left({latex(args[1])}\right)_{{{latex(args[0][0])}}}", ATOM
        case "sum" | "total" if args[-1].op == "number" and args[-1].args[0] == 0:
            return "0", ATOM
        case "sum" | "total":
            summed = args[0] if node.op == "sum" else _open(node, args[0].shape)
            body = args[1] if node.op == "sum" else args[0][summed]
            return rf"\sum_{{{','.join(map(latex, summed))}}} {_wrap(body, BIG)}", BIG
    raise ValueError(f"There is no notation for the operation {node.op}.")


def _raised(base: Node, exponent: str) -> str:
    text = _wrap(base, ATOM)
    norm = re.search(r"\\right\\\|(_\{\w\})?$", text)  # whose exponent belongs above its subscript
    clash = not norm and ("^" in text or "'" in text)
    return f"{{{text}}}^{{{exponent}}}" if clash else f"{text}^{{{exponent}}}"


def _inline(node: Node) -> str:
    """An exponent, with a slash for a fraction."""
    if node.op == "number":
        return str(node.args[0])
    if node.op == "divide":
        top = (
            latex(node.args[0])
            if node.args[0].op in ("number", "negate")
            else _wrap(node.args[0], PRODUCT)
        )
        return f"{top}/{_wrap(node.args[1], POWER)}"
    return latex(node)


def _summands(node: Node) -> list[str]:
    if node.op not in ("add", "subtract"):
        return [latex(node)]
    first, second = node.args
    if node.op == "subtract":
        return [*_summands(first), "- " + _fit_fences(_wrap(second, BIG))]
    head, *rest = _summands(second)
    return [*_summands(first), f"- {head[1:]}" if head.startswith("-") else f"+ {head}", *rest]


def _by_entries(claim: Claim) -> tuple[Claim, tuple[Term, ...]]:
    """A comparison of arrays reads better entry by entry, unless it is a plain equation."""

    def nonlinear(x: Node) -> bool:
        curved = (
            x.op in ("repeat", "power", "abs", "builtin") or x.op == "divide" and x.args[1].shape
        )
        return bool(x.shape and (curved or x.op in ENTRYWISE and any(map(nonlinear, x.children))))

    if not claim.shape or not any(map(nonlinear, claim.args)):
        return claim, ()
    opened = _open(claim, claim.shape)
    for index in opened:
        claim = claim[index]
    return claim, opened


def _quantifier(symbols: Collection[Term]) -> str:
    return r"\text{for all } " + ", ".join(map(latex, symbols))


def _pieces(claim: Claim, fixed: Collection[Term]) -> tuple[list[str], str, list[str], list[str]]:
    """The summands on the left, the relation, the summands on the right, and any qualifications."""
    if claim.op == "words":
        parts = fill(*claim.args).split("$")
        text = "".join(x if k % 2 else rf"\text{{{x}}}" for k, x in enumerate(parts) if x)
        return [text], "", [], []
    general = [i for i in claim.symbols("index") if i not in set(fixed)]
    if claim.op in RELATIONS:
        claim, opened = _by_entries(claim)
        notes = [_quantifier([*general, *opened])] if general or opened else []
        return _summands(claim.left), SIGNS[claim.op], _summands(claim.right), notes
    symbols, given, body = claim.args
    left, sign, right, notes = _pieces(body, claim.free | set(symbols))
    premises = [_claim(x) if x.op in RELATIONS else rf"\big({_claim(x)}\big)" for x in given]
    scope = [_quantifier([*general, *symbols])] if general or symbols else []
    if premises:
        scope += [(r"\text{with } " if symbols else r"\text{whenever } ") + premises[0]]
        scope += [r"\text{and } " + x for x in premises[1:]]
    return left, sign, right, notes + scope


def _claim(claim: Claim) -> str:
    left, sign, right, notes = _pieces(claim, claim.free)
    return " ".join([*left, sign, *right]) + (r" \quad " + r"\ ".join(notes) if notes else "")


def set_out(claim: Claim, fixed: Collection[Term] = ()) -> str:
    """A claim for display, broken into lines if it is long. Unfixed indices get a "for all"."""
    left, sign, right, notes = _pieces(claim, fixed)
    formula, note = " ".join([*left, sign, *right]), r"\ ".join(notes)
    if width(formula + note) <= LINE - 2:
        return formula + (rf" \qquad {note}" if note else "")
    sides = [[formula]]
    if width(formula) > LINE and right:
        sides = [left, [f"{sign} {right[0]}", *right[1:]]]
        if width(" ".join(left)) < LINE // 4:
            sides = [sides[0] + sides[1]]
    lines = [line for side in sides for line in _lines(side, " ")] + _lines(notes, r"\ ")
    return r"\begin{aligned} &" + r" \\ &\quad {} ".join(lines) + r"\end{aligned}"


def lines_of(pieces: list[str], joiner: str) -> str:
    """Short formulas side by side, on as many lines as they need."""
    return r"\begin{aligned} &" + r" \\ &".join(_lines(pieces, joiner)) + r"\end{aligned}"


def set_out_definitions(names: list[Term]) -> str:
    """Definitions side by side. A long one is broken between its summands."""
    pieces = []
    for named in names:
        first, *rest = _summands(named.args[1])
        pieces.append(r" \\ &\quad {} ".join(_lines([f"{latex(named)} = {first}", *rest], " ")))
    return lines_of(pieces, r",\qquad ")


def _lines(pieces: list[str], joiner: str) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and width(lines[-1] + piece) + 3 * (lines[-1] + joiner).count("quad") <= LINE:
            lines[-1] += joiner + piece
        else:
            lines.append(piece)
    return lines


def definitions(*nodes: Node) -> list[Term]:
    """Each defined name in the formulas once, before any definition that uses it."""
    found: dict[str, Term] = {}
    for x in (x for node in nodes for x in subterms(node)):
        if isinstance(x, Term) and x.op == "named" and x.args[3]:
            old = found.setdefault(x.args[0], x)
            if sum(len(subterms(y)) for y in x.args[2]) < sum(
                len(subterms(y)) for y in old.args[2]
            ):
                found[x.args[0]] = x  # the plainest use explains the name best
    return [*found.values()]


def install() -> None:
    """Let formulas print themselves, in messages and in notebooks. The core knows no notation."""
    Node.printer = staticmethod(lambda node: plain(latex(node)))
    Node._repr_latex_ = lambda node: rf"$\displaystyle {latex(node)}$"  # type: ignore[attr-defined]
