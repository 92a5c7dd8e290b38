"""Makes the archive, the wheel and the npm package of a build: assemble.py portable|arm64."""

import json
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bundle import IS_MACOS, make_bundle
from origins import conda_environment, debian_root

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"
LEFTOVERS = shutil.ignore_patterns("build", "node_modules", "__pycache__", "*.egg-info")

WHEEL_SETTINGS = """
[project.scripts]
freshet = "freshet_command:main"

[tool.setuptools]
package-dir = {{"" = "src"}}
packages = ["pytest_freshet"]
py-modules = ["freshet_command"]
package-data.pytest_freshet = ["program/**/*"]

[tool.distutils.bdist_wheel]
plat-name = "{tag}"
"""


@dataclass
class Target:
    system: str
    processor: str
    # The oldest system that it runs on, as a wheel's tag names it.
    baseline: str

    @property
    def node_system(self) -> str:
        return "darwin" if self.system == "macos" else self.system

    @property
    def node_processor(self) -> str:
        return "x64" if self.processor == "x86_64" else "arm64"


def version_of(preset: str) -> str:
    cache = (ROOT / "build" / preset / "CMakeCache.txt").read_text()
    (version,) = re.findall(r"^CMAKE_PROJECT_VERSION:STATIC=(.*)", cache, re.MULTILINE)
    return str(version)


def owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member


def make_archive(bundle: Path, target: Target, version: str) -> None:
    name = f"freshet-{version}-{target.system}-{target.processor}"
    with tarfile.open(DIST / f"{name}.tar.gz", "w:gz") as archive:
        archive.add(bundle, name, filter=owned_by_root)
        for manual in ("README.md", "docs"):
            archive.add(ROOT / manual, f"{name}/{manual}", filter=owned_by_root)


def make_wheel(bundle: Path, target: Target, staging: Path) -> None:
    shutil.copytree(ROOT / "clients/python", staging, ignore=LEFTOVERS)
    shutil.copytree(bundle, staging / "src/pytest_freshet/program")
    shutil.copy(Path(__file__).with_name("freshet_command.py"), staging / "src")
    # With the same version as the plugin alone, pip would not install this wheel over it.
    settings = staging / "pyproject.toml"
    text = re.sub(r'(?m)^(version = ".*)"', r'\1+program"', settings.read_text())
    settings.write_text(text + WHEEL_SETTINGS.format(tag=f"{target.baseline}_{target.processor}"))
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", *options, "--wheel-dir", DIST, staging], check=True
    )


def make_npm_package(bundle: Path, target: Target, version: str, staging: Path) -> None:
    shutil.copytree(ROOT / "clients/javascript", staging, ignore=LEFTOVERS)
    shutil.copytree(bundle, staging / "program")
    shutil.copy(ROOT / "LICENSE", staging)
    manifest = json.loads((staging / "package.json").read_text()) | {
        "bin": {"freshet": "program/bin/freshet"},
        "os": [target.node_system],
        "cpu": [target.node_processor],
    }
    (staging / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    packed = subprocess.check_output(["npm", "pack", "--silent"], cwd=staging, text=True).strip()
    name = f"freshet-{version}-{target.node_system}-{target.node_processor}.tgz"
    shutil.move(staging / packed, DIST / name)


def main(preset: str) -> None:
    if preset == "arm64":
        target = Target("linux", "aarch64", "manylinux_2_36")
        origin, strip = debian_root(ROOT / "build/arm64-root"), "aarch64-linux-gnu-strip"
    else:
        system, baseline = ("macos", "macosx_14_0") if IS_MACOS else ("linux", "manylinux_2_28")
        target = Target(system, platform.machine(), baseline)
        origin, strip = conda_environment(ROOT / "build/conda-portable"), "strip"

    version = version_of(preset)
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Path(scratch, "bundle")
        make_bundle(ROOT / "build" / preset / "freshet", origin, strip, bundle)
        shutil.copy(ROOT / "LICENSE", bundle)
        make_archive(bundle, target, version)
        make_wheel(bundle, target, Path(scratch, "wheel"))
        make_npm_package(bundle, target, version, Path(scratch, "npm"))


if __name__ == "__main__":
    main(sys.argv[1])
