"""The verbs validate and schema."""

from pathlib import Path

from research_assets.cli.output import say, say_json
from research_assets.engine.contracts import json_schema, markdown
from research_assets.models.base import DEFAULT_KIND
from research_assets.registry import kind_named
from research_assets.service.reading import validate_file, validate_mission
from research_assets.settings import load_settings
from research_assets.store.run_dir import find_mission


def validate_files(wanted: str, as_json: bool) -> None:
    if wanted.lower().endswith((".json", ".yaml", ".yml")) or Path(wanted[:200]).is_file():
        validate_file(Path(wanted))
        files = [wanted]
    else:
        files = validate_mission(find_mission(load_settings().runs_dir, wanted))
    if as_json:
        say_json({"status": "valid", "files": files, "problems": []})
    else:
        say(f"Valid: {', '.join(files)}")


def print_schema(kind_name: str | None, name: str | None, as_markdown: bool) -> None:
    if as_markdown:
        kinds = [kind_name] if kind_name else [DEFAULT_KIND, "literature", "answers"]
        say(markdown(list(map(kind_named, kinds)), name).rstrip())
    else:
        say_json(json_schema(kind_named(kind_name or DEFAULT_KIND), name))
