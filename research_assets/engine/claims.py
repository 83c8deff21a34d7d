"""Reopens the evidence, and confirms each claim that the artifacts make."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from research_assets.engine.mission_results import MissionResults
from research_assets.engine.sources import Assertion, Claim
from research_assets.models.evidence import Excerpts
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.run_dir import RunDir
from research_assets.text.quotes import PageText

EXCERPTS_FILE = "evidence/excerpts.json"


@dataclass
class VerifyReport:
    confirmed: int = 0
    failed: list[str] = field(default_factory=list)
    entered: list[str] = field(default_factory=list)
    """Values that the user entered, which have no source."""


def claims_of(results: MissionResults) -> Iterator[Claim]:
    for phase in results.kind.graph.values():
        if artifact := results.of_phase(phase.name):
            yield from phase.claims(artifact, results)


def verify(results: MissionResults) -> VerifyReport:
    verification, evidence = VerifyReport(), StoredEvidence(results.run_dir)
    for claim in (claim for claim in claims_of(results) if not isinstance(claim, Assertion)):
        if claim.quote is None and not claim.problem:
            verification.entered.append(claim.label)
        elif problem := claim.problem or evidence.problem_with(claim):
            verification.failed.append(f"{claim.label}: {problem}")
        else:
            verification.confirmed += 1
    return verification


class StoredEvidence:
    def __init__(self, run_dir: RunDir) -> None:
        self._run_dir = run_dir
        self._texts: dict[str, PageText] = {}
        stored = run_dir.read_if_present(EXCERPTS_FILE, Excerpts)
        self._excerpts = stored.excerpts if stored else {}

    def problem_with(self, claim: Claim) -> str | None:
        source = claim.source
        if source is None or source.evidence is None:
            return "its source has no evidence"
        try:
            if claim.test:
                return claim.test(read_blob(self._run_dir, source.evidence))
            text = self._text(source.evidence, source.content_type)
        except MissingEvidenceError as error:
            return str(error)
        return None if text.holds(claim.quote or "") else f"the words are not on {source.url}"

    def text_of(self, claim: Claim) -> PageText:
        sha256, content_type = (claim.source.evidence, claim.source.content_type) if claim.source else (None, None)
        if claim.as_text:
            return PageText(claim.as_text(read_blob(self._run_dir, sha256 or "")).encode(), "text/plain; charset=utf-8")
        return self._text(sha256 or "", content_type)

    def _text(self, sha256: str, content_type: str | None) -> PageText:
        if sha256 not in self._texts:
            try:
                self._texts[sha256] = PageText(read_blob(self._run_dir, sha256), content_type)
            except MissingEvidenceError:
                if sha256 not in self._excerpts:
                    raise
                self._texts[sha256] = PageText("\n".join(self._excerpts[sha256]).encode(), "text/plain; charset=utf-8")
        return self._texts[sha256]
