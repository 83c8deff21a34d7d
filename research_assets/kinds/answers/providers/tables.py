"""What is read of a database without anybody's SQL: its tables, and the rows that have a question's words."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from research_assets.providers.databases import TIME_LIMIT_S, Database, Fetched
from research_assets.text.terms import stop_words, terms_of

MAX_TABLES = 20
_MAX_WORDS = 12
_NUMERIC = re.compile(r" (?:\w*int\w*|double|real|float\w*|decimal|numeric)\b[^\"]*$")


def matching_rows(database: Database, question: str, count: int) -> Iterator[tuple[str, Fetched]]:
    """Of each table that is likeliest to be meant, the rows with most of the question's words, or else its first."""
    words = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", question.lower())) if word not in stop_words()]
    names, deadline = database.quoted_names(), time.monotonic() + TIME_LIMIT_S
    text = "char" if database.dialect == "MySQL" else "text"
    for table in _likeliest(database.tables(), question)[:MAX_TABLES]:
        found, every = None, f"select * from {names[table]}"
        # A table may be forbidden, or have an unclear column. The drivers' errors share no base class.
        with suppress(Exception):
            found = database.fetch(f"{every} limit {count}", "", count)
            cells = [f"lower(cast({database.quoted(column)} as {text}))" for column in found[0]]
            tests = {word: " or ".join(f"{cell} like '%{word}%'" for cell in cells) for word in words[:_MAX_WORDS]}
            if score := " + ".join(f"case when {test} then {len(word)} else 0 end" for word, test in tests.items()):
                found = database.fetch(f"{every} order by {score} desc limit {count}", "", count)
        if found:
            yield table, found
        if time.monotonic() > deadline:
            return


def starting_query(database: Database, question: str, samples: Mapping[str, Fetched]) -> str:
    """A query on the table and the columns that the question names, for the user to check and change."""
    if not (table := next(iter(samples), None)):
        return ""
    asked, (columns, _) = set(terms_of(question)), samples[table]
    kinds = zip(columns, database.tables()[table], strict=False)
    named = {database.quoted(name): described for name, described in kinds if asked.intersection(terms_of(name))}
    figure = next((name for name, described in named.items() if _NUMERIC.search(described)), None)
    group = next((name for name, described in named.items() if not _NUMERIC.search(described)), None)
    source = database.quoted_names()[table]
    if not (figure or group):
        return f"select * from {source} limit 20"
    value = f"{'avg' if asked & {'averag', 'mean'} else 'sum'}({figure})" if figure else "count(*)"
    if not group:
        return f"select {value} from {source}"
    return f"select {group}, {value} from {source} group by {group} order by {value} desc"


def _likeliest(tables: Mapping[str, Sequence[str]], question: str) -> list[str]:
    asked = set(terms_of(question))
    return sorted(tables, key=lambda name: -len(asked.intersection(terms_of(" ".join([name, *tables[name]])))))
