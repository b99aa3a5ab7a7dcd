name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write

jobs:
  zip:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v5
      - run: scripts/package-windows
      - uses: actions/upload-artifact@v6
        with:
          name: zip
          path: dist
  packages:
    needs: zip
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: actions/download-artifact@v7
        with:
          name: zip
          path: dist
      - run: PATH="$RUNNER_TEMP/bin:$PATH" scripts/package
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test -f "dist/cudaenv-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
          gh release create "$GITHUB_REF_NAME" --generate-notes dist/*
