name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    # The tests need Debian's Chromium, and user namespaces, which a container has only when privileged.
    runs-on: ubuntu-24.04
    container:
      image: mambaorg/micromamba:2-debian12-slim
      options: --user root --privileged
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The tests read third parties' CRDs and catalog, which are not in this repository: see docs/contributing.md.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.TEST_DATA_REPOSITORY }}
          path: test-data
          persist-credentials: false
      - run: mv test-data ../shared && git config --global --add safe.directory "$PWD"
      - run: .ci/run
