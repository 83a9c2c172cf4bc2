name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

env:
  # The web's libraries need unstable flags, which any later Rust may change.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  # These need their makers' SDKs, which the runners come with.
  phones:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: android.arm64, runner: ubuntu-24.04 }
          - { platform: ios, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo xtask libraries ${{ matrix.platform }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: target/libraries/${{ matrix.platform }}

  package:
    needs: phones
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: phones
          merge-multiple: true
      - uses: mamba-org/setup-micromamba@v2
      # The task installs this by itself only as root.
      - run: sudo apt-get update && sudo apt-get install --yes gcc-mingw-w64-x86-64-posix
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo xtask package --all --libraries phones
      - uses: actions/upload-artifact@v5
        with:
          name: diorama
          path: target/dist/diorama.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" target/dist/diorama.zip --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
