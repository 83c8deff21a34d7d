"""What `research doctor` examines. Each provider gets one cheap, real call."""

import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from shutil import disk_usage
from typing import Any

from research_assets.engine.creation import local_today
from research_assets.engine.kind import MissionKind
from research_assets.models.diagnosis import Diagnosis
from research_assets.models.evidence import Entry, Providers, Round, SearchProvider
from research_assets.models.sources import Gap
from research_assets.models.task import DEFAULT_REGION, Options
from research_assets.providers.access import Access, concurrently
from research_assets.providers.alerts import invalid_alert_urls
from research_assets.providers.asking import LanguageModel
from research_assets.providers.exam import SKILLS
from research_assets.providers.pages import fetch_page
from research_assets.providers.pages.browser import NO_BROWSER, launch_failure
from research_assets.providers.search import search
from research_assets.rendering.wording import sentence
from research_assets.settings import Settings, locale_region
from research_assets.store.atomic import StorageError, draft_of
from research_assets.store.evidence import Evidence
from research_assets.store.lease import hold_lease
from research_assets.store.rounds import save_round
from research_assets.store.run_dir import RunDir

PROBE_QUERY = "espresso machine review"
_PAGES_TRIED = 3
_MIN_FREE_MB = 200
_OLD_AFTER_DAYS = 90


def examine(settings: Settings, kinds: Iterable[MissionKind[Any]]) -> list[Diagnosis]:
    home, region = _home(settings), settings.region or locale_region() or DEFAULT_REGION
    # Pacing is kept in the home, which may be the very thing that is broken.
    with scratch_access(settings) as access:
        providers = list(settings.search_chain)
        if settings.serpapi_api_key and "google" not in providers:
            providers.append("google")
        probes: list[Callable[[], Diagnosis]] = [partial(_search, access, name, region) for name in providers]
        # With the real home, so that missions go by this exam.
        probes.append(partial(_narrative, replace(access, settings=settings)))
        probes += [partial(probe, access) for kind in kinds for probe in kind.probes]
        found = concurrently(lambda probe: probe(), probes)
        page, browser = _page(access, region), _browser(access)
    if not any(diagnosis.state == "ok" for diagnosis in found[: len(settings.search_chain)]):
        problem = Diagnosis("search", "problem", "No search provider works, so no mission can find candidates.")
        found.insert(len(providers), problem)
    return [home, *found, page, browser, _alerts(settings), package_age("ddgs", "ddgs", installed_on("ddgs"))]


def outlook(diagnoses: list[Diagnosis], settings: Settings, kinds: Iterable[MissionKind[Any]] = ()) -> str:
    """What to expect of a mission, and the one setting that would help most."""
    states = {diagnosis.subject: diagnosis.state for diagnosis in diagnoses}
    working = {name for name in settings.search_chain if states.get(name) == "ok"}
    dependable = {"searxng", "google", *(["tavily"] if settings.tavily_api_key else [])}
    switches = [switch for kind in kinds for switch in kind.switches]
    services = [*settings.paper_sources, "crossref", "google", *switches, "narrative"]
    down = ", ".join(name for name in services if states.get(name) == "warning")
    setting = "" if settings.tavily_api_key else "TAVILY_API_KEY"
    if "problem" in states.values():
        expected, setting = "missions to fail until each problem is fixed", "" if working else setting
    elif states["pages"] != "ok":
        expected = "thin reports, made from search snippets"
    elif not working & dependable:
        expected = "reports with gaps whenever the free engines block a search"
    elif down:
        expected, setting = f"reports with gaps, until these work: {down}", ""
    elif not settings.serpapi_api_key:
        expected, setting = "full reports, with prices from articles and open shops", "SERPAPI_API_KEY"
    else:
        expected, setting = "full reports", ""
    sentences = [f"Expect {expected}."]
    if setting:
        sentences.append(f"Setting {setting} would help most.")
    if all(states.get(name) != "ok" for name in settings.paper_sources):
        sentences.append("No paper source answers, so a literature scan will find no papers.")
    return " ".join(sentences)


def verdict_for(kind: MissionKind[Any], diagnoses: list[Diagnosis], settings: Settings) -> Diagnosis:
    """Whether missions of that kind will work, and what they will lack."""
    working = {each.subject for each in diagnoses if each.state == "ok"}
    # Whether a search is needed is for the kind to say.
    problems = [each.detail for each in diagnoses if each.state == "problem" and each.subject != "search"]
    unmet = [need for need in kind.controls.needs(settings) if not working & set(need.subjects)]
    problems += [need.otherwise for need in unmet if need.is_vital]
    gaps = [need.otherwise for need in unmet]
    if any(each.subject.endswith(" model") and each.state != "ok" for each in diagnoses):
        gaps.append("Its first run may have to download models.")
    state: Any = "problem" if problems else "warning" if gaps else "ok"
    return Diagnosis(kind.controls.title or kind.name, state, " ".join(problems or gaps) or "All that it needs works.")


def _page(access: Access, region: str) -> Diagnosis:
    """One of the first results, since any one site may refuse robots."""
    hits = search(access, PROBE_QUERY, chain=access.settings.search_chain, region=region).value[:_PAGES_TRIED]
    entries = concurrently(lambda hit: fetch_page(access, hit.url).entry, hits)
    if not entries:
        return Diagnosis("pages", "warning", "No search gave a page to try.")
    read = [entry for entry in entries if not entry.failed]
    return diagnosis_of("pages", (read or entries)[0], f"{len(read)} of {len(entries)} result pages were read.")


def _browser(access: Access) -> Diagnosis:
    if not access.settings.browser:
        return Diagnosis("browser", "off", "RESEARCH_BROWSER is false.")
    if (failure := launch_failure(access)) is None:
        return Diagnosis("browser", "ok", "It starts, for pages that need JavaScript.")
    if failure is NO_BROWSER:
        return Diagnosis("browser", "off", f"Optional, for pages that need JavaScript. {failure.remedy}")
    return Diagnosis("browser", "warning", f"Its sandbox cannot start, so no page is rendered. {failure.remedy}")


@contextmanager
def scratch_access(settings: Settings) -> Iterator[Access]:
    """Access to the network for a few requests that belong to no mission."""
    with (
        tempfile.TemporaryDirectory() as folder,
        hold_lease(RunDir(Path(folder, "doctor")), str(uuid.uuid4())) as lease,
    ):
        save_round(lease, Round(mission_id="doctor", number=1, today=local_today(), scope=[]))
        scratch = settings.model_copy(update={"home": Path(folder), "broker_url": None})
        yield Access(scratch, Evidence(lease, 1, secrets=settings.secrets()), Options().max_paid_calls)


def _home(settings: Settings) -> Diagnosis:
    try:
        with draft_of(settings.runs_dir / "probe", b"probe"):
            free_mb = disk_usage(settings.runs_dir).free // 2**20
    except StorageError as error:
        return Diagnosis("home", "problem", str(error))
    if free_mb < _MIN_FREE_MB:
        return Diagnosis("home", "warning", f"Only {free_mb} MB are free in {settings.home}. Free some disk space.")
    return Diagnosis("home", "ok", f"{settings.home} is writable.")


def _search(access: Access, name: SearchProvider, region: str) -> Diagnosis:
    answer = search(access, PROBE_QUERY, chain=[name], region=region)
    return diagnosis_of(name, answer.entry, f"A search gave {len(answer.value)} results.")


def _narrative(access: Access) -> Diagnosis:
    provider, model = access.settings.synthesis_provider, access.settings.synthesis_model
    if provider is None:
        return Diagnosis("narrative", "off", "Optional: set RESEARCH_LLM_URL or PERPLEXITY_API_KEY.")
    failed = LanguageModel(access, Providers(synthesis=provider, model=model), lambda _gap: None).sit_exam()
    if isinstance(failed, Gap):
        return _warning("narrative", failed)
    passed = f"{model} passed the exam in {', '.join(skill for skill in SKILLS if skill not in failed) or 'nothing'}."
    if failed:
        return Diagnosis("narrative", "warning", f"{passed} It is not used for {', '.join(failed)}. Try a larger one.")
    return Diagnosis("narrative", "ok", passed)


def diagnosis_of(subject: str, entry: Entry, working: str) -> Diagnosis:
    return _warning(subject, entry) if entry.failed else Diagnosis(subject, "ok", working)


def _warning(subject: str, failure: Entry | Gap) -> Diagnosis:
    remedy = failure.remedy.replace("research resume", "research doctor")
    return Diagnosis(subject, "warning", f"{sentence(failure.reason)} {remedy}".strip())


def _alerts(settings: Settings) -> Diagnosis:
    if not settings.notify_urls:
        return Diagnosis("alerts", "off", "Optional: set RESEARCH_NOTIFY to Apprise URLs.")
    if problems := invalid_alert_urls(settings):
        return Diagnosis("alerts", "warning", f"{'; '.join(problems)}. Correct RESEARCH_NOTIFY.")
    return Diagnosis("alerts", "ok", "Apprise accepts every URL. Nothing was sent.")


def installed_on(package: str) -> date:
    """The release date where the version is one, else the day of installing."""
    installed = distribution(package)
    if installed.version.startswith("20"):
        with suppress(TypeError, ValueError):
            return date(*map(int, installed.version.split(".")[:3]))
    record = next(path for path in installed.files or () if path.name == "RECORD")
    return datetime.fromtimestamp(Path(record.locate()).stat().st_mtime, UTC).date()


def package_age(subject: str, package: str, since: date) -> Diagnosis:
    days = max((local_today() - since).days, 0)
    if days > _OLD_AFTER_DAYS:
        return Diagnosis(subject, "warning", f"{days} days old. Run `pip install --upgrade {package}`.")
    return Diagnosis(subject, "ok", f"{days} days old.")
