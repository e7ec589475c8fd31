#!/usr/bin/env bash
# Installs what the Python checks of `npm run test:languages` need. PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

"${PYTHON:-python3}" -m venv --clear .venv
.venv/bin/pip install --quiet --disable-pip-version-check --requirement test/languages/python/requirements.txt
