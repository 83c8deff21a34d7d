"""What depends on Dagster's release stays in the two modules that say so."""

import ast
import re

import dagster as dg
import pytest
from dagster._annotations import is_public

from research_assets.orchestration.instance import open_instance
from research_assets.settings import Settings
from research_assets_tests.support.dagster_ui import CHECKOUT

PACKAGE = CHECKOUT / "research_assets"


def private_in_python(source):
    """Only the names at the top of a Dagster package are public."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module, name = (node.module or "", alias.name) if isinstance(node, ast.ImportFrom) else (alias.name, "")
                if module.startswith("dagster") and ("." in module or name.startswith("_")):
                    yield f"{module} {name}"
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            if owner.endswith(("instance", "DagsterInstance")):
                if not is_public(getattr(dg.DagsterInstance, node.attr)):
                    yield node.attr
            elif owner in ("dg", "dagster") and node.attr.startswith("_"):
                yield node.attr


def private_in_yaml(source):
    return re.findall(r"module\w*: *(dagster\w*\.\S+)", source)


def test_only_the_internals_use_what_dagster_does_not_mark_as_public():
    sources = [path for path in PACKAGE.rglob("*.py") if path.name not in ("internals.py", "celery_internals.py")]
    found = [(path.name, use) for path in sources for use in private_in_python(path.read_text("utf-8"))]
    found += [(path.name, use) for path in PACKAGE.rglob("*.yaml") for use in private_in_yaml(path.read_text("utf-8"))]
    assert found == []


@pytest.mark.parametrize(
    ("guard", "source"),
    [
        (private_in_python, "from dagster_celery.executor import _submit_task"),
        (private_in_python, "from dagster_celery.make_app import make_app"),
        (private_in_python, "import dagster._core.errors"),
        (private_in_python, "from dagster import _check"),
        (private_in_python, "dg._check.failed()"),
        (private_in_python, "context.instance.report_run_failed(run)"),
        (private_in_yaml, "compute_logs:\n  module: dagster._core.storage.noop_compute_log_manager"),
    ],
)
def test_the_guard_sees_each_kind_of_private_use(guard, source):
    assert list(guard(source))


@pytest.mark.parametrize("name", ["dagster.yaml", "workspace.yaml"])
def test_the_checkouts_files_are_copies_of_the_packaged_ones(name):
    assert not (CHECKOUT / name).is_symlink(), "a link does not survive a checkout on Windows"
    assert (CHECKOUT / name).read_text("utf-8") == (PACKAGE / "orchestration" / name).read_text("utf-8")


def test_a_home_that_names_a_launcher_which_is_gone_opens_with_its_runs(tmp_path):
    settings = Settings(home=tmp_path)
    with open_instance(settings) as instance:
        instance.add_run(dg.DagsterRun("job", "earlier"))
    with (settings.dagster_home / "dagster.yaml").open("a") as config:
        config.write("run_launcher: {module: research_assets.orchestration.run_launcher, class: WarmRunLauncher}\n")

    with open_instance(settings) as instance:
        assert isinstance(instance.run_launcher, dg.DefaultRunLauncher)
        assert instance.get_run_by_id("earlier")
