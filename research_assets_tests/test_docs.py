import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from typer.main import get_command

from research_assets.cli.main import app
from research_assets.engine.contracts import markdown
from research_assets.kinds.shopping.kind import KIND
from research_assets.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_contract_page_matches_the_models():
    assert page("contracts.md") == markdown(KIND), "Run: research schema --md > docs/contracts.md"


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
    verbs = list(get_command(app).commands)
    assert [verb for verb in verbs if not re.search(rf"`{verb}\b", page("commands.md"))] == []
    assert [name for name in Settings.model_fields if f"{name.upper()}`" not in page("settings.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
