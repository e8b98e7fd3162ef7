"""`manyvars build`: run what has changed, render the site, and store the runs if asked."""

import json
import os
import re
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from filelock import FileLock, Timeout
from nbformat import NotebookNode

from manyvars import files
from manyvars.errors import DataUnavailable, UserError
from manyvars.exercises import answers_file
from manyvars.publish import browser, kernels, notebooks, repository, site, solutions
from manyvars.publish.book import Book
from manyvars.publish.cache import Cache


def build(root: Path, force: bool, strict: bool, save: bool, pdf: bool) -> None:
    started = time.perf_counter()
    book = Book.open(root.resolve())
    if pdf:
        browser.find()  # before the long work, in case there is none
    try:
        with FileLock(book.root / "_build" / ".lock", timeout=0):
            cache = Cache(book)
            runs = _runs(book, cache, force, strict)
            _report_faults(runs, strict)
            site.render(book, runs, cache.software, force, strict)
            if save:
                _save(book, runs)
            if pdf:
                from manyvars.publish.printing import write_pdf

                print(f"Wrote {write_pdf(book).relative_to(book.root)}")
    except Timeout:
        raise UserError("Another build of this book is running. Wait for it to end.") from None
    seconds = time.perf_counter() - started
    print(f"The book is ready ({seconds:.1f} s). Open {Path('_build/html/index.html')}")


def _runs(book: Book, cache: Cache, force: bool, strict: bool) -> dict[Path, NotebookNode]:
    """Every notebook, with its present prose and the outputs of its present code."""
    sources = {path: notebooks.read(path) for path in book.notebooks}
    _require_distinct_exercises(sources)
    kept = {path: None if force else cache.load(path, source) for path, source in sources.items()}
    runs = {path: notebooks.with_run(sources[path], run) for path, run in kept.items() if run}
    stale = {path: source for path, source in sources.items() if path not in runs}
    print(f"Notebooks: {len(stale)} to run, {len(runs)} unchanged.", flush=True)
    if stale:
        runs |= _execute(stale, cache, strict)
    return {path: runs[path] for path in sources}


def _require_distinct_exercises(sources: dict[Path, NotebookNode]) -> None:
    seen: dict[str, Path] = {}
    for path, source in sources.items():
        for _, exercise in solutions.with_exercises(source):
            if exercise in seen:
                raise UserError(
                    f"{seen[exercise].name} and {path.name} each have an exercise '{exercise}'. "
                    "Give the new one another name in its call to `check`."
                )
            if exercise:
                seen[exercise] = path


def _execute(
    stale: dict[Path, NotebookNode], cache: Cache, strict: bool
) -> dict[Path, NotebookNode]:
    # The kernels share the cores, so each keeps to one thread.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    kernels.start(name for source in stale.values() for name in notebooks.imports(source))
    from manyvars.publish.execute import execute

    def run(path: Path) -> NotebookNode:
        try:
            done = execute(stale[path], name=path.name, cwd=path.parent, locate=True)
        except DataUnavailable as error:
            return _stored(path, stale[path], error, strict)
        cache.store(path, done.notebook, done.opened)
        return done.notebook

    runs, jobs = {}, {}
    # A kernel often waits for its next cell, so one more than the cores keeps them busy.
    pool = ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, 8))
    try:
        longest_first = sorted(stale, key=lambda path: -path.stat().st_size)
        jobs = {pool.submit(run, path): path for path in longest_first}
        site.warm_up()
        for count, job in enumerate(as_completed(jobs), start=1):
            runs[jobs[job]] = done = job.result()
            stored = done.metadata.manyvars.get("stored")
            how = f"shown from its stored run, because {stored}" if stored else "ran"
            print(f"  [{count}/{len(jobs)}] {jobs[job].stem}: {how}", flush=True)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while any(job.running() for job in jobs):  # a kernel may be just about to start
            kernels.stop_all()
            time.sleep(0.05)
    return runs


def _stored(path: Path, source: NotebookNode, error: DataUnavailable, strict: bool) -> NotebookNode:
    if strict:
        raise UserError(f"{path.name}: {error} A strict build uses no stored run.")
    if not notebooks.holds_its_run(source):
        raise UserError(
            f"{path.name}: {error} Its stored run cannot stand in, "
            "because its code was edited or its outputs were cleared."
        )
    source.metadata.manyvars.stored = str(error)
    return source


def _report_faults(runs: dict[Path, NotebookNode], strict: bool) -> None:
    faults = []
    for path, run in runs.items():
        faults += [f"{path.name}: no longer true: {text}" for text in notebooks.false_claims(run)]
        faults += [f"{path.name}: printed a warning: {text}" for text in notebooks.warnings(run)]
    if faults and strict:
        raise UserError("\n  ".join(["A strict build allows no false claim or warning:", *faults]))
    for fault in faults:
        print(f"Note: {fault}")


def _save(book: Book, runs: dict[Path, NotebookNode]) -> None:
    address = repository.find(book.root)
    for path, run in runs.items():
        source = notebooks.read(path)  # again, in case it was edited while the build ran
        if notebooks.code(source) != notebooks.code(run):
            print(f"Note: {path.name} changed during the build, so its run was not saved.")
        elif "stored" not in run.metadata.manyvars:
            notebooks.write(repository.stamp(notebooks.with_run(source, run), address), path)
    _save_answers(answers_file(book.root), runs.values())
    from manyvars.publish.extension import generated  # which loads Sphinx

    generated.store(book, runs)


def _save_answers(file: Path, runs: Iterable[NotebookNode]) -> None:
    """A chapter that is left out of _toc.yml keeps its answers, for whoever opens it in Lab."""
    answers = {name: one for run in runs for name, one in notebooks.answers(run).items()}
    chapters = set(map(_chapter, answers))
    before = json.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    answers |= {name: one for name, one in before.items() if _chapter(name) not in chapters}
    lines = (f"{json.dumps(name)}: {json.dumps(answers[name])}" for name in sorted(answers))
    files.write(file, "{\n" + ",\n".join(lines) + "\n}\n")


def _chapter(exercise: str) -> str:
    """What a chapter's exercises have in common: "04-", "14." or "my-plants-"."""
    return re.sub(r"[^-.]*$", "", exercise)
