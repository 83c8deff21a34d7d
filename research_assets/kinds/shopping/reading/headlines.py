"""What a headline says about its page, and the name of the thing that it is about."""

import re
from collections.abc import Iterator

from research_assets.kinds.shopping.reading.heading import LONGEST_HEADLINE, url_parts
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of


def _listed(*purposes: str) -> str:
    return any_of(word for purpose in purposes for word in words("subject", purpose))


_CLAUSE_BREAK = re.compile(r"\s[|•·»–—-]{1,2}\s|\s?[|—：]\s?|\s(?://|~)\s|\s?:\s|[?!]\s|\s(?=\[)")
_YEAR = r"[(\[]?20\d\d[)\]]?"
_REVIEW = rf"(?:{_listed('review_adjective')}\s){{0,3}}{_listed('review', 'reviews')}(?![\w-])"
_BEFORE_REVIEW = re.compile(rf"(.+?)[\s,-]+(?:{_YEAR}\s)?[(\[]?{_REVIEW}", re.IGNORECASE)
_AFTER_REVIEW = re.compile(
    rf"\W?(?:{_listed('review_kind')}\s)?{_REVIEW}\W?\s?(?:{_YEAR}\s?)?(?:{_listed('review_link')}(?:\s|(?<=')))?(.*)",
    re.IGNORECASE,
)
# Review words have everyday senses too: "Council orders review of fares", "Kettle fails safety test".
_GENRE = re.compile(
    rf"(?i:\breview\b(?! (?:of|into|finds|says|after)\b))|(?:^|(?<![a-z] )\b|[A-Z\d]\S* |(?=[A-Z]|\w+ed\b|\w+ \w))"
    rf"(?i:(?:{_listed('review_adjective')} )?\b{_listed('review')})(?:\W*(?:20\d\d\W*)?$|,| [(&])"
)
_LIST = re.compile(
    rf"^\W?(?:\w+\s){{0,2}}{_listed('superlative')}(?![\w-])|(?<![\w.-])(?:\d\d?|{_listed('count_words')})\s(?:\w+\s){{0,2}}"
    rf"{_listed('superlative')}(?![\w-])|\btop[ -]?\d",
    re.IGNORECASE,
)
_CONJUNCTION = re.compile(rf"{_listed('conjunction')} |& ")
_SHOP_WORDS = re.compile(rf"^{_listed('shop_prefix')}\s|\s{_listed('shop_suffix')}$", re.IGNORECASE)
_LEADING_ARTICLE = re.compile(r"^(?:the|der|die|das|el|la|le|les|los|las) ")
_BEST_BRAND = re.compile(r"\bbest (?:western|buy)\b", re.IGNORECASE)
_ONE_OF = re.compile(rf"\b{_listed('one_of')} \w+", re.IGNORECASE)
# A top is also a garment, and one kind of thing is ranked in the plural.
_TOP_OF_ONE = re.compile(r"\btop\b(?![ -]?\d|[ -]rated|.*\b\w{2,}[^\Ws]s\b)", re.IGNORECASE)
_NOVELTY = re.compile(rf"^\w{{2,3}} {_listed('new')} |\s(?:in )?{_YEAR}$")
_HOME = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:index\.\w+)?")
_WORD = re.compile(r"[\w$][\w'’.+&/-]{0,40}(?<![.'’/-])|&")


def clauses(headline: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(headline[:LONGEST_HEADLINE]) if clause.strip()]


def first_clause(headline: str) -> str:
    return next(iter(clauses(headline)), "")


def announces_list(headline: str) -> bool:
    """As "The 7 best kettles" and "Alto vs Brio" do. "Alto review: the best kettle yet" does not."""
    first, *second = (_TOP_OF_ONE.sub("", _BEST_BRAND.sub("", part)) for part in clauses(headline)[:2] or [""])
    review = word_pattern("subject", "review").search(first)
    comparison = word_pattern("subject", "comparison").search(first)
    # "Alto review (vs Brio)" is about the first.
    if _LIST.search(first) or (comparison and not re.search(r"\sreview\b", first[: comparison.start()], re.IGNORECASE)):
        return True
    plural = r"^\W?(?:\w+ )?\d\d? |\b(?:besten|mejores|meilleure?s|testsieger)\b"
    rest = _ONE_OF.sub("", "".join(second))
    return bool(_LIST.search(rest) and (not review or re.search(plural, rest, re.IGNORECASE)))


def gives_advice(headline: str) -> bool:
    """As "How to test a kettle" does. In "Alto review: how to boil in silence" that is only the tagline."""
    advice, review = (word_pattern("subject", purpose).search(headline) for purpose in ("not_a_review", "review"))
    return advice is not None and (review is None or advice.start() <= review.start())


def announces_review(headline: str) -> bool:
    parts = filter(word_pattern("subject", "review").search, clauses(headline)[:3])
    is_named = any(_AFTER_REVIEW.match(part) or _GENRE.search(part) for part in parts)
    return is_named and not (announces_list(headline) or gives_advice(headline[:LONGEST_HEADLINE]))


def tidy(name: str) -> str:
    """A name without a shop's verbs, star glyphs and loose punctuation."""
    name = _SHOP_WORDS.sub("", " ".join(re.sub("[™®©★☆⭐\ufe0f]|\\*{2,}", " ", name[:LONGEST_HEADLINE]).split()))
    name = _LEADING_ARTICLE.sub("", name).strip(" ,;:|–—-")
    if name.count("(") > name.count(")"):
        name = name.rpartition("(")[0].strip()
    quoted = re.fullmatch("[\"'“‘„«](.+)[\"'”’“»]", name)
    return quoted[1].strip() if quoted else name


def reviewed_name(headline: str) -> str | None:
    """The name in "Alto 3 review: quiet at last", "Review: Alto 3", "Alto 3 im Test" or "Test du Alto 3"."""
    names = (tidy(_NOVELTY.sub("", name)) for name in _beside_review_word(clauses(headline)))
    return next((name for name in names if looks_like_name(name)), None)


def _beside_review_word(parts: list[str]) -> Iterator[str]:
    for index, part in enumerate(parts):
        if after := _AFTER_REVIEW.match(part):
            # "Review and swatches" and "Review, specs" go on with more of the genre.
            goes_on = _CONJUNCTION.match(after[1]) or part[: after.start(1)].endswith(", ")
            rest = "" if goes_on else after[1]
            yield from [rest.partition(", ")[0]] if rest else parts[max(0, index - 1) : index] + parts[index + 1 :][:1]
        elif before := _BEFORE_REVIEW.match(part):
            yield before[1]


def looks_like_name(text: str) -> bool:
    """Short, with a capital or a digit, and not a sentence."""
    found = _WORD.findall(text.casefold().replace("’", "'"))
    is_sentence = any(word in words("subject", "sentence") for word in found)
    return 0 < len(found) <= 10 and not is_sentence and text != text.lower()


def is_home_page(url: str) -> bool:
    return bool(_HOME.fullmatch(url_parts(url).path)) and not re.search(r"\?(?!utm_)", url)
