"""The local models, pinned to the very files that the shipped graphs and classifiers were made from."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class HubFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class EncoderSpec:
    """A transformer encoder on the Hugging Face hub."""

    key: str
    """Names its graph, `graphs/<key>.onnx`, unless the publisher's own file is one."""
    repo_id: str
    revision: str
    tokenizer: HubFile
    tensors: HubFile
    purpose: str = "sentiment"
    max_tokens: int = 64

    @property
    def title(self) -> str:
        return f"The {self.purpose} model {self.repo_id}"

    @property
    def files(self) -> tuple[HubFile, HubFile]:
        return self.tokenizer, self.tensors

    @property
    def megabytes(self) -> int:
        return round(sum(file.size for file in self.files) / 1e6)


MULTILINGUAL = EncoderSpec(
    key="multilingual",
    repo_id="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    # The same vocabulary as tokenizer.json, which takes five times the memory to load.
    tokenizer=HubFile(
        "sentencepiece.bpe.model", 5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
    ),
    tensors=HubFile(
        "model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
    ),
    purpose="multilingual sentiment",
)

EMBEDDER = EncoderSpec(
    key="meaning",
    repo_id="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    tokenizer=HubFile("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    tensors=HubFile(
        "onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
    ),
    purpose="meaning",
    max_tokens=128,
)

JUDGE = EncoderSpec(
    key="judge",
    repo_id="cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    tokenizer=HubFile("tokenizer.json", 8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"),
    tensors=HubFile(
        "model.safetensors", 283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"
    ),
    purpose="judge",
    max_tokens=160,
)

RERANKER = EncoderSpec(
    key="reranker",
    repo_id="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    tokenizer=HubFile("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
    tensors=HubFile(
        "model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"
    ),
    purpose="relevance",
    max_tokens=256,
)

# A second adapter on the judge's files, so it costs no download.
ANSWERER = replace(JUDGE, key="answerer", purpose="short-answer", max_tokens=192)

ANSWER_KINDS = ("no", "yes", "not said", "value", "passage", "difference", "no significant difference")
"""In the order of the answerer's outputs."""

MODELS = (EMBEDDER, RERANKER, JUDGE, MULTILINGUAL)
"""Those with files of their own."""
