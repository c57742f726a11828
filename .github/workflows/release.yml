# Builds the Linux packages for a version's tag. Publishing them is left to a person.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04 # It comes with conda.
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build-release
      - name: Try the .deb on this machine
        run: |
          sudo apt-get install --yes ./dist/*.deb
          gpuready list
      - uses: actions/upload-artifact@v4
        with:
          name: linux-packages
          path: dist/*
          if-no-files-found: error
