"""Writes static/: a tiny model as the model2vec library saves it, and golden.jsonl with the library's results.

    pip install model2vec==0.13.0 tokenizers==0.22.2
    python static.py
"""

import base64
import json
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

TOKENS = ["[PAD]", "[UNK]", "run", "##ning", "the", "test", "##s", "cafe", "数", "据", "!"]
TEXTS = ["Running the tests!", "unheard-of Café tests", "数据库", "!" * 500 + "数" * 100]


def main() -> None:
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    random = np.random.default_rng(1)
    model = StaticModel(
        random.normal(size=(7, 8)).astype(np.float16),
        tokenizer,
        normalize=True,
        weights=random.uniform(0.1, 2, len(TOKENS)),
        token_mapping=random.integers(0, 7, len(TOKENS)),
    )
    folder = Path(__file__).with_name("static")
    model.save_pretrained(folder)
    (folder / "README.md").unlink(missing_ok=True)
    with (folder / "golden.jsonl").open("w") as out:
        for text in TEXTS:
            packed = np.rint(model.encode(text).astype(np.float64) * 32000).astype("<i2").tobytes()
            print(json.dumps({"text": text, "vector": base64.b64encode(packed).decode()}), file=out)


if __name__ == "__main__":
    main()
