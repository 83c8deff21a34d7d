"""BibTeX as databases write it: with repeated keys and fields, and with signs that LaTeX would not accept."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc import latex2text  # type: ignore[import-untyped]

from research_assets.kinds.literature.reading.imports.records import Record

_PIECE = r'\w+|"[^"]*"|\{[^{}]*\}'
# Maths holds no prose, and no space just inside its dollars. "$5-$10" is money.
_SIGN = re.compile(
    r"\\.|(\$(?!\s|\d[^$]{0,200}\$\d|[^$]{0,200} [a-z]{2})[^$]{1,200}(?<![\s\\])\$)|([%&#$]|(?<![\w.}])~)", re.DOTALL
)
# The decoder is slow, so it is shown one character for each run of plain words.
_PROSE = re.compile(r"(?<= [a-z])(?:[a-zA-Z0-9 ,.;:()]|-(?!-)){12,}")
# A path, such as C:\My files\alpha, holds no macros. Maths holds no path.
_PATH = re.compile(
    r"\$(?![\s\d])[^$]{1,200}\$|((?:(?<![\w\\])[A-Za-z]:|(?<!\S)(?:\.\.?|\\(?=\\\w+\\\w)"
    r"|\w+(?=(?:\\\w+)+\.[a-z]{2,4}\b)))(?!\\text[a-z]+\b)"
    r"(?:\\{1,2}\w[\w.()-]*(?:(?: [\w()]+){1,2}(?=\\\w))?)+)"
)
# A star, options or an empty argument may come before an argument.
_MACRO = re.compile(r"\\\\|\\([a-zA-Z]++)((?:(?:\*|\[[^\[\]]*\]|\{\})*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+\})*)")
_STYLE = re.compile(r"em|it|bf|rm|s[cfl]|tt|\w\w(?:shape|series|family)|relax|protect")
_WRAPPER = re.compile(r"text(?:su\w+script|up|tt|sf|md|normal)|[mh]box|mkbib\w+|ensuremath|NoCaseChange|operatorname")
_DROPPED = r"title|author|date|input|include\w*|\w*(?:ref|cite\w?)"
_PRIVATE_USE = 0xF0000
_SYMBOLS = {"textless": "<", "textgreater": ">", "textbraceleft": "{", "textbraceright": "}", "textbar": "|"}
_SYMBOLS |= {"textasciicircum": "^", "textunderscore": "_", "textquotesingle": "'", "textpm": "±", "LaTeX": "LaTeX"}
_MACROS = latex2text.get_default_latex_context_db()
_MACROS.add_context_category("symbols", [latex2text.MacroTextSpec(*each) for each in _SYMBOLS.items()], prepend=True)
_DECODER = latex2text.LatexNodes2Text(latex_context=_MACROS)


def records(text: str, note: Callable[[str], None]) -> Iterator[Record]:
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    # EndNote gives an entry no key unless it has a label.
    library = parse_string(re.sub(r"(?m)^(@(?!string)\w+\{)(?=\s*\w+\s*=)", r"\1_,", text, flags=re.I), parse_stack=[])
    strings = {string.key.lower(): _unwrapped(string.value, {}) for string in library.strings}
    for block in library.blocks:
        where = f"the entry at line {(block.start_line or 0) + 1}"
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, ParsingFailedBlock):
            note(f"{where} has a brace, a quote or a comma too few or too many, and was left out")
        elif isinstance(block, Entry):
            fields = [(field.key.lower(), _unwrapped(field.value, strings)) for field in block.fields]
            if parent := library.entries_dict.get(given["crossref"]) if "crossref" in (given := dict(fields)) else None:
                inherited = ((re.sub("^title", "booktitle", field.key.lower()), field.value) for field in parent.fields)
                fields += [(key, _unwrapped(value, strings)) for key, value in inherited if key not in given]
            pairs = [(key, each) for key, value in fields for each in _values(key, value)]
            yield Record.of(where, [("entry type", block.entry_type), *pairs], "columns")


def _unwrapped(value: str, strings: Mapping[str, str]) -> str:
    """Without its braces or quotes, and with the strings that it names."""
    if re.fullmatch(rf"(?:{_PIECE})(?:\s*#\s*(?:{_PIECE}))+", value):
        return "".join(_unwrapped(piece, strings) for piece in re.findall(_PIECE, value))
    return value[1:-1] if value.startswith(("{", '"')) else strings.get(value.lower(), value)


def _values(key: str, value: str) -> list[str]:
    if key in ("doi", "url"):
        return [re.sub(r"\\url|[\\{}]", "", value)]
    if key in ("author", "editor"):
        names = split_multiple_persons_names(" ".join(value.split()))
        return [_decoded(name) + ("," if re.fullmatch(r"\{[^{}]*\}", name) else "") for name in names]
    is_comma_list = key.endswith(("keywords", "tags")) and ";" not in value
    return [_decoded(value).replace(",", ";") if is_comma_list else _decoded(value)]


def _decoded(latex: str) -> str:
    def escaped(sign: re.Match[str]) -> str:
        if sign[1]:
            return re.sub(r"(?<!\\)%", r"\%", re.sub(r"(?<!\\)_(?=\{?\d)", "", sign[1]))
        return r"\textasciitilde{}" if sign[2] == "~" else f"\\{sign[2]}" if sign[2] else sign[0]

    def shown(macro: re.Match[str]) -> str:
        """As typed, if the decoder would drop it or put a placeholder for its argument."""
        name, arguments = macro[1], _MACRO.sub(shown, macro[2] or "")
        if not name or _STYLE.fullmatch(name):
            return macro[0]
        if arguments and _WRAPPER.fullmatch(name):
            return arguments
        if _MACROS.get_macro_spec(name) and not re.fullmatch(_DROPPED, name):
            return rf"\{name}{arguments}"
        return rf"\textbackslash{{}}{name}" + re.sub(r"(?<!\\)([{}])", r"\\\1", arguments).replace(
            r"slash\{\}", "slash{}"
        )

    if not re.search(r"[\\{$~]|--", latex):
        return latex
    latex = re.sub(r"\\href\b|\\url\b|(?<=\d)(\\textsuperscript)(?=\{-?\d)", lambda m: "^" if m[1] else "", latex)
    latex = _PATH.sub(lambda path: path[0].replace("\\", r"\textbackslash{}") if path[1] else path[0], latex)
    latex = _MACRO.sub(shown, latex)
    prose: dict[int, str] = {}

    def held_back(run: re.Match[str]) -> str:
        prose[code := _PRIVATE_USE + len(prose)] = run[0]
        return chr(code)

    try:
        return str(_DECODER.latex_to_text(_PROSE.sub(held_back, _SIGN.sub(escaped, latex), 9999))).translate(prose)
    except (IndexError, KeyError, TypeError, AttributeError, ValueError, RecursionError):  # A macro lacks an argument.
        return latex
