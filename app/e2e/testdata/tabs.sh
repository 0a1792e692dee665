#!/usr/bin/env bash
# Usage: tabs.sh FANOUT [FIELDS]
# An outside agent's whole job, in the steps and at the pace of the original protocol.
# FIELDS are added to spawnTab. It prints what it learns.
set -euo pipefail
fanout=$1
runtime=~/.corhino/runtime
dir=$runtime/agent-commands

field() { sed -E "s/.*\"$1\":\"([^\"]*)\".*/\1/"; }

send() {
  local id
  id=$(uuidgen 2>/dev/null || cat /proc/sys/kernel/random/uuid)
  echo "{ \"id\": \"$id\", \"from\": \"agent-1\", $1 }" >"$dir/.tmp-$id"
  mv "$dir/.tmp-$id" "$dir/cmd-10500-$id.json"
  until [[ -f $dir/responses/$id.json ]]; do sleep 0.1; done
  cat "$dir/responses/$id.json" && rm "$dir/responses/$id.json"
}

await_answer() {
  local seen=
  while sleep 3; do
    case $(cat "$status") in
    busy) seen=busy ;;
    idle) break ;;
    *) exit 1 ;;
    esac
  done
  echo "saw $seen, then idle"
  echo "answer: $(grep '"role":"assistant"' "$transcript" | tail -1 | field text)"
}

tab=$(send "\"action\": \"spawnTab\", \"prompt\": \"Write pins.txt\", \"permissionMode\": \"acceptEdits\", \"name\": \"builder-1\" ${2:-}")
agent=$(field agentId <<<"$tab") status=$(field statusFile <<<"$tab") transcript=$(field transcript <<<"$tab")
await_answer
"$fanout" changes "$(field layer <<<"$tab")"
send "\"action\": \"sendPrompt\", \"target\": \"$agent\", \"text\": \"How many?\""
await_answer
send "\"action\": \"closeTab\", \"target\": \"$agent\""
echo "open tabs: $(grep -c builder-1 "$runtime/tabs-10500.json")"
