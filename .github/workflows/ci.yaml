name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements/dev.txt
      - uses: actions/cache@v6
        with:
          path: ~/.cache/moorage
          key: programs-${{ hashFiles('controller/local/programs.py') }}
      - run: .ci/run

  # orjson has no wheel for Python 3.15, so pip builds it with the runner's Rust toolchain.
  python-3-15:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
          cache-dependency-path: requirements/dev.txt
      - run: make PYTHON=python3.15 test-fast

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - run: docker build --tag moorage .
      - run: docker run --rm --read-only --interactive moorage simulate -f - < <(awk 'FNR == 1 { print "---" } 1' samples/*.yaml)
      - run: docker run --rm --read-only --entrypoint /bin/karmada-scheduler moorage --help
