"""Reopens the evidence, and confirms that each quote is there and supports what is said of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from research_assets.engine.kind import MissionResults
from research_assets.engine.phase import Phase
from research_assets.engine.sources import Assertion, Claim
from research_assets.engine.stored import record_of, revision_as
from research_assets.models.base import Document
from research_assets.models.evidence import Excerpts
from research_assets.models.findings import credit
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.run_dir import RunDir
from research_assets.text.quotes import PageText

EXCERPTS_FILE = "evidence/excerpts.json"


@dataclass
class VerifyReport:
    confirmed: int = 0
    """Figures and quotes whose words are in the evidence."""
    failed: list[str] = field(default_factory=list)
    entered: list[str] = field(default_factory=list)
    """Values and corrections that the user entered."""
    supported: int = 0
    """Findings that their quotes support."""
    unsupported: list[str] = field(default_factory=list)
    unjudged: int = 0
    """How many of the unsupported were made without today's judge. They are reported, and fail nothing."""
    unchecked: int = 0
    """Findings whose support was not checked, for want of the judge."""

    @property
    def faults(self) -> int:
        return len(self.failed) + len(self.unsupported) - self.unjudged

    @property
    def advice(self) -> list[str]:
        old = f"{self.unjudged} of the unsupported came from an earlier release or from rules, and fail nothing."
        unchecked = f"Support was not checked for {self.unchecked}: `research doctor --download` gets the judge."
        return [old] * bool(self.unjudged) + [unchecked] * bool(self.unchecked)


def claims_of(results: MissionResults) -> Iterator[Claim]:
    for phase in results.kind.graph.values():
        if artifact := results.of_phase(phase.name):
            yield from phase.claims(artifact, results)


def verify(results: MissionResults, *, support: bool = False) -> VerifyReport:
    """Checks that the words are there and, with `support`, that they support the findings. It downloads nothing."""
    report, evidence = VerifyReport(), StoredEvidence(results.run_dir)
    for claim in (claim for claim in claims_of(results) if not isinstance(claim, Assertion)):
        if claim.quote is None and not claim.problem:
            report.entered.append(claim.label)
        elif problem := claim.problem or evidence.problem_with(claim):
            report.failed.append(f"{claim.label}: {problem}")
        else:
            report.confirmed += 1
    for phase in results.kind.graph.values() if support else ():
        _check_support(report, phase, results)
    return report


def _check_support(report: VerifyReport, phase: Phase[Any], results: MissionResults) -> None:
    def assertions(artifact: Document | None) -> list[Assertion]:
        return [each for each in phase.claims(artifact, results) if isinstance(each, Assertion)] if artifact else []

    if not (phase.model and (found := assertions(results.of_phase(phase.name)))):
        return
    record = record_of(results.run_dir, phase.name)
    generated, edited = (
        {each.label for each in assertions(revision_as(results.run_dir, revision, phase.model))}
        for revision in (record.generated, record.written)
    )
    missing: list[str] = []
    models = LocalModels(on_missing=missing.append, may_download=False)
    for each in found:
        missing.clear()
        if each.by == "user" or (each.label in edited and each.label not in generated):
            report.entered.append(each.label)
        elif each.is_supported(models):
            report.supported += 1
        elif missing:
            report.unchecked += 1
        else:
            report.unsupported.append(each.label + f" ({credit(each.by)})" * bool(each.by))
            is_old = record.inputs.get("code") != phase.code_version
            report.unjudged += each.label in generated and (is_old or each.by == "rules")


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
