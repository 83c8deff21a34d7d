"""Tells which folders of a site hold other versions of its manual than the current one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

_CURRENT = ("stable", "current", "latest")
_NUMBER = r"\d+(?:[._](?:\d+|x))+"
_VERSION = re.compile(rf"(?:{_NUMBER}|(?:v|version|release)[-_.]?\d+(?:[-._](?:\d+|x))*)(?:[-.]?(?:lts|rc|beta)\d*)?")
_ARCHIVE = re.compile(r"\b(?:archived?s?|old|older|legacy|previous|prev|deprecated)\b")
# Such a name may also be a subject's, as in dev/ or ubuntu-22.04/.
_HINT = re.compile(
    rf"{_ARCHIVE.pattern}|{_NUMBER}|\bv(?:ersion.?)?\d|^(?:\d+|dev|next|nightly|beta|main|master|unstable)$"
)
_ASKED = re.compile(rf"{_NUMBER}|\bv(?:ersion.?)?\d+(?:[._]\d+)*")
_MIN_SIMILARITY = 0.7


class Versions:
    """A folder is old if it is named as a version, or if it repeats another's pages and there is a sign of its age.

    Only folders below `root` are judged, so a crawl that starts in an old version reads it. So does one whose
    question names it.
    """

    def __init__(self, root: str, start_links: Mapping[str, str], question: str) -> None:
        self._root, self._question = root, question.lower()
        self._paths: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, set[str]] = defaultdict(set)
        self._pages: dict[str, tuple[str, Sequence[str]]] = {}
        self._suspects: set[str] = set()
        self._verdicts: dict[str, bool] = {}
        # A start page that mostly links to versions is not one itself, and the current one is read.
        links = {url.removeprefix(root).lower(): words for url, words in start_links.items() if url.startswith(root)}
        tops = [(path.partition("/")[0], words.lower()) for path, words in links.items() if path]
        versions = [(name, words) for name, words in tops if name in _CURRENT or _VERSION.fullmatch(name)]
        labelled = [name for name, words in versions if any(word in words for word in _CURRENT)]
        names = labelled or [name for name, _ in versions if 2 * len(versions) >= len(tops)]
        self._current = max(names, key=_rank, default="")

    def add_link(self, url: str, words: str) -> None:
        for parent, name, rest in self._folders(url):
            self._children[parent].add(name)
            # Every folder has an index, so that is no sign of a copy.
            if rest and not rest.startswith("index."):
                self._paths[f"{parent}{name}/"].add(rest)
            elif _HINT.search(words.lower()):
                self._suspects.add(f"{parent}{name}/")
        self._paths[""].add(url.removeprefix(self._root).lower())
        self._verdicts.clear()

    def add_page(self, url: str, title: str, texts: Sequence[str]) -> None:
        self._pages[url.removeprefix(self._root).lower()] = title, texts
        self._verdicts.clear()

    def old_folder(self, url: str) -> str | None:
        """The address of the old folder that holds the page, by what is known so far."""
        for parent, name, rest in self._folders(url):
            if _ARCHIVE.search(name) and self._is_asked_version(rest.partition("/")[0]):
                continue
            if (folder := f"{parent}{name}/") not in self._verdicts:
                self._verdicts[folder] = self._is_old(parent, name) and not self._is_asked(name)
            if self._verdicts[folder]:
                return url[: len(self._root + folder)]
        return None

    def asked_folder(self, url: str) -> str | None:
        """The name of the page's folder, if that is read only because the question names it."""
        asked = (name for parent, name, _ in self._folders(url) if self._is_asked(name) and self._is_old(parent, name))
        return next(asked, None)

    def _is_asked(self, name: str) -> bool:
        """Whether the question names the folder. A word such as "old" or "next", or a count, is mostly chance."""
        is_common = _HINT.search(name) if name.isalpha() else len(name) < 3
        return self._is_asked_version(name) or (not is_common and _spaced(name) in _spaced(self._question))

    def _is_asked_version(self, name: str) -> bool:
        """Whether the question has its number, in more or fewer parts: 2.3 names v2/ and 2.3.1/, but not 2.4/."""
        own, asked = _rank(name)[1:], (_rank(version)[1:] for version in _ASKED.findall(self._question))
        return bool(own) and any(own[: len(number)] == number[: len(own)] for number in asked)

    def _is_old(self, parent: str, name: str) -> bool:
        if not parent and self._current and (name in _CURRENT or _VERSION.fullmatch(name) or _HINT.search(name)):
            return name != self._current or self._repeats(f"{name}/", "")
        if _VERSION.fullmatch(name) and (not parent or _ARCHIVE.search(parent)):
            return True
        if not self._paths[folder := f"{parent}{name}/"]:
            return False
        is_suspect = folder in self._suspects or bool(_VERSION.fullmatch(name) or _HINT.search(name))
        # Folders that are only counted, as chapters are, are no versions of each other.
        has_rivals = folder in self._suspects or (is_suspect and not name.isdecimal())
        rivals = self._children[parent] if has_rivals else self._children[parent].intersection(_CURRENT)
        if any(_rank(rival) > _rank(name) and self._repeats(folder, f"{parent}{rival}/") for rival in rivals):
            return True
        above = ["", *(parent[: slash.end()] for slash in re.finditer("/", parent))]
        return any(self._repeats(folder, other) and (is_suspect or self._is_copy(folder, other)) for other in above)

    def _repeats(self, folder: str, other: str) -> bool:
        """Whether half of the folder's pages have a namesake in the other."""
        return 2 * len(self._paths[folder] & self._paths[other]) >= len(self._paths[folder]) > 0

    def _is_copy(self, folder: str, other: str) -> bool:
        """Whether most namesakes that were read have the same title and nearly the same words."""
        pairs = [(self._pages.get(folder + path), self._pages.get(other + path)) for path in self._paths[folder]]
        alike = [_is_alike(*page, *namesake) for page, namesake in pairs if page and namesake]
        return 2 * sum(alike) > len(alike)

    def _folders(self, url: str) -> Iterator[tuple[str, str, str]]:
        """For each folder on the way to a page: its parent's path, its name, and the rest of the page's path."""
        parts = url.removeprefix(self._root).lower().split("/")
        for end, name in enumerate(parts[:-1]):
            yield "".join(f"{part}/" for part in parts[:end]), name, "/".join(parts[end + 1 :])


def _rank(name: str) -> list[int]:
    """Orders versions, the newest last. A name that is no version comes first."""
    if name in _CURRENT:
        return [1, -_CURRENT.index(name)]
    return [0, *map(int, re.findall(r"\d{1,9}", name))] if _VERSION.fullmatch(name) or _HINT.search(name) else []


def _is_alike(title: str, texts: Sequence[str], other_title: str, other_texts: Sequence[str]) -> bool:
    ours, theirs = _words(" ".join(texts)), _words(" ".join(other_texts))
    return _words(title) >= _words(other_title) and len(ours & theirs) >= _MIN_SIMILARITY * len(ours | theirs)


def _spaced(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W\d_]+|\d+", text), ""])


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", text.lower()))
