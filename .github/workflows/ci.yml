# Checked with actionlint, but never yet run on GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts && npm run check && npm run package
        working-directory: editors/vscode

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          # The container has an older glibc than the runner, so the program starts on more systems.
          - platform: linux-x64
            os: ubuntu-latest
            container: rust:1-bookworm
            triple: x86_64-unknown-linux-gnu
          - { platform: win32-x64, os: ubuntu-latest, triple: x86_64-pc-windows-gnu }
          - { platform: darwin-x64, os: macos-latest, triple: x86_64-apple-darwin }
          - { platform: darwin-arm64, os: macos-latest, triple: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./editors/vscode/package.json").version')"
      - if: matrix.platform == 'win32-x64'
        run: sudo apt-get update && sudo apt-get install --yes gcc-mingw-w64-x86-64-win32
      - run: rustup target add ${{ matrix.triple }}
      - run: scripts/release ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the Windows zip is among the files to attach
        run: unzip -l combat-ls-*-win32-x64.zip "*/combat-ls.exe" "*/combat-ls.vsix"
      - run: sha256sum combat-ls-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes combat-ls-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
