"""A real Ollama on loopback, with a model too weak to be trusted. Only `make test-ollama` runs this."""

import json
import os
import subprocess

import httpx
import pytest
from huggingface_hub import snapshot_download

from research_assets.engine.doctor import _narrative
from research_assets.providers.language_model import Prompt, complete
from research_assets_tests.support.command import kill_group, wait_for
from research_assets_tests.support.servers import closed_port_url
from research_assets_tests.support.shop_web import QUERY

OLLAMA = os.environ.get("OLLAMA", "ollama")
MODEL, CRAMPED = "smollm2", "smollm2-cramped"
CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    home, address = tmp_path_factory.mktemp("ollama"), closed_port_url()
    weights = snapshot_download(
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        allow_patterns=["*config.json", "token*.json", "special*.json", "model.safetensors"],
        local_dir=home / "weights",
    )
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}

    def is_up():
        try:
            return httpx.get(address, trust_env=False).is_success
        except httpx.TransportError:
            return False

    def create(name, modelfile, *options):
        (home / "Modelfile").write_text(modelfile)
        subprocess.run([OLLAMA, "create", name, *options], cwd=home, env=environment, check=True, capture_output=True)

    with (home / "server.log").open("w") as log:
        server = subprocess.Popen([OLLAMA, "serve"], env=environment, stdout=log, stderr=log, process_group=0)
    try:
        wait_for(is_up)
        parameters = "PARAMETER stop <|im_end|>\nPARAMETER num_thread 1"
        create(MODEL, f'FROM {weights}\nTEMPLATE """{CHATML}"""\n{parameters}', "-q", "q8_0")
        create(CRAMPED, f"FROM {MODEL}\nPARAMETER num_ctx 384")
        yield f"{address}/v1"
    finally:
        server.terminate()  # So that it stops the process that holds the model.
        server.wait()
        kill_group(server)


@pytest.mark.parametrize(("sentences", "code"), [(19, None), (36, "too_long")])
def test_a_prompt_that_the_server_cuts_is_refused_and_one_that_fits_is_not(new_access, url, sentences, code):
    access = new_access(llm_url=url, llm_model=CRAMPED)
    # More tokens than words, so that only the server's fingerprint raises the suspicion.
    data = "Zorblat quenbified the kettlery. " * sentences
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    entry = complete(access, "llm", Prompt(CRAMPED, "Say ok.", data, schema, max_output_tokens=30)).entry
    print(entry.status, entry.reason, entry.tokens, access.evidence.body(entry))
    assert entry.code == code
    assert "cut the prompt" in entry.reason if code else b'"fp_ollama"' in access.evidence.body(entry)


def test_a_weak_model_fails_the_exam_and_changes_no_ranking(new_access, url, research, mission, tmp_path):
    access = new_access(llm_url=url, llm_model=MODEL)
    diagnosis = _narrative(access)
    print(diagnosis, [access.evidence.body(entry) for entry in access.evidence.used])
    assert "It is not used for" in str(diagnosis)

    access.settings.cache_dir.rename(research.home / access.settings.cache_dir.relative_to(tmp_path))
    research.environment |= {"RESEARCH_LLM_URL": url, "RESEARCH_LLM_MODEL": MODEL}
    helped = research.run(QUERY)
    print(json.dumps(helped.read("synthesis")), helped.read("task")["parsed"]["assumptions"])
    assert helped.read("ranking")["entries"] == mission.read("ranking")["entries"]
    assert "failed the exam" in helped.report
