"""The verb doctor."""

from dataclasses import asdict
from textwrap import fill

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import WIDTH, say, say_json, table
from research_assets.engine.doctor import outlook
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.diagnosis import Diagnosis
from research_assets.registry import all_kinds
from research_assets.service.doctor import diagnose


class UnhealthyError(ResearchError):
    exit_code = 3


def run_doctor(as_json: bool, download: bool) -> None:
    try:
        settings = settings_for_dagster()
    except BadInputError as error:
        diagnoses, expectation = [Diagnosis("settings", "problem", str(error))], "Nothing runs until this is corrected."
    else:
        diagnoses = diagnose(settings, download=download)
        expectation = outlook(diagnoses, settings, all_kinds())
    healthy = all(diagnosis.state != "problem" for diagnosis in diagnoses)
    if as_json:
        say_json(
            {"status": "ok" if healthy else "problem", "checks": list(map(asdict, diagnoses)), "outlook": expectation}
        )
    else:
        say(table(None, [(d.state, d.subject, d.detail) for d in diagnoses]))
        say(f"\n{fill(expectation, WIDTH)}")
    if not healthy:
        raise UnhealthyError("A mission could not succeed. Fix each line marked `problem`.")
    if download and any(d.state != "ok" and d.subject.endswith(" model") for d in diagnoses):
        raise UnhealthyError("Not every model could be downloaded. Run it again to continue.")
