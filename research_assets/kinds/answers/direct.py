"""Answers a question without keeping a mission."""

import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path

from research_assets.engine.commit import materialize
from research_assets.engine.draft import TaskDraft
from research_assets.engine.lifecycle import create, open_mission
from research_assets.kinds.answers.kind import KIND
from research_assets.kinds.answers.models import Answer
from research_assets.models.sources import Gathered
from research_assets.settings import load_settings
from research_assets.store.run_dir import TASK_FILE, RunDir


def find_answer(question: str, sources: Sequence[str | Path] = (), *, sql: str | None = None) -> Answer:
    """As `research ask` answers. Raises `ValueError` for a source that does not exist."""
    named = [str(source) for source in ([sources] if isinstance(sources, str | Path) else sources)]
    settings, token = load_settings().knowing(named), str(uuid.uuid4())
    data = {"raw_query": question, "config": {"sources": named, "sql": sql}}
    task = KIND.plan(TaskDraft(KIND.name, KIND.task_model, data, settings, (), None, TASK_FILE))
    with tempfile.TemporaryDirectory() as folder:
        create(run_dir := RunDir(Path(folder, task.mission_id)), task, token)
        with open_mission(KIND, run_dir, settings, token) as mission:
            made = [materialize(mission, name) for name in (*KIND.ancestors("answer"), "answer")]
    answer, gaps = made[-1], [gap for artifact in made if isinstance(artifact, Gathered) for gap in artifact.gaps]
    assert isinstance(answer, Answer)
    return Answer.model_validate(dict(answer) | {"gaps": gaps, "partial": bool(gaps)})
