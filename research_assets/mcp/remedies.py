"""Words a remedy for an agent, which has tools and no shell."""

import json
import re

_COMMAND = re.compile(
    r"(?:\b([Rr]un(?: it with)?) )?`(?:research (\w+)|(?=--set '?(?:columns|allow_partial)=))([^`]*)`"
)
_FLAG = re.compile(r"(?<![\w-])--(in|sql)\b")
_CALLS = {
    "resume": "`resume`",
    "refresh": "`resume` with refresh=true",
    "refine": "`refine`",
    "add": '`refine` with verb="add"',
    "drop": '`refine` with verb="drop"',
    "list": "`list_missions`",
    "show": "`status`",
    "cancel": "`cancel`",
    "verify": "`verify`",
    "schema": "`schema`",
}


def with_tools(text: str) -> str:
    """A message of ours with each command replaced by its tool, and each flag by its option."""
    return _FLAG.sub(lambda found: f"the option `{'sql' if found[1] == 'sql' else 'sources'}`", calls_in(text))


def calls_in(text: str) -> str:
    """Replaces only our own commands, for a text that also quotes sources."""
    return _COMMAND.sub(_call, text)


def _call(found: re.Match[str]) -> str:
    run, verb, arguments = found.groups()
    if (call := _CALLS.get(verb or "resume")) is None:
        return f"{found[0]} (which only the user can run)"
    if option := re.search(r"--set '?(\w+)=([^']*)", arguments):
        call += f" with options={json.dumps({option[1]: option[2]}, ensure_ascii=False)}"
    return f"{'Call' if run.startswith('R') else 'call'} {call}" if run else call
