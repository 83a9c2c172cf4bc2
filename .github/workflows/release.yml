name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  libraries:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest glibc on offer, so that the libraries load on older systems.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest }
          - { target: aarch64-apple-darwin, also: x86_64-apple-darwin, runner: macos-latest }
          - { target: aarch64-linux-android, runner: ubuntu-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      # Players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Android 15 may use pages of 16 KB.
      CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS: -C link-arg=-Wl,-z,max-page-size=16384
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup target add ${{ matrix.target }} ${{ matrix.also }}
      - if: matrix.target == 'aarch64-linux-android'
        run: >
          echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android24-clang"
          >> "$GITHUB_ENV"
      - run: cargo xtask libraries ${{ matrix.target }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: target/libraries/${{ matrix.target }}

  package:
    needs: libraries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: libraries
          merge-multiple: true
      - run: rustup update stable --no-self-update && cargo xtask package --libraries libraries
      - uses: actions/upload-artifact@v5
        with:
          name: diorama
          path: target/dist/diorama.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" target/dist/diorama.zip --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
