"""Whether a title or heading announces an error in place of a page."""

import re

from research_assets.text.word_lists import COMMON

_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»]\s|[|:!.]")
_STATUS_CODE = re.compile(r"\b(?:40[0134]|410|429|50[0234])\b")


def is_error_title(line: str, purpose: str) -> bool:
    """Whether a whole part of the line is a listed phrase, as in "404 Not Found | Shop"."""
    phrases = COMMON.words("error_pages", purpose)
    for part in _TITLE_SEPARATOR.split(line.casefold().replace("’", "'")):
        plain = " ".join(re.findall(r"[\w']+", part))
        if plain in phrases or " ".join(_STATUS_CODE.sub("", plain).split()) in phrases:
            return True
    return False
