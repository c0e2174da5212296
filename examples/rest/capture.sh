#!/bin/sh
# Prints a page as Markdown and saves its screenshot, with curl and jq. With a daemon running:
#   TABWIRE_KEY=$(tabwire keygen --name capture) ./capture.sh URL FILE.png
set -eu
url=${1:?usage: capture.sh URL FILE.png}
file=${2:?usage: capture.sh URL FILE.png}
: "${TABWIRE_KEY:?set it to a key from tabwire keygen}"

# call COMMAND PARAMS prints the result, or the error and its hint.
call() {
  reply=$(jq -n --arg command "$1" --argjson params "$2" --arg session "capture-$$" '{$command, $params, $session}' |
    curl -sS "${TABWIRE_URL:-http://127.0.0.1:7891}/api/v1/command" -H "Authorization: Bearer $TABWIRE_KEY" -d @-) || return
  printf '%s' "$reply" | jq 'if .ok then .result else .error | "\(.code): \(.message) \(.hint // "")\n" | halt_error(1) end'
}

trap 'call session.end {} >/dev/null' EXIT
call navigate "$(jq -n --arg url "$url" '{$url}')" >/dev/null
page=$(call page.text '{"format": "markdown"}')
printf '%s' "$page" | jq -r .text
screenshot=$(call screenshot '{"fullPage": true}')
printf '%s' "$screenshot" | jq -r .data | base64 -d >"$file"
