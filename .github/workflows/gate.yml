name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test

  # The packed package, as a new user meets it there.
  systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: mkdir ../game && npm pack --pack-destination ../game
      - run: |
          cd ../game
          npm init --yes
          npm install --save-dev ./lockcheck-*.tgz fast-check@4
          node "$GITHUB_WORKSPACE/.ci/first-desyncs.mjs"

  # The seed is fixed, so that a pull request turns red only through its own changes.
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npm run gate -- --html lockcheck.html --junit lockcheck.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: lockcheck
          overwrite: true
          path: |
            lockcheck.html
            lockcheck.xml
            corpus

  # Play and old saves stay as they were, unless the subject's `version` changes too.
  against:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: |
          git worktree add ../base HEAD^1
          npm ci --prefix ../base
          npm run lockcheck -- run battle --against ../base --seed 1

  # What one machine has played, the others must play alike.
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npm run lockcheck -- run battle --seed 1 --differences none --no-corpus --record recorded
      - uses: actions/upload-artifact@v6
        with:
          name: recorded
          path: recorded
          overwrite: true

  machines:
    needs: record
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v7
        with:
          name: recorded
          path: recorded
      - run: npm run lockcheck -- run battle --seed 1 --differences none --no-corpus --from recorded --runs 0
