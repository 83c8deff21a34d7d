"""What a mission sent to other machines, derived from its recorded requests."""

from urllib.parse import urlsplit

from research_assets.engine.results import Results
from research_assets.models.evidence import Entry, Round, Sent
from research_assets.providers.http.addresses import is_loopback
from research_assets.rendering.article import Block, Heading
from research_assets.rendering.spans import Section, TitledList, line
from research_assets.rendering.wording import counted
from research_assets.store.evidence import entries_in
from research_assets.store.rounds import all_rounds

SENT_FILE = "evidence/sent.json"
# Any other request is listed, so that a plug-in's is too.
_LOCAL_KINDS = ("model", "opinions", "rate", "documents", "passages")
_LOCAL_PROVIDERS = ("cache", "catalogue", "watch")
_FETCHES = ("page", "robots", "picture")


def sent_in(results: Results, rounds: list[Round]) -> Sent:
    """What these rounds sent, together with the rounds that have been removed."""
    sent = results.run_dir.read_if_present(SENT_FILE, Sent) or Sent(mission_id=results.task.mission_id)
    for round_ in (round_ for round_ in rounds if round_.number not in sent.rounds):
        sent.rounds.append(round_.number)
        sent.share_local |= any(each.share_local for each in round_.providers.values())
        local_models = {each.model for each in round_.providers.values() if each.remote_model is False}
        local_models -= {each.model for each in round_.providers.values() if each.remote_model}
        for entry in filter(_may_have_left, entries_in(results.run_dir, [round_])):
            if results.task.config.sample_web and entry.kind != "alerts":
                continue
            if entry.kind in _FETCHES:
                sent.hosts.append(urlsplit(entry.target).hostname or "")
            elif entry.kind != "completion":
                sent.texts.setdefault(entry.provider, []).append(entry.sent or entry.target)
            elif entry.target not in local_models:
                sent.prompts[entry.target] = sent.prompts.get(entry.target, 0) + 1
    sent.hosts = sorted(host for host in set(sent.hosts) if host and not is_loopback(host))
    sent.texts = {name: sorted(set(texts)) for name, texts in sorted(sent.texts.items())}
    return sent


def disclosure(results: Results) -> Section:
    """The report's section on every search, prompt, request and alert of the mission."""
    sent = sent_in(results, all_rounds(results.run_dir))
    groups = [TitledList(f"Sent to {name}", [line(text) for text in texts]) for name, texts in sent.texts.items()]
    if sent.prompts:
        items = [line(f"{model}: {counted(count, 'prompt')}") for model, count in sorted(sent.prompts.items())]
        groups.append(TitledList("Sent to a language model, with the question and the text to judge", items))
    if sent.hosts:
        groups.append(TitledList("Sites that were asked for pages", [line(", ".join(sent.hosts))]))
    lead = "You allowed words from your own sources to be among this." if sent.share_local else None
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
