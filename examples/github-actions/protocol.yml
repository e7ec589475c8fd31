# Copy this to .github/workflows. It expects protocol-compiler among your devDependencies.
name: Protocol
on: pull_request
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      # A pull request is checked out as a merge, whose first parent is the branch that it targets.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: npm ci

      - name: Check
        run: node_modules/.bin/protocol check --against HEAD^1 --format github

      - name: Report the impact
        if: ${{ !cancelled() }}
        run: node_modules/.bin/protocol impact --against HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY"
