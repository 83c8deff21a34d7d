import os

import pytest

from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.loading import load_encoder


def real_model(spec):
    """The model, downloaded if need be. Without it the test is skipped, except in CI, where it fails."""
    try:
        return load_encoder(spec, download=True)
    except ModelUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
