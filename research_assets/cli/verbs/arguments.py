"""The arguments that several verbs share."""

from typing import Annotated

import typer

Mission = Annotated[str, typer.Argument(help="A mission's id, a unique prefix of one, or a run directory.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value on stdout.")]
Kind = Annotated[str | None, typer.Option("--kind", metavar="NAME", help="The kind of mission. Default: shopping.")]
Id = Annotated[str | None, typer.Option("--id", help="Make a separate mission with this id.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Set a field of the task, such as budget_max=300."),
]
Sources = Annotated[
    list[str] | None,
    typer.Option("--in", metavar="SOURCE", help="A site, folder, file, database or mission; for shopping, a table."),
]
