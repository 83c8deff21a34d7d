"""The verbs refine, add and drop; and open."""

import sys
import webbrowser

import typer

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import say, say_json, table, tell
from research_assets.cli.progress import progress
from research_assets.cli.running import conclude
from research_assets.engine.kind import Amendment
from research_assets.errors import InexactNameError, ResearchError
from research_assets.service.reading import results_of
from research_assets.service.running import RunOptions, run
from research_assets.settings import load_settings
from research_assets.store.run_dir import find_mission


def amend_mission(wanted: str, verb: str, words: str, as_json: bool) -> None:
    settings = settings_for_dagster()
    options = RunOptions(find_mission(settings.runs_dir, wanted), amendment=Amendment(verb, words))
    try:
        conclude(run(options, settings, progress), as_json)
    except InexactNameError as error:
        if as_json or not sys.stdin.isatty():
            raise
        ids = {str(number): each for number, each in enumerate(error.choices, 1)}
        tell(table(None, [(number, error.choices[each], each) for number, each in ids.items()]))
        answer = typer.prompt(f"Which one to {verb}? Its number, or Enter for none", "", show_default=False, err=True)
        if answer.strip() not in ids:
            raise
        amend_mission(wanted, verb, ids[answer.strip()], as_json)


def open_report(wanted: str, as_json: bool) -> None:
    run_dir = find_mission(load_settings().runs_dir, wanted)
    if not (files := results_of(run_dir).files):
        raise ResearchError(f"{run_dir.name} has no report yet. Run `research resume {run_dir.name}`.")
    opened = webbrowser.open(files[0].resolve().as_uri())
    if as_json:
        say_json({"mission_id": run_dir.name, "report": str(files[0]), "opened": opened})
    else:
        say(f"{'Opened' if opened else 'No browser could be started. The report is'} {files[0]}")
