"""Each package, installed outside the checkout as the manual says, works with nothing set."""

import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from harness.checkout import ROOT, snippets
from pytest_freshet.server import clean_environment

pytestmark = pytest.mark.timeout(900)


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, env=clean_environment(), check=True)


def test_every_package_has_its_checksum():
    run("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=ROOT / "dist")
    listed = (ROOT / "dist/SHA256SUMS").read_text().split()[1::2]
    assert {*listed, "SHA256SUMS"} == set(os.listdir(ROOT / "dist"))
    assert len(listed) == 7


def test_the_debian_package(package, run_example, tmp_path):
    deb = package("*.deb")
    assert deb.read_bytes() == (ROOT / "build/release" / deb.name).read_bytes()
    run("dpkg-deb", "--extract", deb, ".", cwd=tmp_path)
    run_example([tmp_path / "usr/bin/freshet"])


def test_the_wheel(package, run_example, tmp_path):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    # Those who have the plugin alone get the program too.
    plugin = shutil.copytree(ROOT / "clients/python", tmp_path / "plugin")
    run("venv/bin/pip", "install", "--quiet", "--no-deps", plugin, cwd=tmp_path)
    run("venv/bin/pip", "install", "--quiet", package("*_x86_64.whl"), cwd=tmp_path)
    run_example([tmp_path / "venv/bin/freshet"], python=tmp_path / "venv/bin/python")

    (tmp_path / "test_guide.py").write_text(snippets("docs/pytest.md", "python")[0])
    run("venv/bin/pytest", "test_guide.py", cwd=tmp_path)


def test_the_plugin_alone_leaves_the_command_to_another_install(tmp_path):
    source = shutil.copytree(ROOT / "clients/python", tmp_path / "source")
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--target", "installed"]
    run(sys.executable, "-m", "pip", "install", *options, source, cwd=tmp_path)
    assert (tmp_path / "installed/pytest_freshet/plugin.py").exists()
    assert not (tmp_path / "installed/bin").exists()


@pytest.mark.parametrize("runner", ["vitest", "jest"])
def test_the_npm_package(runner, package, run_example, tmp_path):
    ignore = shutil.ignore_patterns("node_modules")
    project = shutil.copytree(ROOT / "examples" / runner, tmp_path / "project", ignore=ignore)
    options = ["--save-dev", "--ignore-scripts", "--no-audit", "--no-fund"]
    run("npm", "install", *options, package("*-linux-x64.tgz"), cwd=project)
    run_example([project / "node_modules/.bin/freshet"])
    run("npm", "test", cwd=project)


@pytest.mark.parametrize("processor", ["x64", "arm64"])
def test_an_npm_package_names_its_platform_and_has_no_script(processor, package):
    with tarfile.open(package(f"*-linux-{processor}.tgz")) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
    assert (manifest["os"], manifest["cpu"]) == (["linux"], [processor])
    assert "scripts" not in manifest


def test_the_wheel_and_npm_package_for_arm64(package, run_example, tmp_path):
    options = ["--quiet", "--no-deps", "--platform=manylinux_2_36_aarch64", "--target=wheel"]
    run(sys.executable, "-m", "pip", "install", *options, package("*_aarch64.whl"), cwd=tmp_path)
    run("tar", "--extract", "--file", package("*-linux-arm64.tgz"), cwd=tmp_path)
    for folder in ("wheel/pytest_freshet", "package"):
        program = tmp_path / folder / "program/bin/freshet"
        run_example(["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program])
