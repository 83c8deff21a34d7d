"""validate and schema."""

from pathlib import Path

from research_assets.cli.output import say, say_json
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.missions.contract import json_schema, markdown
from research_assets.missions.validation import problems_in_file, read_mission
from research_assets.settings import load_settings
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import find_mission


def validate_files(wanted: str, as_json: bool) -> None:
    if wanted.lower().endswith(".json") or Path(wanted[:200]).is_file():
        if not Path(wanted).is_file():
            raise BadInputError(f"There is no file {wanted}.")
        files, problems = [wanted], problems_in_file(Path(wanted))
    else:
        run_dir = find_mission(load_settings().runs_dir, wanted)
        documents, problems = read_mission(run_dir)
        files = list(documents)
        try:
            all_rounds(run_dir)
        except InvalidArtifactError as error:
            problems += [f"evidence/rounds/{problem}" for problem in error.problems]
    if problems:
        raise InvalidArtifactError(problems)
    if as_json:
        say_json({"status": "valid", "files": files, "problems": []})
    else:
        say(f"Valid: {', '.join(files)}")


def print_schema(name: str | None, as_markdown: bool) -> None:
    if as_markdown:
        say(markdown(name).rstrip())
    else:
        say_json(json_schema(name))
