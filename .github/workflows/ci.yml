name: CI

on:
  push:
    branches: [main]
  pull_request:
    # `edited`, so that a mended description is checked again.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v3
      - name: Allow the network namespace in which the real clients run
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  grounded:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - name: Build the skillweave of this commit
        run: |
          cargo build --locked
          echo "$PWD/target/debug" >>"$GITHUB_PATH"
      - uses: ./
