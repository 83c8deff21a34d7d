"""Batches, against a server that keeps only the tail of a long prompt, as Ollama does."""

import json
import re

import pytest
from pydantic import BaseModel

from research_assets.providers.asking import Instructions
from research_assets_tests.engine.steps import step_with
from research_assets_tests.support.servers import Response, Server

QUESTION = "Do limes cool streets?"
PAPERS = [f"paper-{number} " + "Shade lowered the afternoon temperature. " * 35 for number in range(30)]


class Read(BaseModel):
    papers: list[int]
    saw_question: bool


def truncating(context_tokens):
    def complete(request):
        prompt = " ".join(message["content"] for message in request.json["messages"])[-4 * context_tokens :]
        read = {"papers": re.findall(r"paper-(\d+)", prompt), "saw_question": QUESTION in prompt}
        choice = {"message": {"content": json.dumps(read)}, "finish_reason": "stop"}
        return Response.of_json({"choices": [choice], "usage": {"prompt_tokens": len(prompt) // 4}})

    return Server({"/v1/chat/completions": complete})


def ask(access, context_tokens):
    step = step_with(access, synthesis="llm", model="small", context_tokens=context_tokens)
    step.language_model._exam_result = []  # These servers test the batches alone.
    model, instructions = step.language_model, Instructions("Screen.", Read)
    batches = list(model.ask_in_batches("The screening", instructions, PAPERS, lambda some: [QUESTION, some]))
    assert [paper for batch, _ in batches for paper in batch] == PAPERS
    return [answer for _, answer in batches], step.completeness()["gaps"]


@pytest.mark.parametrize(
    ("real", "setting", "wasted"), [(4096, 4096, 0), (32768, 32768, 0), (2048, 4096, 1), (4096, 32768, 2)]
)
def test_every_paper_is_read_with_the_question_whatever_the_context(new_access, real, setting, wasted):
    with truncating(real) as server:
        answers, gaps = ask(new_access(llm_url=server.url, llm_model="small"), setting)

    assert [number for answer in answers for number in answer.papers] == list(range(30))
    assert all(answer.saw_question for answer in answers)
    asked = [request for request in server.requests if request.json["max_tokens"] > 1]
    assert (gaps, len(asked) - len(answers)) == ([], wasted)
    assert ask(new_access(replaying=True), setting) == (answers, [])


def test_a_context_that_holds_no_paper_is_one_gap_and_is_soon_left_alone(new_access):
    with Server({"/v1/chat/completions": Response.of_json({"error": "Context length exceeded."}, 400)}) as server:
        answers, (gap,) = ask(new_access(llm_url=server.url, llm_model="small"), 4096)

    assert (any(answers), gap.retryable, "larger context" in gap.remedy) == (False, True, True)
    assert len(server.requests) < 8
