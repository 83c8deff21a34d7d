"""What the manual shows is there, and works as shown. The names come from its pages."""

import asyncio
import inspect
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import dagster as dg
import pytest
from mcp.server import MCPServer
from typer.main import get_command

from research_assets import api, plugins, schema
from research_assets.cli import reading
from research_assets.cli.main import VERBS, build_app
from research_assets.definitions import defs
from research_assets.mcp.server import serve
from research_assets.registry import all_kinds
from research_assets.settings import Settings, setting_variables

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def table(name, header):
    """The rows of the page's table whose first column is headed so, each as its first cell and the rest."""
    lines = page(name).partition(f"\n| {header} |")[2].partition("\n\n")[0].splitlines()[2:]
    assert lines, f"{name} has no table headed {header}"
    return [line.strip("| ").split(" | ", 1) for line in lines]


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def shown_commands(program):
    """The arguments of each use of the program: in blocks of shell, and in backticks."""
    for path in PAGES:
        text = path.read_text("utf-8")
        lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ").splitlines()
        for line in [*lines, *code_in(re.sub(r"```.*?```", "", text, flags=re.DOTALL))]:
            if line.startswith(f"{program} "):
                yield shlex.split(line.partition(" | ")[0], comments=True)[1:]


def test_the_contract_page_matches_the_models_of_all_three_kinds(capsys):
    reading.schema(md=True)
    assert page("contracts.md") == capsys.readouterr().out, "Run: research schema --md > docs/contracts.md"
    assert all(f"| `{name}.json` |" in page("contracts.md") for name in ("ranking", "screen", "answer", "manifest"))


def test_one_kind_or_file_has_a_contract_page_of_its_own(capsys):
    reading.schema(kind="literature", md=True)
    whole = capsys.readouterr().out
    reading.schema("screen.json", "literature", md=True)

    assert [f"`{name}.json` | [" in whole for name in ("screen", "manifest", "ranking")] == [True, True, False]
    assert capsys.readouterr().out.startswith("## Screen\n")


def test_every_verb_and_flag_that_is_shown_is_accepted():
    verbs = get_command(build_app(VERBS)).commands
    listed = [re.sub(r"[][]", "", use).split() for uses, _ in table("commands.md", "Verb") for use in code_in(uses)]
    for verb, *arguments in [*listed, *shown_commands("research")]:
        if not verb.startswith("-"):
            known = {flag for option in verbs[verb].params for flag in (*option.opts, *option.secondary_opts)}
            assert {word for word in arguments if re.fullmatch(r"--[a-z-]+", word)} <= known, verb


def test_every_make_target_that_is_shown_exists():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert {target for target, *_ in shown_commands("make") if "=" not in target} <= set(targets)


def test_every_setting_that_is_shown_is_read(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    known = {*Settings.model_fields, *(switch for kind in all_kinds() for switch in kind.switches)}
    shown = {name: name.lower() for names, _ in table("settings.md", "Setting") for name in code_in(names)}
    for name, value in shown.items():
        monkeypatch.setenv(name, value)
    assert setting_variables() == shown
    assert {name.removeprefix("research_") for name in shown.values()} == known


def test_the_api_takes_the_arguments_that_are_shown():
    for shown, _ in table("commands.md", "Function"):
        name, arguments = re.fullmatch(r"`(\w+)\((.*)\)`", shown).groups()
        positional, _, by_name = arguments.partition("*")
        positional, by_name = (re.findall(r"(?:^|, )(\w+)", part) for part in (positional, by_name))
        bound = inspect.signature(getattr(api, name)).bind(*positional, **{word: word for word in by_name})
        assert list(bound.arguments) == list(bound.arguments.values()), name


@pytest.mark.parametrize("module", [api, plugins, schema])
def test_a_public_module_has_all_that_it_exports(module):
    assert [name for name in module.__all__ if not hasattr(module, name)] == []


def test_a_plug_in_gets_the_names_arguments_and_members_that_are_shown():
    rows = {
        re.match(r"\w+", name)[0]: rest for names, rest in table("add-a-kind.md", "Name") for name in code_in(names)
    }
    assert set(rows) == set(plugins.__all__)
    for name in ("MissionKind", "Phase", "Step"):
        public = getattr(plugins, name)
        # Each clause starts with the names that it explains.
        clauses = (re.match(r"(`[^`]+`(, |$| ))+", clause)[0] for clause in rows[name].split("; "))
        members = {re.match(r"\w+", member)[0] for clause in clauses for member in code_in(clause)}
        assert members <= {*dir(public), *inspect.signature(public).parameters}, name


def test_the_mcp_server_has_the_tools_that_are_shown(monkeypatch):
    served = []
    monkeypatch.setattr(MCPServer, "run", lambda server, _: served.extend(asyncio.run(server.list_tools())))
    serve(None)
    assert {tool.name for tool in served} == {name for names, _ in table("app.md", "Tool") for name in code_in(names)}


def test_dagster_has_the_definitions_that_are_shown():
    repository = defs.get_repository_def()
    has = {
        "asset": lambda name: defs.resolve_asset_graph().get(dg.AssetKey(name)).partitions_def.name == "missions",
        "job": repository.has_job,
        "schedule": repository.has_schedule_def,
        "sensor": repository.has_sensor_def,
    }
    for names, _ in table("commands.md", "Definition"):
        assert all(map(has[names.split()[0].removesuffix("s")], code_in(names))), names


def test_the_launcher_takes_the_config_that_is_shown():
    config = {"query": "quiet kettle", "watch_every": "1d", "alert_below": 50.0, "options": ["max_candidates=5"]}
    assert set(config) <= set(code_in(dict(table("commands.md", "Definition"))["job `new_mission`"]))
    assert dg.validate_run_config(defs.resolve_job_def("new_mission"), config)


@pytest.mark.slow
def test_every_recipe_runs_and_prints_what_the_page_shows(research):
    if not shutil.which("jq"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The recipes need jq.")
    research.environment["PATH"] = f"{Path(research.executable).parent}{os.pathsep}{os.environ['PATH']}"
    recipes = re.findall(r"```sh\n(.*?)```\n(?:```text\n(.*?)```)?", page("recipes.md"), re.DOTALL)
    assert len(recipes) >= 10
    for script, shown in recipes:
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], **research.options, capture_output=True)
        assert done.returncode == 0, script + done.stderr
        assert not shown or done.stdout == shown, script


def test_every_verb_and_setting_is_documented():
    assert [verb for verb in VERBS if not re.search(rf"`{verb}\b", page("commands.md"))] == []
    assert [name for name in Settings.model_fields if f"{name.upper()}`" not in page("settings.md")] == []


def test_the_readmes_figures_are_those_of_the_pages_that_measure_them():
    readme = (ROOT / "README.md").read_text("utf-8")
    for kind, heading in (("Shopping", "Shopping"), ("Scans", "Literature scans"), ("Questions", "Questions")):
        figure = re.search(rf"^\| {kind} \|.*\| ([\d.]+) \|$", readme, re.MULTILINE)[1]
        assert f"| {figure} |" in page("accuracy.md").partition(f"## {heading}\n")[2].partition("\n## ")[0], kind
    assert [size for size in re.findall(r"[\d,]+ MB", readme) if size not in page("settings.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
