import subprocess
import sys

from research_assets.providers.background import in_background


def test_the_future_holds_the_result_or_any_exception():
    assert in_background(lambda: 7).result(5) == 7
    assert isinstance(in_background(sys.exit).exception(5), SystemExit)


def test_unfinished_work_does_not_delay_the_exit_and_the_import_is_light():
    code = """
import sys, time
from research_assets.providers.background import in_background
print(in_background(lambda: time.sleep(600)).done(), "pydantic" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=30).stdout == b"False False\n"
