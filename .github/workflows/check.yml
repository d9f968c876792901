name: Check and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", target: check }
          - { os: windows-latest, python: "3.13", target: quick-tests }
          - { os: macos-latest, python: "3.13", target: quick-tests }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make ${{ matrix.target }} test-package

  release:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          # The test of upgrading installs an old commit.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make publish
        env:
          REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          TAG: ${{ github.ref_name }}
          GH_TOKEN: ${{ github.token }}
