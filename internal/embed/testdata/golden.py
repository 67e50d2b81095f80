"""Writes golden.jsonl: the tokens and vectors that the reference libraries give for all-MiniLM-L6-v2.

    pip install numpy onnxruntime tokenizers==0.22.2
    python golden.py MODEL_FOLDER model.onnx > golden.jsonl

MODEL_FOLDER is what .ci/model.sh prints. model.onnx is onnx/model.onnx of Xenova/all-MiniLM-L6-v2
on Hugging Face: the same weights, as 32-bit floats.
"""

import base64
import json
import sys

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

MAX_TOKENS = 256
TEXTS = [
    "",
    "ok",
    "Run the database migrations before the integration tests.",
    "Don't call os.Exit() in a library; it's the caller's decision!",
    "Crème brûlée, naïve façade, Ångström, Straße, İstanbul, łódź, Việt Nam",
    "cafe\u0301 and caf\u00e9 are one word",
    "数据库迁移必须在部署之前运行。",
    "テストを実行する前にデータベースを起動してください",
    "배포 전에 테스트를 실행하세요",
    "Перед выпуском обновите зависимости. ΟΔΥΣΣΕΥΣ",
    "شغّل الاختبارات أولاً; परीक्षण पहले चलाएँ; ทดสอบก่อน",
    'func (s *Store) getUserByID(ctx context.Context, id int64) error {\n\treturn fmt.Errorf("%d: %w", id, ErrNotFound)\n}',
    "SELECT a.*, b.x FROM a JOIN b ON a.id<>b.id WHERE n >= $1 || `q` ^ ~2;",
    "https://example.com/a_b/c-d?e=1&f=2#g C:\\src\\main.rs:12:5 v1.2.3-rc.1",
    "ship it 🚀🎉 👩‍💻 → €5 ± 2° “quoted” — dash… ＡＢＣ ﬁle ½",
    "nul\x00 bell\x07 zero\u200bwidth soft\u00adhyphen\u00a0no-break\u2028line\x0bvt\x85nel \ufffd\ue000 \x1b[31mred\r\n",
    "The [MASK] token, a[SEP]b and [cls] in lower case",
    "a" * 100 + " " + "b" * 101 + " 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    " ".join(f"Step {i}: retry the flaky upload, then check the logs of worker {i * 7}." for i in range(24)),
]


def main() -> None:
    folder, onnx = sys.argv[1:]
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    session = onnxruntime.InferenceSession(onnx)
    for text in TEXTS:
        tokens = tokenizer.encode(text).ids
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(None, inputs)[0][0].mean(axis=0)
        packed = np.rint(vector / np.linalg.norm(vector) * 32767).astype("<i2").tobytes()
        print(json.dumps({"text": text, "tokens": tokens, "vector": base64.b64encode(packed).decode()}))


if __name__ == "__main__":
    main()
