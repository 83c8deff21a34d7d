"""Crossref, which says what a DOI was registered as and what its publisher has warned of since."""

from collections.abc import Sequence
from urllib.parse import quote

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.providers.service import Found, Service, new_paper
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel, Text, Texts, WholeNumber

_BATCH = 50
_RETRACTIONS = {"retraction", "withdrawal", "removal"}
_NOTICES = {
    "withdrawal": "Withdrawn",
    "removal": "Removed",
    "partial_retraction": "Partly retracted",
    "expression_of_concern": "Expression of concern",
}


class _Author(ReplyModel):
    given: Text = ""
    family: Text = ""
    name: Text = ""


class _Update(ReplyModel):
    type: Text = ""


class _CrossrefWork(ReplyModel):
    doi: Text = Field("", validation_alias="DOI")
    title: Texts = Field(default_factory=list)
    subtitle: Texts = Field(default_factory=list)
    author: list[OnErrorOmit[_Author]] = Field(default_factory=list)
    venues: Texts = Field([], validation_alias="container-title")
    abstract: Text = ""
    year: WholeNumber | None = Field(None, validation_alias=AliasPath("issued", "date-parts", 0, 0))
    updates: list[OnErrorOmit[_Update]] = Field([], validation_alias="updated-by")


class _CrossrefMessage(_CrossrefWork):
    items: list[OnErrorOmit[_CrossrefWork]] | None = None


class _Reply(ReplyModel):
    message: _CrossrefMessage | None = None


def parse(body: bytes) -> list[Paper] | None:
    message = _Reply.from_body(body).message
    if message is None:
        return None
    return list(filter(None, map(_paper, [message] if message.items is None else message.items)))


def registered(access: Access, dois: Sequence[str]) -> list[tuple[Sequence[str], Found]]:
    """Each group of DOIs with its reply. One with a comma would end the filter, and so is asked alone."""
    email = access.settings.contact_email
    service = Service(
        name="crossref",
        title="Crossref",
        usual_url="https://api.crossref.org",
        parse=parse,
        interval_s=1 / 3 if email else 1,
        url=access.settings.crossref_url,
        private_params={"mailto": email} if email else {},
    )
    plain = sorted(doi for doi in set(dois) if "," not in doi)
    replies: list[tuple[Sequence[str], Found]] = []
    for group in (plain[start : start + _BATCH] for start in range(0, len(plain), _BATCH)):
        params = {"filter": ",".join(f"doi:{doi}" for doi in group), "rows": str(_BATCH)}
        what = f"{len(group)} DOIs from {group[0]}"
        replies.append((group, service.ask(access, what, "/works", params, sent=" ".join(group))))
    for doi in sorted(set(dois) - set(plain)):
        replies.append(([doi], service.ask(access, doi, f"/works/{quote(doi, safe='')}", {})))
    return replies


def _paper(work: _CrossrefWork) -> Paper | None:
    updates = {update.type.lower().replace("-", "_") for update in work.updates}
    return new_paper(
        ": ".join([*work.title[:1], *work.subtitle[:1]]) or work.doi,
        doi=work.doi,
        authors=[author.name or ", ".join(filter(None, (author.family, author.given))) for author in work.author],
        year=work.year,
        venue=next(iter(work.venues), None),
        abstract=work.abstract,
        retracted=bool(updates & _RETRACTIONS),
        notices=[words for update, words in _NOTICES.items() if update in updates],
    )
