#!/usr/bin/env bash
# Runs the test against a real language model. Set LLAMA_SERVER or LLAMA_MODEL (a .gguf file) to use
# your own; otherwise each is downloaded once, into build/cache.
set -euo pipefail
cd "$(dirname "$0")/../.."

server=${LLAMA_SERVER:-$PWD/build/cache/llama/bin/llama-server}
if [[ -z ${LLAMA_SERVER:-} && ! -x $server ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "llama-server is installed with micromamba, which is missing. Get it as described at" >&2
    echo "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html," >&2
    echo "or set LLAMA_SERVER to a llama-server of your own." >&2
    exit 1
  fi
  echo "Installing llama.cpp from conda-forge into build/cache/llama."
  micromamba create -y -q -p "$PWD/build/cache/llama" --override-channels -c conda-forge 'llama.cpp=*=cpu*'
fi

model=${LLAMA_MODEL:-$(build/model/fetch.sh "$PWD/build/cache")}
echo "Model: $model"

build/isolate.sh "LLAMA_SERVER=$(realpath "$server")" "LLAMA_MODEL=$(realpath "$model")" \
  go test -vet=off -tags model -count=1 -v -timeout 60m ./app/e2e/ -run RealModel
