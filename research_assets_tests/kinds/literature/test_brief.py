"""Briefs, as people type them."""

import textwrap

import pytest

from research_assets.engine.creation import local_today, task_for_query
from research_assets.errors import BadInputError
from research_assets.kinds.literature.kind import KIND
from research_assets.kinds.literature.planning import planned_anew
from research_assets.kinds.literature.previews import describe
from research_assets.kinds.literature.reading.brief import read_brief
from research_assets.settings import Settings

QUESTION = "Do hedges quieten roads?"
A, B = "10.5555/a.1", "10.5555/b(2)3"


def criteria(text):
    return [("-" if each.excludes else "+") + each.text for each in read_brief(text).criteria]


@pytest.fixture
def planned(tmp_path):
    return lambda text, *assignments: task_for_query(KIND, text, Settings(home=tmp_path), assignments)


@pytest.mark.parametrize(
    "text",
    [
        "# My review\n\n{q}\n\n## Include\n- Field trials\n- Yew\n\n## Exclude\n- Models\n- Fences",
        "{q}\nInclusion criteria\nField trials\nYew\nExclusion criteria\nModels\nFences",
        "{q}\ninclude:\nfield trials\nyew\nexclude:\nmodels\nfences",
        "{q}\r\n\r\n**Inclusion criteria:**\r\n1. Field trials\r\n2. Yew\r\n**Exclusions**\r\na) Models\r\nb) Fences",
        "{q}\nINCLUSION CRITERIA\n•\tField trials\n\uf0b7 Yew\nEXCLUSION CRITERIA\n–Models\n-Fences",
        "{q}\n\nInclusion\n=====\n- [ ] Field trials\n- [x] Yew\n\nExclusion\n-----\n* Models\n* Fences",
        "{q}\nInclude: Field trials; Yew\nExclude: Models; Fences",
        "{q} Include: Field trials; Yew. Exclude: Models; Fences.",
        "{q}\n| Include | Field trials; Yew |\n|---|---|\n| Exclude | Models; Fences |",
        "{q}\n## Inclusion\nDesign:\n- Field trials\n- Yew\n## Exclusion\n### Design\n- Models\nBarrier:\n- Fences",
        "---\nauthor: Me\n---\n<!-- Why? -->\n## Background\nWhy so loud? Cars.\n## Research question\n{q}\n"
        "## Criteria\n- Field trials\n- Yew\n\nWe will leave out the following:\n- Models\n- Fences",
        "Q: {q}\n| Criteria | Include | Exclude |\n|-|-|-|\n| Design | Field trials | Models |\n|Kind|Yew|Fences|",
        "{q}\nInclusion\tExclusion\nField trials\tModels\nYew\tFences",
        "Do hedges\nquieten roads?\n1 Inclusion criteria\nField trials\nYew\n2 Exclusion (any)\nModels\nFences",
        "{q}\nMust have - Field trials; Yew\nAvoid:\n- Models\n- Fences",
        "Exclude:\n- Models\n- Fences\n\nQuestion: {q}\n\n- Field trials\n- Yew",
        "{q}\n- Field\n  trials\n- Yew\n- Exclude:\n  - Models\n  - Fences",
        "{q}\n- Exclude:\n  - Models\n  - Fences\n- Field trials\n- Yew",
    ],
)
def test_a_brief_reads_the_same_however_it_is_laid_out(text):
    text = text.format(q=QUESTION)

    assert read_brief(text).question == QUESTION
    assert sorted(map(str.lower, criteria(text))) == ["+field trials", "+yew", "-fences", "-models"]


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("- Exclusively native species", ["+Exclusively native species"]),
        ("- Yew, but not fences", ["+Yew", "-but not fences"]),
        ("- Yew, excluding topiary", ["+Yew", "-excluding topiary"]),
        ("- Yew\n- No models", ["+Yew", "-No models"]),
        ("Yew only. Please don't include models.", ["+Yew only", "-Please don't include models"]),
        ("Include:\n- No earlier barrier", ["+No earlier barrier"]),
        ("- Field trials published in English", ["+Field trials"]),
        ("- Social exclusion measured", ["+Social exclusion measured"]),
        ("- Do not exclude preprints", ["+Do not exclude preprints"]),
        ("- Yew, but not limited to it", ["+Yew, but not limited to it"]),
        ("Yew. We excluded: (a) models; (b) fences.", ["+Yew", "-models", "-fences"]),
        ("Yew. Studies were excluded if they (1) modelled or (2) fenced", ["+Yew", "-modelled", "-fenced"]),
        ("Yew. Exclude trials of (a) oak, (b) ash", ["+Yew", "-Exclude trials of oak", "-Exclude trials of ash"]),
        ("Yew\nWe excluded\n(a) models\n(b) fences", ["+Yew", "-models", "-fences"]),
        ("Yew\nWe excluded studies that\n(a) modelled\n(b) fenced", ["+Yew", "-modelled", "-fenced"]),
        ("Yew\nWe excluded trials from\nChina.", ["+Yew", "-We excluded trials from China"]),
        ("Yew\nExclude: tall wooden\nfences", ["+Yew", "-tall wooden fences"]),
        ("Yew\nExclude:\n- tall wooden\nfences\n- models", ["+Yew", "-tall wooden fences", "-models"]),
        ("Yew\nWooden fences\nwere excluded.", ["+Yew", "-Wooden fences were excluded"]),
        ("- Hedges that were\nnot clipped", ["+Hedges that were not clipped"]),
        ("Yew\nWe excluded rural\nChina.", ["+Yew", "-We excluded rural China"]),
        ("Yew\nExclude: rural\nChina and urban\nPeru.", ["+Yew", "-rural China and urban Peru"]),
        ("Yew\nExclude:\n- rural\nChina\n- models", ["+Yew", "-rural China", "-models"]),
        ("- Yew\n- Not rural\n  China", ["+Yew", "-Not rural China"]),
        ("Yew\nNo trials in rural\nChina.", ["+Yew", "-No trials in rural China"]),
        ("Yew. Trials in rural\nChina were excluded.", ["+Yew", "-Trials in rural China were excluded"]),
        ("Yew\nModels were excluded.", ["+Yew", "-Models were excluded"]),
        ("Field trials of tall hedges\nWe excluded models.", ["+Field trials of tall hedges", "-We excluded models"]),
        ("No computer models\nYew", ["-No computer models", "+Yew"]),
        ("- Yew\nexclude models", ["+Yew", "-exclude models"]),
        ("- English oak", ["+English oak"]),
        ("- Hedges planted after 2000", ["+Hedges planted after 2000"]),
    ],
)
def test_a_statement_is_read_as_what_it_asks(line, read):
    assert criteria(f"{QUESTION}\n{line}") == read
    assert read_brief(f"{QUESTION}\n{line}").years == {}


@pytest.mark.parametrize(
    "lines",
    ["Exclude trials in rural\nChina", "Trials in rural\nChina were excluded.", "Exclude:\n- Trials in rural\nChina"],
)
def test_a_line_that_may_be_on_either_side_is_asked_about(lines):
    with pytest.raises(BadInputError, match=r"China.* continues .*rural.*Join the two lines"):
        read_brief(f"{QUESTION}\n{lines}")


@pytest.mark.parametrize("lines", ["Exclude rural\nChina", "Omit old\nYew", "Exclude:\n- rural\nChina"])
def test_however_short_such_a_line_is_it_is_not_split_in_silence(lines):
    with pytest.raises(BadInputError, match="Join the two lines"):
        read_brief(f"{QUESTION}\n{lines}")


@pytest.mark.parametrize("width", range(15, 40, 3))
def test_unpunctuated_criteria_read_the_same_at_any_width(width):
    lines = [QUESTION, "Randomised controlled field trials", "Tall clipped native hedges", "Exclude wooden fences"]

    assert criteria("\n".join(textwrap.fill(line, width) for line in lines)) == criteria("\n".join(lines))


def test_every_criterion_is_kept_or_the_brief_is_refused(planned):
    def brief(count):
        return QUESTION + "".join(f"\n- Species {n}" for n in range(count)) + "\nExclude:\n- Fences"

    assert [each.text for each in planned(brief(40)).criteria][-2:] == ["Species 39", "Fences"]
    with pytest.raises(BadInputError, match="101 criteria"):
        planned(brief(100))
    with pytest.raises(BadInputError, match="Split it"):
        planned(f"{QUESTION}\n- {'yew ' * 300}")


@pytest.mark.parametrize(
    "line",
    [
        f"{A} {B}",
        f"Known papers: doi:{A.upper()},{B}.",
        f"Seeds: https://doi.org/{A};https://doi.org/{B}",
        f"- [Ash 2020](https://doi.org/{A})\n- **{B}**",
        f"## References\n1. Ash J. No hedge is not loud. Acoustics. 2020. doi: {A}\n2. `{B}`",
        f'See "{A}" and https://journal.example/doi/{B.replace("/", "%2F")}?from=mail',
    ],
)
def test_every_doi_is_a_seed_and_no_criterion(line):
    brief = read_brief(f"{QUESTION}\n- Yew\n\n{line}")

    assert (brief.seeds, brief.excluded, [each.text for each in brief.criteria]) == ([A, B], [], ["Yew"])


@pytest.mark.parametrize(
    "line",
    [
        f"- {A}\n- Do not include {B}, which was retracted",
        f"Known papers: {A}\nExclude: {B}",
        f"Known papers: {A}, but not {B}",
        f"Start from {A}. Ignore {B}.",
        f"{A}\n{B} should not be included",
        f"{A} {B}\n## Exclusion criteria\n- Ash J. Hedges. 2020. {B}",
        f"{A}\nDisregard {B}",
        f"Papers to ignore:\n{B}\n\nKey papers:\n{A}",
        f"{A}\nRetracted:\n- {B}",
        f"Key papers:\n- {A}\n\nPapers to leave out:\n- {B}",
        f"{A}\nDo not include Ash et al. (2020). Hedges. doi:{B}",
    ],
)
def test_a_doi_to_leave_out_is_no_seed(line):
    brief = read_brief(f"{QUESTION}\n{line}")

    assert (brief.seeds, brief.excluded) == ([A], [B])


@pytest.mark.parametrize("remark", ["was retracted", "is off topic", "is rubbish"])
def test_a_doi_that_may_be_unwanted_is_asked_about(remark):
    with pytest.raises(BadInputError, match=f"{A} {remark}"):
        read_brief(f"{QUESTION}\n- {A} {remark}")


@pytest.mark.parametrize(
    ("line", "years"),
    [
        ("- Published since 2015", (2015, None)),
        ("- Field trials published after 2014", (2015, None)),
        ("Years: 2010–2020", (2010, 2020)),
        ("- Published between 2010 and 2020", (2010, 2020)),
        ("- Published after 2009 and before 2021", (2010, 2020)),
        ("- 2015 onwards", (2015, None)),
        ("Exclude:\n- Published before 2015", (2015, None)),
        ("- Nothing before 2015", (2015, None)),
        ("- No papers older than 2015", (2015, None)),
        ("- Last 10 years", (local_today().year - 10, None)),
        ("Exclude:\n- Models published before 2015", (None, None)),
    ],
)
def test_years_of_publication_bound_the_scan(planned, line, years):
    config = planned(f"{QUESTION}\n{line}").config

    assert (config.year_from, config.year_to) == years


def test_a_design_beside_the_years_is_still_a_criterion():
    assert criteria(f"{QUESTION}\n- RCTs since 2015\n- Papers until 2020") == ["+RCTs since 2015"]


def test_what_the_scan_does_not_act_on_is_named(planned):
    task = planned(f"{QUESTION}\n- Planted after 2000\n- Published in English\n\nKnown papers:\n- Ash 2020, PMID 123")

    assert [text for label, text in describe(task) if label == "Not used"] == [
        "“after 2000” as years of publication",
        "Published in English",
        "Ash 2020, PMID 123",
    ]


def test_options_outrank_the_brief_and_may_part_dois_by_spaces(planned):
    config = planned(f"{QUESTION}\n- Since 2015", "year_from=2001", f"seeds={A} https://doi.org/{B}").config

    assert (config.year_from, config.seeds) == (2001, [A, B])


def test_an_edited_brief_takes_back_its_seeds_and_years(planned):
    before = planned(f"{QUESTION}\n- Since 2015\n- {A}", f"seeds={B}")
    config = planned_anew(before.model_copy(update={"brief": f"{QUESTION}\nExclude: {A}"}), before).config

    assert (config.year_from, config.seeds, config.excluded) == (None, [B], [A])
