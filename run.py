"""Set up .venv if it is missing or stale, then run `manyvars` there: python run.py build"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

SUPPORTED = ["3.11", "3.12", "3.13", "3.14"]  # the versions for which every pin has a wheel
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"
SIGNPOST = f"""\
# Written by run.py: the package is in the book's folder.
import sys

sys.path.insert(0, {str(ROOT / "src")!a})
del sys.modules[__name__]
__import__(__name__)
"""


def main() -> int:
    pins = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    # Reports cite the installed version, so a new release is installed too.
    release = re.findall(r"^version = .*", (ROOT / "pyproject.toml").read_text("utf-8"), re.M)
    wanted = hashlib.sha256(f"{SIGNPOST}{pins}{release}".encode()).hexdigest().encode()
    if not (PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted):
        set_up(pins)
        STAMP.write_bytes(wanted)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for manyvars to answer
    return subprocess.call([PYTHON, "-P", "-m", "manyvars", *sys.argv[1:]])


def set_up(pins: str) -> None:
    is_new = version_of_venv() not in SUPPORTED
    if is_new:
        require_supported_python()
    print("Installing the libraries into .venv. This happens once.", flush=True)
    try:
        if is_new:
            venv.create(VENV, clear=True, symlinks=sys.platform != "win32")
        install(next(line for line in pins.splitlines() if line.startswith("uv==")))
    except (OSError, subprocess.CalledProcessError) as error:
        if is_new:  # so that a try with another Python starts afresh
            shutil.rmtree(VENV, ignore_errors=True)
        reason = f": {error}" if isinstance(error, OSError) else ", for the reason above"
        sys.exit(f"The set-up failed{reason}. book/setup.md has the usual cures.")
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to finish the set-up.")


def version_of_venv() -> str:
    settings = VENV / "pyvenv.cfg"
    text = settings.read_text(encoding="utf-8") if PYTHON.exists() and settings.exists() else ""
    found = re.search(r"^version\w* = (\d+\.\d+)", text, re.MULTILINE)
    return found[1] if found else ""


def require_supported_python() -> None:
    running, newest = f"{sys.version_info[0]}.{sys.version_info[1]}", SUPPORTED[-1]
    if running not in SUPPORTED:
        command = f"py -{newest}" if os.name == "nt" else f"python{newest}"
        sys.exit(
            f"Many Variables needs Python {SUPPORTED[0]} to {newest}, and this is {running}. Get "
            f"{newest} from https://www.python.org/downloads/ and start with `{command} run.py`."
        )


def install(uv: str) -> None:
    """Install the pins, and the package where it lies.

    An editable install leaves a .pth file, which Python skips in a Mac's iCloud folders, and
    may misread under a Windows path with accents. A plain package points the way instead.
    """
    (libraries,) = VENV.glob("Lib/*-packages" if os.name == "nt" else "lib/python*/*-packages")
    with_uv = ["uv", "pip", "install", "-q", "--python", str(PYTHON)]
    for step in (
        ["ensurepip"],
        ["pip", "install", "-q", uv],
        [*with_uv, "--compile-bytecode", "-r", "requirements.txt"],
        [*with_uv, "--no-deps", "-e", "."],
        ["compileall", "-q", "src"],
    ):
        subprocess.run([PYTHON, "-m", *step], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    for file in libraries.glob("*manyvars.pth"):
        file.unlink()
    (libraries / "manyvars").mkdir(exist_ok=True)
    (libraries / "manyvars" / "__init__.py").write_text(SIGNPOST, encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
