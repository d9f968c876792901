"""Run Windows Python under Wine, on this checkout: `python -m tools.wine -m pytest`.

All that it needs is fetched the first time, and kept in .cache/windows.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from threading import Thread
from typing import IO

from tools.debian import apt_install

ROOT = Path(__file__).resolve().parents[1]
CACHE = ROOT / ".cache" / "windows"
PYTHON_VERSION = "3.12"
BASE, VENV, PREFIX = CACHE / "python", CACHE / "venv", CACHE / "wine"
PYTHON = VENV / "Scripts" / "python.exe"
LINKER = "x86_64-w64-mingw32-ld"

TURNED_OFF = (
    "mscoree",  # Wine would offer to download .NET,
    "mshtml",  # and a browser,
    "winemenubuilder.exe",  # and would add itself to the user's menus.
    "wbemprox",  # Wine 8's WMI crashes `platform.system()`, which can do without it.
)
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": f"{','.join(TURNED_OFF)}=",
    # Wine reads file names by the locale.
    "LC_ALL": "C.UTF-8",
    # Compiling every import afresh would be most of the time that the tests take.
    "PYTHONDONTWRITEBYTECODE": "",
}


def windows_path(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


def start(*command: object, env: dict[str, str] | None = None) -> subprocess.Popen[bytes]:
    """With a pipe for its output, because under Wine, Python can't start with a file for that."""
    return subprocess.Popen(
        ["wine", *map(str, command)],
        env=ENVIRONMENT | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    )


def run(*command: object) -> None:
    process = start(*command)
    # Whatever it leaves running holds the pipe too, so the pipe's end can't be waited for.
    copier = Thread(target=show, args=[process.stdout], daemon=True)
    copier.start()
    process.wait()
    copier.join(1)
    if process.returncode:
        sys.exit(process.returncode)


def show(pipe: IO[bytes]) -> None:
    while output := pipe.read(4096):
        print(output.decode(errors="replace"), end="", flush=True)


def stop_wine() -> None:
    """Ends all that is running in our own Wine prefix."""
    subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT, check=False)


def run_on_linux(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def need(program: str, *packages: str) -> None:
    if not (shutil.which(program) or apt_install(*packages)):
        sys.exit(
            f"The Windows tests need `{program}`. On Debian, install {' and '.join(packages)}."
        )


def get_python() -> None:
    if not shutil.which("micromamba"):
        sys.exit(
            "The Windows tests need `micromamba` on the PATH, to get Windows Python from "
            "conda-forge. Install it, and run this again."
        )
    windows = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    create = ("micromamba", "create", "--yes", "--quiet", "--root-prefix", CACHE / "mamba")
    run_on_linux(*create, "--prefix", BASE, *windows, f"python={PYTHON_VERSION}")


def start_wine() -> None:
    run("winecfg", "-v", "win10")
    # Libraries written in Rust get random bytes from this, which Wine 8 lacks.
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        need(LINKER, "binutils-mingw-w64-x86-64")
        exports = CACHE / "bcryptprimitives.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run_on_linux(LINKER, "--shared", "--entry", 0, "--output", library, exports)


def get_libraries() -> None:
    run(BASE / "python.exe", "-m", "venv", "--without-pip", windows_path(VENV))
    site = VENV / "Lib" / "site-packages"
    windows = ("--python-platform", "windows", "--python-version", PYTHON_VERSION)
    wanted = ("--requirements", ROOT / "pyproject.toml", "--extra", "test")
    install = (sys.executable, "-m", "uv", "pip", "install", "--quiet")
    run_on_linux(*install, "--target", site, *windows, *wanted)
    (site / "bleedout.pth").write_text(os.path.relpath(ROOT / "daemon", site))


def prepare() -> None:
    need("wine", "wine", "wine64")
    made_for, project = CACHE / "made-for.toml", (ROOT / "pyproject.toml").read_bytes()
    if not (made_for.exists() and made_for.read_bytes() == project):
        get_python()
        start_wine()
        get_libraries()
        made_for.write_bytes(project)


if __name__ == "__main__":
    prepare()
    try:
        run(PYTHON, *sys.argv[1:])
    finally:
        stop_wine()
