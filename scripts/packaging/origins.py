"""Where the libraries of a build came from: their files, their packages and their licences."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote


@dataclass
class Package:
    name: str
    version: str
    files: set[Path]
    licences: list[Path]


@dataclass
class Origin:
    distribution: str
    root: Path
    library_folders: list[Path]
    packages: list[Package]
    # The packages whose code is compiled into the program.
    header_only: list[str]

    def find_library(self, name: str) -> Path:
        for folder in self.library_folders:
            if (folder / name).exists():
                return (folder / name).resolve()
        raise SystemExit(f"{self.root} has no library {name}")

    def packages_behind(self, libraries: set[Path]) -> list[Package]:
        used = [
            package
            for package in self.packages
            if package.files & libraries or package.name in self.header_only
        ]
        if unowned := libraries.difference(*(package.files for package in used)):
            raise SystemExit(f"no package, and so no licence, is known for {unowned}")
        return used


def conda_environment(root: Path) -> Origin:
    packages = []
    for record_file in sorted(root.glob("conda-meta/*.json")):
        record = json.loads(record_file.read_text())
        licences = list(Path(record["extracted_package_dir"]).glob("info/licenses/**/*"))
        licences += (root / name for name in record["files"] if name.startswith("share/licenses/"))
        packages.append(
            Package(
                name=record["name"],
                version=f"{record['version']} ({record['license']})",
                files={root / name for name in record["files"]},
                licences=[path for path in licences if path.is_file()],
            )
        )
    header_only = ["cli11", "libboost-headers", "nlohmann_json"]
    return Origin("conda-forge", root, [root / "lib"], packages, header_only)


def debian_root(root: Path) -> Origin:
    packages = []
    for listing in sorted(root.glob("contents/*")):
        name, version, _ = listing.name.split("_")
        files = {root / line for line in listing.read_text().splitlines()}
        licence = root / "usr/share/doc" / name / "copyright"
        packages.append(Package(name, unquote(version), files, [licence]))
    folders = [root / "usr/lib/aarch64-linux-gnu", root / "lib/aarch64-linux-gnu"]
    header_only = ["libcli11-dev", "libboost1.81-dev", "nlohmann-json3-dev"]
    return Origin("Debian 12", root, folders, packages, header_only)
