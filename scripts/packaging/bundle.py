"""Gathers the program and its libraries in a folder that works wherever it is put."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from origins import Origin, Package

IS_MACOS = sys.platform == "darwin"
GLIBC = re.compile(r"ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util)\.so.*")


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def needed_by(binary: Path) -> list[str]:
    """The libraries that it links and that the system may lack."""
    if IS_MACOS:
        return re.findall(r"@rpath/(\S+)", output_of("otool", "-L", binary))
    names = output_of("patchelf", "--print-needed", binary).split()
    return [name for name in names if not GLIBC.fullmatch(name)]


def libraries_of(program: Path, origin: Origin) -> dict[str, Path]:
    libraries: dict[str, Path] = {}
    unread = [program]
    while unread:
        for name in needed_by(unread.pop()):
            if name not in libraries:
                libraries[name] = origin.find_library(name)
                unread.append(libraries[name])
    return libraries


def without_build_folder(binary: bytes, root: Path) -> bytes:
    """Conda writes its own folder into libraries, as the place of their settings.

    OpenSSL, conda's or Debian's, is pointed at where most systems keep their certificates, and all
    else at a folder that only root can make. Each string is padded to its old length.
    """
    folder = bytes(root)

    def replace(found: re.Match[bytes]) -> bytes:
        text = re.sub(rb".*/ssl/cert", b"/etc/ssl/cert", found[0])
        return text.replace(folder, b"/opt/freshet").ljust(len(found[0]), b"\0")

    return re.sub(rb"(%s|/usr/lib/ssl/cert)[^\0]*" % re.escape(folder), replace, binary)


def copy_binary(source: Path, target: Path, origin: Origin) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(without_build_folder(source.read_bytes(), origin.root))
    target.chmod(0o755)


def finish_for_linux(program: Path, strip: str) -> None:
    for binary in (program, *program.parents[1].glob("lib/*")):
        output_of(strip, "--strip-unneeded", binary)
    # Unlike RUNPATH, RPATH also serves the libraries' own needs, and outranks LD_LIBRARY_PATH.
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", program)


def finish_for_macos(program: Path) -> None:
    for path in re.findall(r"^ +path (.*) \(offset", output_of("otool", "-l", program), re.M):
        output_of("install_name_tool", "-delete_rpath", path, program)
    output_of("install_name_tool", "-add_rpath", "@loader_path/../lib", program)
    # A binary that has been changed does not run until it is signed again.
    output_of("codesign", "--force", "--sign", "-", program, *program.parents[1].glob("lib/*"))


def write_licences(folder: Path, origin: Origin, packages: list[Package]) -> None:
    for package in packages:
        for licence in package.licences:
            (folder / package.name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(licence, folder / package.name / licence.name)
    if not IS_MACOS:
        # Several packages name one of these, and do not carry its text.
        shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    lines = [
        f"Freshet carries these packages of {origin.distribution}, which has their source:",
        "",
    ]
    lines += (f"{package.name} {package.version}" for package in packages)
    (folder / "README.txt").write_text("\n".join(lines) + "\n")


def make_bundle(program: Path, origin: Origin, strip: str, folder: Path) -> None:
    """Fills `folder` with bin/freshet, lib and licenses. `strip` is that tool for its processor."""
    libraries = libraries_of(program, origin)
    copy_binary(program, folder / "bin/freshet", origin)
    for name, path in libraries.items():
        copy_binary(path, folder / "lib" / name, origin)
    if IS_MACOS:
        finish_for_macos(folder / "bin/freshet")
    else:
        finish_for_linux(folder / "bin/freshet", strip)
    write_licences(folder / "licenses", origin, origin.packages_behind(set(libraries.values())))
