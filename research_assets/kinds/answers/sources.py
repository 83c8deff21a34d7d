"""What `--in` names."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from research_assets.engine.stored import kind_name_of
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask
from research_assets.settings import Settings, without_password
from research_assets.store.run_dir import TASK_FILE, RunDir, find_mission

Sort = Literal["site", "files", "database"]


def sort_of(source: str) -> Sort:
    from research_assets.providers.databases import SUFFIXES

    if source.lower().startswith(("http://", "https://")):
        return "site"
    return "database" if "://" in source or source.lower().endswith(SUFFIXES) else "files"


def named(task: AskTask, sort: Sort) -> list[str]:
    return [source for source in task.config.sources if sort_of(source) == sort]


def missions_in(sources: Iterable[str]) -> list[RunDir]:
    return [run_dir for each in sources if sort_of(each) == "files" and (run_dir := RunDir(Path(each))).exists()]


def with_their_databases(sources: Iterable[str]) -> list[str]:
    """Each source once, and then the databases of the questions among them, which a follow-up queries anew."""
    sources = list(sources)
    asked = (each.read(TASK_FILE, AskTask) for each in missions_in(sources) if kind_name_of(each) == "answers")
    return list(dict.fromkeys([*sources, *(source for task in asked for source in named(task, "database"))]))


def checked(source: str, settings: Settings) -> str:
    """As the task keeps it: a URL without its password, or an absolute path."""
    from research_assets.providers.pages.urls import UnusableUrlError, parse_url
    from research_assets.reading.formats import SUFFIXES

    if sort_of(source := source.strip()) == "site":
        try:
            return str(parse_url(source))
        except UnusableUrlError as error:
            raise BadInputError(f"The address {without_password(source)[:120]} {error}.") from None
    if "://" in source:
        return without_password(source)
    try:
        path = Path(source).expanduser().resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        try:
            return str(find_mission(settings.runs_dir, source).path)
        except BadInputError:
            raise BadInputError(
                f"{source[:120]!r} is no file, folder or mission. A site's address begins with https://."
            ) from None
    if not path.is_dir() and sort_of(source) == "files" and path.suffix.lower() not in ("", *SUFFIXES):
        raise BadInputError(f"{path.name} is of a kind that cannot be read. Save it as PDF, Word, HTML, text or CSV.")
    return str(path)
