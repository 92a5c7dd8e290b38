# Builds and tests every package for a tag. They are kept as the run's artifacts, and not published.
name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  AWS_EC2_METADATA_DISABLED: "true"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12
      # The tests enter other systems' roots.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: scripts/test --packages
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: brew install micromamba
      - run: scripts/package portable
      - name: Run the wire tests' main path on the archive
        run: |
          scripts/install postgres
          tar -xzf dist/freshet-*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          FRESHET_BINARY=$RUNNER_TEMP/bin/freshet scripts/with-postgres .venv/bin/pytest \
            tests/wire/test_*.py tests/wire/lifecycle tests/wire/shipping/test_documents.py
      - name: Run the examples on the wheel and the npm package
        run: |
          cp -R examples "$RUNNER_TEMP"
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.whl
          cd "$RUNNER_TEMP/examples/orders"
          "$RUNNER_TEMP/venv/bin/python" -m pytest
          cd ../vitest
          npm install --save-dev "$GITHUB_WORKSPACE"/dist/*.tgz
          npm test
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/

  image:
    runs-on: ubuntu-24.04
    # The ARM64 half is compiled under emulation.
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Build and start each architecture
        run: |
          for platform in linux/amd64 linux/arm64; do
            docker buildx build --platform "$platform" --tag freshet --load .
            docker run --detach --name freshet --platform "$platform" freshet
            timeout 60 sh -c 'until docker exec freshet freshet health; do sleep 1; done'
            docker rm --force freshet
          done
      - name: Join them in one image
        run: >
          docker buildx build --platform linux/amd64,linux/arm64 --tag "freshet:${GITHUB_SHA::7}"
          --output type=oci,dest=freshet-image.tar .
      - uses: actions/upload-artifact@v4
        with:
          name: image
          path: freshet-image.tar
