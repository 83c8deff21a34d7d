"""What a mission sent to other machines, derived from its recorded requests."""

from collections import Counter, defaultdict
from urllib.parse import urlsplit

from research_assets.engine.results import Results
from research_assets.models.evidence import Entry
from research_assets.providers.http.addresses import is_loopback
from research_assets.rendering.article import Block, Heading
from research_assets.rendering.spans import Section, TitledList, line
from research_assets.rendering.wording import counted
from research_assets.store.evidence import Index
from research_assets.store.rounds import index_path, rounds_in_use

# Any other request is listed, so that a plug-in's is too.
_LOCAL_KINDS = ("model", "opinions", "alerts", "rate", "documents", "passages")
_LOCAL_PROVIDERS = ("cache", "catalogue")
_FETCHES = ("page", "robots", "picture")


def disclosure(results: Results) -> Section:
    """The report's section on every search, prompt and request of the rounds that it rests on."""
    rounds = [] if results.task.config.sample_web else rounds_in_use(results.run_dir)
    sent: dict[str, set[str]] = defaultdict(set)
    prompts, sites = Counter[str](), set[str]()
    for round_ in rounds:
        local_models = {each.model for each in round_.providers.values() if each.remote_model is False}
        local_models -= {each.model for each in round_.providers.values() if each.remote_model}
        for entry in filter(_may_have_left, Index(index_path(results.run_dir, round_.number)).entries()):
            if entry.kind == "completion":
                prompts.update([entry.target] if entry.target not in local_models else [])
            elif entry.kind in _FETCHES:
                sites.add(urlsplit(entry.target).hostname or "")
            else:
                sent[entry.provider].add(entry.target)
    groups = [TitledList(f"Sent to {name}", [line(text) for text in sorted(sent[name])]) for name in sorted(sent)]
    if prompts:
        items = [line(f"{model}: {counted(count, 'prompt')}") for model, count in sorted(prompts.items())]
        groups.append(TitledList("Sent to a language model, with the question and the text to judge", items))
    if hosts := sorted(host for host in sites if host and not is_loopback(host)):
        groups.append(TitledList("Sites that were asked for pages", [line(", ".join(hosts))]))
    is_shared = any(each.share_local for round_ in rounds for each in round_.providers.values())
    lead = "You allowed words from your own sources to be among this." if is_shared else None
    return Section("sent", "What left this machine", line(lead if groups else "Nothing."), groups)


def disclosure_blocks(results: Results) -> list[Block]:
    """The same section, for a report that is an `Article`."""
    section = disclosure(results)
    return [Heading(section.title), section.lead, *section.groups]


def _may_have_left(entry: Entry) -> bool:
    if entry.kind == "rows":
        url = urlsplit(entry.target)
        return entry.target.startswith("${") or bool(url.hostname and not is_loopback(url.hostname))
    return entry.status != "not_sent" and entry.kind not in _LOCAL_KINDS and entry.provider not in _LOCAL_PROVIDERS
