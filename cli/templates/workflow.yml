name: lockcheck

on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # A fixed seed, so that a pull request turns red only through its own changes.
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npx lockcheck run determinism/subject.ts --seed 1 --html lockcheck.html
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: lockcheck
          overwrite: true
          path: |
            lockcheck.html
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
      # The base gets its own packages. Add your build here, if the game needs one.
      - run: |
          git worktree add ../base HEAD^1
          [ -d ../base/determinism ] || exit 0 # This pull request adds the subject.
          npm ci --prefix ../base
          npx lockcheck run determinism/subject.ts --against ../base --seed 1

  # What one machine has played, the others must play alike.
  record:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npx lockcheck run determinism/subject.ts --seed 1 --differences none --no-corpus --record recorded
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
      - run: npx lockcheck run determinism/subject.ts --seed 1 --differences none --no-corpus --from recorded --runs 0

  # Each night a new seed. The run's id is one that all shards share, and that a re-run keeps.
  shard:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: >-
          npx lockcheck run determinism/subject.ts --seed ${{ github.run_id }} --runs 5000
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --json shard-${{ matrix.shard }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      - run: npx lockcheck merge shard-*.json --html lockcheck.html
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: lockcheck
          overwrite: true
          path: |
            lockcheck.html
            corpus
