import pytest

from research_assets.mcp.remedies import calls_in, with_tools


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Run `research resume kettle-1` later.", "Call `resume` later."),
        ("Fix it, then run `research refresh`.", "Fix it, then call `resume` with refresh=true."),
        ("`research resume m --set max_rows=N`.", '`resume` with options={"max_rows": "N"}.'),
        ("Say `--set 'columns=first row:data'`", 'Say `resume` with options={"columns": "first row:data"}'),
        ("`research add m NAME` adds one.", '`refine` with verb="add" adds one.'),
        ("Name it with --in.", "Name it with the option `sources`."),
        ("Run `research doctor`.", "Run `research doctor` (which only the user can run)."),
    ],
)
def test_a_remedy_names_a_tool(ours, theirs):
    assert with_tools(ours) == theirs


def test_a_quoted_manuals_flags_stay():
    assert calls_in(quote := "Pass `--set a=b`, or --in FILE.") == quote
