"""What a headline says about its page, and the name of the thing that it is about."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from research_assets.reading.word_lists import any_of, word_pattern, words


def _listed(*purposes: str) -> str:
    return any_of(word for purpose in purposes for word in words("subject", purpose))


LONGEST_HEADLINE = 300
_SITE_BREAK = re.compile(r"\s[|•·»–—-]{1,2}\s|\s?\|\s?|\s::?\s")
_CLAUSE_BREAK = re.compile(r"\s[|•·»–—-]{1,2}\s|\s?[|—]\s?|\s?:\s|[?!]\s|\s(?=\[)")
_YEAR = r"[(\[]?20\d\d[)\]]?"
_REVIEW = rf"(?:{_listed('review_adjective')}\s){{0,3}}{_listed('review', 'reviews')}(?![\w-])"
_BEFORE_REVIEW = re.compile(rf"(.+?)[\s,]+(?:{_YEAR}\s)?[(\[]?{_REVIEW}", re.IGNORECASE)
_AFTER_REVIEW = re.compile(
    rf"\W?(?:{_listed('review_kind')}\s)?{_REVIEW}\W?\s?(?:{_YEAR}\s?)?(?:{_listed('review_link')}(?:\s|(?<=')))?(.*)",
    re.IGNORECASE,
)
_LIST = re.compile(
    rf"^\W?(?:\w+\s){{0,2}}{_listed('superlative')}(?![\w-])|(?<![\w.-])(?:\d\d?|{_listed('count_words')})\s(?:\w+\s){{0,2}}"
    rf"{_listed('superlative')}(?![\w-])|\btop[ -]?\d",
    re.IGNORECASE,
)
_SHOP_WORDS = re.compile(rf"^{_listed('shop_prefix')}\s|\s{_listed('shop_suffix')}$", re.IGNORECASE)
_LEADING_ARTICLE = re.compile(r"^(?:the|der|die|das|el|la|le|les|los|las) ")
_HOME = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:index\.\w+)?")
_WORD = re.compile(r"[\w$][\w'’.+&/-]{0,40}(?<![.'’/-])|&")


def clauses(headline: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(headline[:LONGEST_HEADLINE]) if clause.strip()]


def announces_list(headline: str) -> bool:
    """As "The 7 best kettles" and "Alto vs Brio" do. "Alto review: the best kettle yet" does not."""
    parts = clauses(headline)
    if not parts or word_pattern("subject", "comparison").search(parts[0]):
        return bool(parts)
    if _LIST.search(parts[0]):
        return True
    is_review = word_pattern("subject", "review").search(parts[0])
    plural = r"^\W?(?:\w+ )?\d\d? |\b(?:besten|mejores|meilleure?s|testsieger)\b"
    return any(_LIST.search(part) and (not is_review or re.search(plural, part, re.I)) for part in parts[1:2])


def announces_review(headline: str) -> bool:
    headline = headline[:LONGEST_HEADLINE]
    if announces_list(headline) or word_pattern("subject", "not_a_review").search(headline):
        return False
    review = word_pattern("subject", "review")
    return any(_names_the_genre(part, found) for part in clauses(headline)[:3] for found in review.finditer(part))


def _names_the_genre(clause: str, word: re.Match[str]) -> bool:
    """Review words have everyday senses too: "Council orders review of fares", "Kettle fails safety test"."""
    before, after = clause[: word.start()].split(), clause[word.end() :]
    if _AFTER_REVIEW.match(clause):
        return True
    if word[0].lower() == "review":
        return not re.match(r" (?:of|into|finds|says|after)\b", after, re.IGNORECASE)
    is_lone_noun = word[0].islower() and " " not in word[0] and not word[0].endswith("ed")
    follows_common_word = bool(before) and before[-1].isalpha() and before[-1].islower()
    return bool(re.match(r"\W*(?:20\d\d\W*)?$|,| [(&]", after)) and not (is_lone_noun and follows_common_word)


def without_site(title: str, url: str, site_name: str | None = None) -> str:
    """A page's title without the segments that name the site."""
    sites = {_letters(site_name or ""), *map(_letters, _host(url).split(".")[:-1]), _letters(_host(url))} - {"", "www"}
    title = title[:LONGEST_HEADLINE]
    prefix, colon, rest = title.partition(": ")
    title = rest if colon and _letters(prefix.partition(".")[0]) in sites and "." in prefix else title
    segments = _SITE_BREAK.split(title)
    own = [each for each in segments if not {_letters(each), _letters(each.partition(".")[0])} & sites]
    if len(own) == len(segments) or not own:
        return title.split(" | ")[0].strip()
    return title[title.index(own[0]) : title.rindex(own[-1]) + len(own[-1])].split(" | ")[0].strip()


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
    names = (tidy(re.sub(rf"\s(?:in )?{_YEAR}$", "", name)) for name in _beside_review_word(clauses(headline)))
    return next((name for name in names if looks_like_name(name)), None)


def _beside_review_word(parts: list[str]) -> Iterator[str]:
    for index, part in enumerate(parts):
        if after := _AFTER_REVIEW.match(part):
            rest = after[1] if not re.match(rf"{_listed('conjunction')} |& ", after[1]) else ""
            yield from [rest.partition(", ")[0]] if rest else parts[max(0, index - 1) : index] + parts[index + 1 :][:1]
        elif before := _BEFORE_REVIEW.match(part):
            yield before[1]


def looks_like_name(text: str) -> bool:
    """Short, with a capital or a digit, and not a sentence."""
    found = _WORD.findall(text.casefold().replace("’", "'"))
    is_sentence = any(word in words("subject", "sentence") for word in found)
    return 0 < len(found) <= 10 and not is_sentence and text != text.lower()


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def is_home_page(url: str) -> bool:
    return bool(_HOME.fullmatch(url_path(url))) and not re.search(r"\?(?!utm_)", url)


def url_path(url: str) -> str:
    try:
        return urlsplit(url).path.lower()
    except ValueError:
        return ""


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
