#!/usr/bin/env bash
# Installs what the tests need beside Python, where it is missing: with apt, else with micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PATH:$PWD/.servers/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)"

has() { command -v "$1" >/dev/null; }

missing=()
has initdb || missing+=(postgresql)
has redis-server || missing+=(redis-server)
has curl || missing+=(curl)
has chromium || missing+=(chromium)
has firefox-esr || has firefox || missing+=(firefox-esr)
has openssl || missing+=(openssl)
has docker-compose || docker compose version >/dev/null 2>&1 || missing+=(docker-compose)
[ ${#missing[@]} -gt 0 ] || exit 0

if has apt-get; then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
elif has micromamba && has chromium; then
  verb=create
  [ ! -d .servers ] || verb=install
  micromamba "$verb" -y -q -p "$PWD/.servers" -c conda-forge "${missing[@]/firefox-esr/firefox}"
else
  echo "Install these, then run make test again: ${missing[*]}" >&2
  exit 1
fi
