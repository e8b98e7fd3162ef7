"""The time and memory of a whole command, and of a report by each interface."""

import argparse
import contextlib
import io
import os
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import psutil

import manyvars
from manyvars import analyses
from manyvars.documents import csv_files
from manyvars.reports import command

RELEASE = "0e4d731"
ENOUGH = 4  # seconds: a command is not repeated once its runs have taken this long


def watch(
    program: str, *arguments: object, cwd: Path | None = None, **env: str
) -> tuple[float, float]:
    """Run one of this environment's programs. Give its seconds and its peak megabytes.

    Memory is summed over the process tree, so pages that processes share count more than once.
    """
    words = [shutil.which(program, path=sysconfig.get_path("scripts")), *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    with psutil.Popen(words, cwd=cwd, env=os.environ | env, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.05)
    if process.returncode:
        raise RuntimeError(f"This failed: {words}")
    return time.perf_counter() - start, peak / 1e6


class Bench(contextlib.ExitStack):
    """A scratch folder of tables, on which reports are timed."""

    def __enter__(self) -> "Bench":
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        return self

    def file(self, make: Callable[..., pd.DataFrame], *size: int) -> Path:
        file = self.folder / f"{make.__name__}-{'-'.join(map(str, size))}.csv"
        if not file.exists():
            csv_files.write(make(*size), file)
        return file

    def command(self, method: str, file: Path, words: list[str], **env: str) -> tuple[float, float]:
        """The seconds and peak megabytes of `manyvars analyse`: the best of up to three runs."""
        runs: list[tuple[float, float]] = []
        while len(runs) < 3 and sum(seconds for seconds, _ in runs) < ENOUGH:
            out = self.folder / "report"
            runs.append(watch("manyvars", "analyse", method, file, *words, "--out", out, **env))
            shutil.rmtree(out)
        return min(runs)

    def released(self, method: str, file: Path, words: list[str]) -> float | None:
        """The seconds of the first release's command, if git has it."""
        old = self.folder / "released"
        if not old.exists():
            done = subprocess.run(["git", "archive", RELEASE], capture_output=True)
            if done.returncode:
                return None
            with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
                archive.extractall(old, filter="data")
            watch("python", "-m", "compileall", old / "src")
        return self.command(method, file, words, PYTHONPATH=str(old / "src"), cwd=old)[0]

    def function(self, method: str, file: Path, words: list[str]) -> float:
        """The seconds of `manyvars.analyse` on a DataFrame, with nothing drawn or written."""
        command.add_arguments(parser := argparse.ArgumentParser())
        options = command.options_of(parser.parse_args([method, str(file), *words, "--out", ""]))
        data = pd.read_csv(file)
        analyses.sections(method)  # imports are not timed
        start = time.perf_counter()
        manyvars.analyse(method, data, **options)
        return time.perf_counter() - start
