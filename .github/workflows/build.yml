# Builds and tests on Linux, Windows and macOS. For a tag, such as v1.1.0, it makes a release.
name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  LANG: C.UTF-8

jobs:
  check:
    name: Lint, and test the build on Debian's libraries
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # Bubblewrap, strace and debootstrap need the privilege.
    container: &debian
      image: debian:12
      options: --privileged --init
    steps:
      - &install-git
        name: Install git, so that the checkout is a repository
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends git ca-certificates
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - &micromamba
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  cross-build:
    name: Build for Linux and Windows
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: *debian
    steps:
      - *install-git
      - *checkout
      - run: scripts/release linux-x64 linux-arm64 win32-x64
      - uses: actions/upload-artifact@v6
        with:
          name: dist-cross
          path: dist
          if-no-files-found: error

  linux:
    name: Test ${{ matrix.target }}
    needs: cross-build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    container: *debian
    steps:
      - *install-git
      - *checkout
      - *micromamba
      - &download-cross
        uses: actions/download-artifact@v7
        with:
          name: dist-cross
          path: dist
      - name: Restore the modes, which an artifact loses
        run: chmod +x dist/*/watchkeep
      - run: scripts/test-release --built ${{ matrix.target }}

  windows:
    name: Test win32-x64
    needs: cross-build
    runs-on: windows-2025
    timeout-minutes: 60
    env:
      WATCHKEEP_BIN: dist/win32-x64/watchkeep.exe
      WATCHKEEP_NEW_GIT: git
    steps:
      - *checkout
      - *download-cross
      - &node
        uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Run the self-test through the launcher
        run: env -u WATCHKEEP_BIN node bin/watchkeep doctor --self-test
      - run: dist/win32-x64/watchkeep.exe policy test policies examples
      - run: node --import ./rig/left-out.js --test "tests/engine/*.test.js"

  macos:
    name: Build and test ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      LANG: en_US.UTF-8
    steps:
      - *checkout
      - *node
      - run: scripts/release ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.target }}
          path: dist
          if-no-files-found: error
      - name: Run the self-test through the launcher
        run: bin/watchkeep doctor --self-test
      - run: scripts/test

  package:
    name: Make the release files
    needs: [cross-build, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - *checkout
      - *node
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version package.json)"
      - name: Pack the tarball and an archive of each binary, and list their checksums
        run: |
          version=$(jq --raw-output .version package.json)
          mkdir files
          npm pack --pack-destination files
          for target in linux-x64 linux-arm64 darwin-arm64 darwin-x64; do
            tar --create --gzip --file "files/watchkeep-$version-$target.tar.gz" \
              --directory "dist/$target" watchkeep LICENSES.txt
          done
          zip --junk-paths "files/watchkeep-$version-win32-x64.zip" \
            dist/win32-x64/{watchkeep.exe,LICENSES.txt}
          cd files
          sha256sum -- *watchkeep-* >SHA256SUMS
      - uses: actions/upload-artifact@v6
        with:
          name: release-files
          path: files
          if-no-files-found: error

  # The only job that may write, so it runs none of the repository's code.
  release:
    name: Attach the release files
    if: github.ref_type == 'tag'
    needs: [check, linux, windows, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release-files
      # A release that was made on GitHub's page, with its tag, is there already.
      - run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" --clobber ./*
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
          fi
