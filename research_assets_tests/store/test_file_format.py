import json

import pytest
from pydantic import Field

from research_assets.errors import InvalidArtifactError
from research_assets.models.base import Model
from research_assets.store.documents import as_json, read_document, serialised


class Sample(Model):
    number: float
    text: str = 'Größe "1e5"\n\x1f\x7f\u2028 😀'
    nested: dict[str, list[int]] = Field(default={"none": [], "some": [1, 10**20]})


@pytest.mark.parametrize("number", [0.0, -1.5, 1e-4, 1.25e-5, -1e-7, 1e15, 1e16, 3e100])
def test_a_file_is_as_pythons_json_writes_it_and_reads_back(tmp_path, number):
    sample = Sample(number=number)
    (path := tmp_path / "sample.json").write_bytes(serialised(sample, path.name))
    assert path.read_bytes().decode() == json.dumps(as_json(sample), indent=2, ensure_ascii=False) + "\n"
    assert as_json(read_document(path, Sample)) == as_json(sample)


def test_a_repeated_key_is_refused_though_the_model_would_take_it(tmp_path):
    (path := tmp_path / "sample.json").write_text('{\n  "number": 1.0,\n  "number": 2.0\n}\n')
    with pytest.raises(InvalidArtifactError, match="appears twice"):
        read_document(path, Sample)
