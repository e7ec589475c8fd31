# .ci/run needs two inputs that are not in this repository: a corpus of real schemas and traces, and a wrapper that
# runs a command beside Codex with a scripted model. To run this workflow in a fork, put them in a repository as
# `corpus/` and the executable `with-codex`, and set the repository variable CI_INPUTS_REPOSITORY to its owner/name.
# If that repository is private, also set the secret CI_INPUTS_TOKEN. CONTRIBUTING.md specifies both inputs.
name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - name: Require the external inputs
        if: ${{ vars.CI_INPUTS_REPOSITORY == '' }}
        run: |
          echo "::error::The repository variable CI_INPUTS_REPOSITORY is not set. See CONTRIBUTING.md."
          exit 1

      # The two checkouts are siblings, so that the linter and the formatter do not read the inputs.
      - uses: actions/checkout@v7
        with:
          path: project
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.CI_INPUTS_REPOSITORY }}
          token: ${{ secrets.CI_INPUTS_TOKEN || github.token }}
          path: inputs
          persist-credentials: false

      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
          cache-dependency-path: project/package-lock.json
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install Rust
        run: |
          rustup toolchain install 1.100 --profile minimal --component clippy,rustfmt
          rustup default 1.100

      - run: .ci/run
        working-directory: project
        env:
          PROTOCOL_CORPUS: ${{ github.workspace }}/inputs/corpus
          PROTOCOL_WITH_CODEX: ${{ github.workspace }}/inputs/with-codex
