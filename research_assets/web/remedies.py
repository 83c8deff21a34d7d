"""Words a message for the app, which has buttons in place of commands, flags and files."""

import re
from collections.abc import Iterator
from functools import cache, partial

from markupsafe import Markup

from research_assets.engine.validation import models_by_file
from research_assets.registry import all_kinds
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.wording import capitalized

# What stands in these marks is a source's or the user's own, and stays as it is.
_QUOTED = r"“[^”]*”"
_SENTENCE = re.compile(rf"(?:{_QUOTED}|`[^`]*`|.)+?(?:[.?](?= |$)|$)")
_CLAUSE = re.compile(rf"(?:{_QUOTED}|`[^`]*`|.)+?(?=; |, or |, then |$)")
_REWORDED = {
    r"[Rr]un `research (resume|refresh)(?: [^ `]+)?`": r"\1",
    r"(?:[Rr]un )?`pip install (?:-U |--upgrade )?([^`]+)`": r"install the latest \1 for Python",
    r"`playwright install (\w+)`": r"its \1",
    r"(?:with )?--in\b": "among the sources",
    r"with --sql\b": "in SQL",
    r"--sql\b": "SQL",
    r", and allow_partial is false": ", which it may not have",
    r"\b\w+\.json(?: with edits.json applied)?: (?:[\w\[\].]+\.)?(\w+)[\[\]\d]*: (?:Value error, )?": r"\1: ",
    r"\byear_to\b(.*)\byear_from\b": r"the last year\1the first",
}
_TECHNICAL = r"`research |--(?:set|id|kind|only)\b|`max_\w+`|`urls`|\bqueue/"
_LINKS = {
    r"research add\b": ("Add one by name", "{here}#add"),
    r"research refine\b": ("Refine it", "{here}#refine"),
    r"research verify\b": ("Check the quotes", "{here}/claims"),
    r"--in\b": ("Change the sources", "{here}#inputs"),
    r"--sql\b": ("Write the SQL", "{here}#inputs"),
    r"queries\.json": ("Edit the queries", "{here}#queries"),
    r"screen\.json": ("Screen the papers", "{here}/screen"),
    r"research doctor\b|pip install|\b[A-Z]+_[A-Z_]+\b": ("Open Doctor", "/doctor"),
}
# Each with its label, its route and the option that it sends.
_ACTIONS = {
    r"research resume(?: [^ `]+)?`": ("Resume", "resume", ""),
    r"research refresh\b": ("Refresh", "refresh", ""),
    r"research cancel\b": ("Stop it", "cancel", ""),
    r"--only (\w+)": ("Run it now", "resume", r"only=\1"),
    r"--set (max_\w+)=N|`(max_rows)`": ("Double the limit", "resume", r"double=\1\2"),
    r"--set share_local=true": ("Allow words from my sources to be sent", "resume", "allow=share_local"),
    r"--set allow_partial=true": ("Accept the gaps", "resume", "allow=allow_partial"),
    r"--set '?columns=([^`']+):(\w+)": (r"Read \1 as \2", "resume", r"column=\1:\2"),
}


def in_words(text: str) -> str:
    """The message without the clauses that only a shell or an editor could act on."""
    text = plain_text(text).strip()
    for pattern, words in _REWORDED.items():
        text = re.sub(f"{_QUOTED}|{pattern}", partial(_reworded, words), text)
    sentences = []
    for sentence in map(str.strip, _SENTENCE.findall(text)):
        clauses = _CLAUSE.findall(sentence)
        kept = [each for each in clauses if not _technical().search(re.sub(_QUOTED, "", each))]
        if kept != clauses:
            sentence = capitalized(re.sub(r"^(?:; |, or |, then )", "", "".join(kept)).rstrip(".")) + "." * bool(kept)
        sentences.append(re.sub(r"^(?:resume|refresh|install|SQL|\w+:)", lambda m: capitalized(m[0]), sentence))
    return re.sub(f"({_QUOTED})|`", r"\1", " ".join(filter(None, sentences)))


def with_buttons(text: str, here: str) -> Markup:
    """The message, and a button for each remedy in it. `here` is the mission's address, if there is one."""
    return Markup(" ").join([in_words(text), *dict.fromkeys(_buttons(re.sub(_QUOTED, "", text), here))])


def _reworded(words: str, found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("“") else found.expand(words).replace("_", " ")


def _buttons(text: str, here: str) -> Iterator[Markup]:
    button = Markup('<button class="quiet remedy" form="act" formaction="{}/{}" name="option" value="{}">{}</button>')
    for pattern, (label, route, option) in _ACTIONS.items() if here else ():
        for found in re.finditer(pattern, text):
            yield button.format(here, route, found.expand(option), found.expand(label).replace("_", " "))
    for pattern, (label, address) in _LINKS.items():
        if re.search(pattern, text) and (here or "{here}" not in address):
            yield Markup('<a class="button quiet remedy" href="{}">{}</a>').format(address.format(here=here), label)


@cache
def _technical() -> re.Pattern[str]:
    names = {name for kind in all_kinds() for name in models_by_file(kind)}
    return re.compile(rf"{_TECHNICAL}|\b(?:{'|'.join(map(re.escape, names))})")
