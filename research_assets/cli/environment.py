"""The settings of a verb that uses Dagster."""

import os

from research_assets.orchestration.environment import environment_for
from research_assets.settings import Settings, load_settings


def settings_for_dagster() -> Settings:
    """Dagster reads its part from the environment, which is the command's to set."""
    settings = load_settings()
    os.environ.update(environment_for(settings))
    return settings
