# Builds and tests on each real system. tests/README.md says what runs where.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends make git ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/run test content

  cross:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends make git ca-certificates
      - uses: actions/checkout@v4
      - run: make -j"$(nproc)" setup windows-player
      - uses: actions/upload-artifact@v4
        with:
          name: windows-player
          path: build/windows/player

  # The folder that designers get, on a machine with no tools.
  windows-player:
    needs: cross
    runs-on: windows-2022
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows-player
          path: José 群衆
      - shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $throng = Resolve-Path 'José 群衆\throng\throng.exe'
          & $throng run harbor_tiled --headless --seconds 20 --screenshot harbor.png
          & $throng new 'le café'
          & $throng check 'le café\scene.lua'
          & $throng run 'le café\scene.lua' --headless --seconds 1 --record 'défilé.rec'
          & $throng run 'le café\scene.lua' --headless --seconds 3 --record 'défilé.rec'
          & $throng play 'défilé.rec' --headless
      - uses: actions/upload-artifact@v4
        with:
          name: windows-screenshot
          path: harbor.png

  windows:
    runs-on: windows-2022
    timeout-minutes: 40
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - shell: pwsh
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: make diffutils
          pacboy: >-
            gcc:p pkgconf:p check:p xxhash:p luajit:p lua-luarocks:p SDL2:p SDL2_image:p SDL2_ttf:p ttf-dejavu:p
            expat:p zlib:p zstd:p
      - name: Install the Lua modules and the map readers
        run: |
          for rock in argparse dkjson busted; do luarocks --lua-version 5.1 --tree /ucrt64 install "$rock"; done
          cp /ucrt64/bin/libexpat-1.dll bindings/throng/libexpat.dll
      - name: Build and test
        run: |
          TMPDIR=$(cygpath -m "$RUNNER_TEMP")
          FONT=$(find /ucrt64/share/fonts -name DejaVuSans.ttf)
          export TMPDIR FONT
          make -j"$(nproc)" test-portable

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools and libraries
        run: |
          brew install bash coreutils make pkgconf check xxhash luajit luarocks sdl2 sdl2_image sdl2_ttf zstd
          brew install --cask font-dejavu
          for rock in argparse dkjson busted; do
            luarocks --lua-version 5.1 --lua-dir "$(brew --prefix luajit)" --tree "$(brew --prefix)" install "$rock"
          done
          ln -s "$(brew --prefix zstd)/lib/libzstd.1.dylib" bindings/throng
          echo "$(brew --prefix coreutils)/libexec/gnubin" >>"$GITHUB_PATH"
          echo "$(brew --prefix make)/libexec/gnubin" >>"$GITHUB_PATH"
      - name: Build and test
        # LuaRocks' own `busted` is a shell script, and tests/run.sh wants the Lua one.
        run: |
          BUSTED=$(find "$(brew --prefix)/lib/luarocks" -path '*/bin/busted')
          export BUSTED
          make -j"$(nproc)" test-portable CPPFLAGS="-isystem $(brew --prefix)/include" \
            FONT="$HOME/Library/Fonts/DejaVuSans.ttf"
