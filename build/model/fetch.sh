#!/usr/bin/env bash
# Usage: fetch.sh CACHE
# Prints the path of the best small chat model to be had, as a GGUF file. A model that is already in
# CACHE/models wins; delete that folder to try for a better one.
set -euo pipefail

here=$(dirname "$0")
models=$1/models
venv=$1/venv
hub=${HF_ENDPOINT:-https://huggingface.co}

# Best first. The fallback is far weaker, and is published only as safetensors.
ready=(
  Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf
  Qwen/Qwen2.5-1.5B-Instruct-GGUF/qwen2.5-1.5b-instruct-q4_k_m.gguf
)
fallback=HuggingFaceTB/SmolLM2-135M-Instruct

# Standard output is kept for the answer.
exec 3>&1 >&2
answer() {
  echo "$models/${1##*/}" >&3
  exit 0
}

# download REPOSITORY FILE FOLDER
download() {
  if [[ -f $3/$2 ]]; then return; fi
  echo "Downloading $1/$2"
  curl --fail --location --silent --show-error --retry 2 --connect-timeout 30 --create-dirs \
    --output "$3/$2.part" "$hub/$1/resolve/main/$2" && mv "$3/$2.part" "$3/$2"
}

for model in "${ready[@]}" "$fallback.gguf"; do
  if [[ -f $models/${model##*/} ]]; then answer "$model"; fi
done

"$here/../packages.sh" download
for model in "${ready[@]}"; do
  if download "${model%/*}" "${model##*/}" "$models"; then answer "$model"; fi
done

weights=$models/${fallback##*/}
for file in config.json tokenizer.json model.safetensors; do
  download "$fallback" "$file" "$weights"
done
"$here/../packages.sh" python
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet gguf==0.19.0
"$venv/bin/python" "$here/convert.py" "$weights" "$weights.part"
mv "$weights.part" "$weights.gguf"
rm -r "$weights"
answer "$fallback.gguf"
