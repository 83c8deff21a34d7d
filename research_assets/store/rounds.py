"""Rounds: each run or refresh opens one, and evidence is keyed by it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from research_assets.models.evidence import Round
from research_assets.store.documents import as_json, read_document, serialised
from research_assets.store.lease import Lease
from research_assets.store.run_dir import RunDir


def round_path(run_dir: RunDir, number: int) -> Path:
    return run_dir.evidence / "rounds" / f"{number:04}.json"


def index_path(run_dir: RunDir, number: int) -> Path:
    return round_path(run_dir, number).with_suffix(".jsonl")


def all_rounds(run_dir: RunDir) -> list[Round]:
    """Oldest first."""
    paths = round_path(run_dir, 0).parent.glob("[0-9]*.json")
    return sorted((read_document(path, Round) for path in paths), key=lambda round_: round_.number)


def round_covering(rounds: list[Round], asset: str) -> Round | None:
    """The round whose evidence the asset uses. One that a later release added uses the latest."""
    return next((round_ for round_ in reversed(rounds) if asset in round_.scope), rounds[-1] if rounds else None)


def rounds_in_use(run_dir: RunDir) -> list[Round]:
    """Those that are the last to cover some asset."""
    rounds = all_rounds(run_dir)
    return [round_ for round_ in rounds if any(round_covering(rounds, asset) is round_ for asset in round_.scope)]


def save_round(lease: Lease, round_: Round) -> None:
    path = round_path(lease.run_dir, round_.number)
    lease.write(path, serialised(round_, path.name))


@contextmanager
def changing_round(lease: Lease, number: int) -> Iterator[Round]:
    with lease.turn("round"):
        round_ = read_document(round_path(lease.run_dir, number), Round)
        before = as_json(round_)
        yield round_
        if as_json(round_) != before:
            save_round(lease, round_)
