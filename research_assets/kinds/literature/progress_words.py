"""The state of the screening in words, for the report and the app."""

from collections.abc import Iterator

from research_assets.kinds.literature.models import Coverage
from research_assets.rendering.wording import counted


def remaining_in_words(coverage: Coverage) -> str:
    if (left := coverage.remaining) is None:
        return "How many relevant papers are unscreened is not known until 30 have been screened."
    if not left.high:
        return "Probably no relevant paper of the pool is still unscreened."
    count = f"{left.low} to {left.high}, most likely {left.likely}" if left.low < left.high else left.likely
    return f"Relevant papers of the pool that are still unscreened, going by the decisions: {count}."


def progress_in_words(coverage: Coverage) -> Iterator[tuple[str, str, str]]:
    """Each figure's name, what it says, and what that assumes."""
    assumed = (
        "A 90% interval. It assumes that papers were screened in about the order offered, and that the built-in judge "
        "is as reliable on those left as on those screened. It cannot count papers that no search found."
    )
    yield "Papers left", remaining_in_words(coverage), assumed if coverage.remaining else ""
    if rule := coverage.stopping:
        target = f"at least {rule.recall:.0%} of the pool's relevant papers are found (p = {rule.p:.3f})."
        more = f"It would be after {counted(rule.exclusions_needed, 'more exclusion')} in a row."
        yield (
            "Stopping rule",
            f"You may stop: {target}" if rule.may_stop else f"Not met. It is not yet shown that {target} {more}",
            "The hypergeometric test of Callaghan and Müller-Hansen (2020), met when p is under 0.05. It assumes that "
            "the decisions are right, and that the latest papers were no less likely to be relevant than those left.",
        )
    for pair in coverage.agreement:
        kappa = "undefined, as every decision was the same" if pair.kappa is None else f"{pair.kappa:.2f}"
        both = f"{' and '.join(pair.reviewers)} both screened {counted(pair.papers, 'paper')}"
        yield "Agreement", f"{both}, and disagreed on {pair.disagreed}. Cohen's kappa is {kappa}.", ""
