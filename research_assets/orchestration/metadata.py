"""What Dagster's UI shows of an artifact, whether a run or a person wrote it."""

from typing import Any

import dagster as dg

from research_assets.engine.alerts import alerts_for_report
from research_assets.engine.execution import Artifact, summary_of
from research_assets.engine.kind import MissionResults
from research_assets.engine.phase import Phase
from research_assets.errors import ResearchError
from research_assets.models.sources import Gathered
from research_assets.orchestration.environment import app_address
from research_assets.rendering.escaping import markdown_table, markdown_text
from research_assets.rendering.wording import listed
from research_assets.settings import Settings

_PREVIEW_ROWS = 25


def metadata_of(phase: Phase[Any], artifact: Artifact, results: MissionResults, settings: Settings) -> dict[str, Any]:
    folder, page = results.run_dir.path, f"{app_address(settings)}/missions/{results.run_dir.name}"
    metadata: dict[str, Any] = {"summary": summary_of(phase, artifact)}
    if artifact is None:
        return metadata
    metadata["path"] = dg.MetadataValue.path(folder / phase.file_name)
    for name, text in artifact.items() if isinstance(artifact, dict) else ():
        if name.endswith(".html"):
            metadata["open the report"] = dg.MetadataValue.url(f"{page}/files/{name}")
            metadata["open in the app"] = dg.MetadataValue.url(page)
            metadata["html"] = dg.MetadataValue.path(folder / name)
        elif name.endswith(".md"):
            metadata[name.removesuffix(".md")] = dg.MetadataValue.md(text)
    if phase.display.preview:
        headers, rows = phase.display.preview(artifact, results)
        metadata["dagster/row_count"] = len(rows)
        metadata["preview"] = dg.MetadataValue.md(markdown_table(headers, rows[:_PREVIEW_ROWS]))
    if isinstance(artifact, Gathered):
        metadata["gaps"] = len(artifact.gaps)
        if artifact.gaps:
            causes = list(dict.fromkeys(f"{gap.what} ({gap.reason})" for gap in artifact.gaps))
            metadata["summary"] += f". Failed: {listed(causes, 3)}"
            failures = [(gap.what, gap.reason, gap.url, gap.remedy) for gap in artifact.gaps[:_PREVIEW_ROWS]]
            metadata["what failed"] = dg.MetadataValue.md(markdown_table(["What", "Why", "Page", "Remedy"], failures))
    if phase is results.kind.last and (alerts := alerts_for_report(results)):
        metadata["alerts"] = dg.MetadataValue.md("\n".join(f"- {markdown_text(a)}" for a in alerts[:_PREVIEW_ROWS]))
    return metadata


def metadata_as_stored(phase: Phase[Any], results: MissionResults, settings: Settings) -> dict[str, Any]:
    """Empty while a file that it needs is invalid."""
    try:
        folder = results.run_dir.path
        texts = {} if phase.model else {name: (folder / name).read_text("utf-8") for name in phase.file_names}
        return metadata_of(phase, texts or results.of_phase(phase.name), results, settings)
    except (ResearchError, OSError, ValueError):
        return {}
