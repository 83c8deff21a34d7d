"""The addresses of the app and of Dagster's UI, and the variables that Dagster needs. This imports no Dagster."""

import re
from contextlib import suppress
from urllib.parse import quote

from research_assets.models.base import DEFAULT_KIND
from research_assets.settings import Settings, reveal, setting_variables

APP_ADDRESS_FILE = "app-address"
DATABASE_VARIABLE = "RESEARCH_DAGSTER_POSTGRES_URL"
"""dagster.yaml names this, so that the password reaches neither that file nor the database."""


def app_address(settings: Settings) -> str:
    """Where `research ui` last served the app, or else where it would."""
    with suppress(OSError):
        return (settings.dagster_home / APP_ADDRESS_FILE).read_text("utf-8")
    return "http://127.0.0.1:3001"


def environment_for(settings: Settings) -> dict[str, str]:
    """It repeats the settings, since Dagster's processes have another working directory and so another `.env`."""
    variables = setting_variables() | {
        "RESEARCH_HOME": str(settings.home),
        "DAGSTER_HOME": str(settings.dagster_home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        # So that a child does not import the user's random.py from the working directory.
        "PYTHONSAFEPATH": "1",
    }
    if settings.database_url:
        url = reveal(settings.database_url)
        variables[DATABASE_VARIABLE] = re.sub(r"^postgres(ql)?://", "postgresql+psycopg2://", url)
    return variables


def runs_path(mission_id: str) -> str:
    return f"/runs?q%5B0%5D={quote(f'tag:dagster/partition={mission_id}', safe='')}"


def lineage_path(kind_name: str, asset: str, mission_id: str) -> str:
    key = asset if kind_name == DEFAULT_KIND else f"{kind_name}/{asset}"
    return f"/assets/{key}?view=partitions&partition={mission_id}"
