"""Usage: convert.py FOLDER OUT

Converts SmolLM2's safetensors to GGUF. llama.cpp's own converter is not in its conda package, and
would need PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np


def read_tensors(path):
    raw = np.memmap(path, dtype=np.uint8, mode="r")
    header_end = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    for name, entry in json.loads(raw[8:header_end].tobytes()).items():
        if name == "__metadata__":
            continue
        if entry["dtype"] != "BF16":
            sys.exit(f"{path}: {name} is {entry['dtype']}; only BF16 is supported")
        start, end = entry["data_offsets"]
        # A bfloat16 is the upper half of a float32.
        halves = raw[header_end + start : header_end + end].view("<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def pair_rotary_rows(matrix, heads):
    """The weights rotate a head's row i with row i + half; llama.cpp rotates adjacent rows."""
    size = len(matrix) // heads
    within_head = [i + offset for i in range(size // 2) for offset in (0, size // 2)]
    return matrix[[head * size + row for head in range(heads) for row in within_head]]


def add_shape(out, config):
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(out, config, tokenizer):
    vocab = tokenizer["model"]["vocab"]
    tokens = sorted(vocab, key=vocab.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    # The model's own template leaves tools out, so the server would never offer or parse a call.
    out.add_chat_template(Path(__file__).with_name("chat.jinja").read_text(encoding="utf-8"))


def add_weights(out, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in read_tensors(path):
        if name.endswith("q_proj.weight"):
            tensor = pair_rotary_rows(tensor, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            tensor = pair_rotary_rows(tensor, config["num_key_value_heads"])
        if tensor.ndim > 1:
            tensor = tensor.astype(np.float16)
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor)


def main(folder, target):
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(target, "llama")
    out.add_name(folder.name)
    add_shape(out, config)
    add_tokenizer(out, config, json.loads((folder / "tokenizer.json").read_bytes()))
    add_weights(out, config, folder / "model.safetensors")
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
