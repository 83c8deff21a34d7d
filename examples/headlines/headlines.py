"""A kind of mission in three phases: which of these pages have a word in their headline?"""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from research_assets.plugins import (
    BaseTask,
    Claim,
    Document,
    Files,
    Gathered,
    MissionKind,
    Model,
    Phase,
    Result,
    Results,
    Source,
    Step,
    Table,
    markdown_table,
)


class Task(BaseTask):
    """A word, and the pages to look for it on."""

    word: str
    urls: list[str]


class Headline(Model):
    """One page's headline."""

    id: str
    text: str
    source: Source


class Pages(Gathered):
    """Every page that could be read."""

    headlines: list[Headline]


class Matches(Document):
    """The headlines that hold the word."""

    headlines: list[Headline]


def pages(step: Step, task: Task) -> Pages:
    """Each page's headline."""
    headlines = []
    for source, html in filter(None, map(step.fetch, task.urls)):
        if heading := LexborHTMLParser(html).css_first("h1"):
            headlines.append(Headline(id=source.url, text=heading.text().strip(), source=source))
    return Pages(mission_id=task.mission_id, headlines=headlines)


def matches(task: Task, pages: Pages) -> Matches:
    """The headlines that hold the word."""
    found = [headline for headline in pages.headlines if task.word.casefold() in headline.text.casefold()]
    return Matches(mission_id=task.mission_id, headlines=found)


def report(matches: Matches) -> dict[str, str]:
    """The matches, for people."""
    return {"report.md": markdown_table(*table_of(matches))}


def quotes(pages: Pages, _: Results) -> Iterator[Claim]:
    for headline in pages.headlines:
        yield Claim(f"The headline of {headline.id}", headline.source, headline.text)


def table_of(matches: Matches) -> Table:
    return Table(["Page", "Headline"], [(headline.id, headline.text) for headline in matches.headlines])


def result(results: Results) -> Result:
    found, read = results[Matches], results[Pages]
    return Result(f"{len(found.headlines)} of {len(read.headlines)} headlines match.", table_of(found))


KIND = MissionKind(
    name="headlines",
    task_model=Task,
    plan=lambda draft: draft.task(word=draft.query.partition(" ")[0], urls=draft.query.split()[1:]),
    phases=[
        Phase(name="pages", output=Pages, run=pages, task_fields=("urls", "config"), claims=quotes),
        Phase(name="matches", output=Matches, run=matches, task_fields=("word",)),
        Phase(name="report", output=Files("report.md"), run=report),
    ],
    result=result,
)
