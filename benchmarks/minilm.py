"""all-MiniLM-L6-v2 through ONNX: the peer that matching and `context` are timed beside. Dripstone never uses it."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Padding, Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256
BATCH = 64


class MiniLM:
    def __init__(self) -> None:
        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        tokenizer.padding = Padding()  # to the longest of a batch, where the file pads to a fixed length
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # as Dripstone has
        self._session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        return np.concatenate([self._batch(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])

    def _batch(self, texts: Sequence[str]) -> np.ndarray:
        encoded = self._tokenizer.encode_batch(list(texts))
        ids = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = np.einsum("btd,bt->bd", self._session.run(None, inputs)[0], mask.astype(np.float32))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)
