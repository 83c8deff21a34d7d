"""logs/: mission.log for people, and one JSON Lines file per asset for programs."""

import json

from research_assets.models.base import now
from research_assets.store.atomic import explained
from research_assets.store.lease import Lease

_ROTATE_AT_BYTES = 2**20


def log(lease: Lease, asset: str | None, event: str, message: str) -> None:
    time = now().isoformat()
    # One line each, whatever a page put into the message.
    printable = "".join(char if char.isprintable() else " " for char in message)
    lines = {"mission.log": f"{time} {asset or 'mission':<14} {event:<16} {printable}".rstrip()}
    if asset:
        record = {"time": time, "run": lease.token, "asset": asset, "event": event, "message": message}
        lines[f"{asset}.log.jsonl"] = json.dumps(record)
    with lease.turn("logs"):
        for name, line in lines.items():
            with explained(path := lease.run_dir.logs / name):
                if path.exists() and path.stat().st_size > _ROTATE_AT_BYTES:
                    path.replace(path.with_name(f"{name}.1"))
                lease.append(path, line)
