"""The settings that a watch was set with, for scheduled refreshes, whose environment is another.

They may hold keys, so they are kept in the user's state directory: a home may be shared, synced or a git checkout.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import SecretStr

from research_assets.engine.watches import watch_of
from research_assets.settings import Settings, reveal
from research_assets.store.atomic import content_of, explained, keep_private, write_atomically
from research_assets.store.documents import digest
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir

# These say where a run takes place, not whom it asks.
_OF_THE_MACHINE = {"home", "broker_url", "database_url"}


def settings_file(run_dir: RunDir) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "research-assets" / "watches" / f"{digest(str(run_dir.path.resolve()))[:32]}.json"


def save_settings(run_dir: RunDir, settings: Settings) -> None:
    """A secret that stands in the home's `.env` is only named, so that removing it there removes it."""
    saved = settings.model_dump(mode="json", exclude_defaults=True, exclude=_OF_THE_MACHINE)
    env_file, path = content_of(settings.home / ".env") or b"", settings_file(run_dir)
    for name in saved:
        if isinstance(secret := getattr(settings, name), SecretStr):
            saved[name] = None if reveal(secret).encode() in env_file else reveal(secret)
    with explained(path):
        keep_private(path.parent)
    write_atomically(path, json.dumps(saved).encode())


def forget_settings(run_dir: RunDir) -> None:
    with explained(path := settings_file(run_dir)):
        path.unlink(missing_ok=True)


def watch_settings(run_dir: RunDir, present: Settings) -> Settings:
    """Those of the mission's watch. A key or alert URL that is set now replaces the saved one: it may be renewed."""
    if (watch := watch_of(run_dir)) is None:
        return present
    with suppress(OSError, ValueError):
        saved = dict(json.loads(settings_file(run_dir).read_bytes()))
        renewed = {name: value for name, value in present if isinstance(value, SecretStr) and name in saved}
        if saved.get("llm_url") != present.llm_url:
            renewed.pop("llm_api_key", None)  # It is another server's.
        own = {name: getattr(present, name) for name in _OF_THE_MACHINE}
        notify = present.notify or saved.get("notify")
        sources = f"{reveal(present.source_urls)} {saved.get('source_urls') or ''}".strip() or None
        return Settings.model_validate(saved | renewed | own | {"notify": notify, "source_urls": sources})
    # The mission was moved, or watched by an earlier release. Better a gap than a provider that it never had.
    recorded = (providers for round_ in reversed(all_rounds(run_dir)) for providers in round_.providers.values())
    if (had := watch.providers or next(recorded, None)) is None:
        return present
    limits: dict[str, object] = {"paper_sources": tuple(had.papers)}
    limits |= {name: False for name, on in had.switches.items() if not on and name not in Settings.model_fields}
    if tuple(had.search) != present.search_chain:
        limits["search_providers"] = tuple(had.search)
    if not had.google:
        limits["serpapi_api_key"] = None
    if (had.synthesis, had.model) != (present.synthesis_provider, present.synthesis_model):
        limits |= {"llm_url": None, "perplexity_api_key": None}
    return present.model_copy(update=limits)
