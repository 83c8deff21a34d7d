"""Changes to a mission's list of edits, by which an edit is undone."""

from collections.abc import Sequence

from research_assets.engine.controls import Form, hidden
from research_assets.engine.kind import Amendment
from research_assets.models.base import Model
from research_assets.models.state import Edit

EDIT = "edit"


class EditChange(Model):
    """The words of the amendment `edit`, as JSON."""

    artifact: str
    withdrawn: Sequence[Edit] = ()
    """Each takes with it every edit at or below its path."""
    added: Sequence[Edit] = ()
    said: str = "Undone."

    @property
    def amendment(self) -> Amendment:
        return Amendment(EDIT, self.model_dump_json())

    def button(self, title: str) -> Form:
        return Form(EDIT, title, hidden(words=self.model_dump_json()))


def inverse_of(artifact: str, before: Sequence[Edit], after: Sequence[Edit]) -> Amendment:
    """What turns the second list of edits back into the first, and spares any others made since."""
    withdrawn, added = [edit for edit in after if edit not in before], [edit for edit in before if edit not in after]
    return EditChange(artifact=artifact, withdrawn=withdrawn, added=added).amendment


def withdrawal(artifact: str, *path: str | dict[str, str], said: str) -> EditChange:
    """Leaves that part of the artifact as its phase makes it."""
    return EditChange(artifact=artifact, withdrawn=[Edit(artifact=artifact, action="remove", path=[*path])], said=said)
