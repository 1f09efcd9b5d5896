"""How long a reader waits for `explain`, the report and the workbench of a saved result.

    python benchmarks/answers.py RESULT

The result should be of a whole vocabulary. The report counts as usable once Chromium, which must
be on the PATH, has answered a search.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np
from measuring import run_with_cache
from playwright.sync_api import sync_playwright

import semasia
from semasia.support.cache import location


def seconds_to_search(page_file, word):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(page_file.as_uri())
        page.fill("#search", word)
        page.locator("#table tbody").get_by_text(word, exact=True).first.wait_for()
        return time.perf_counter() - started


def time_workbench(folder, words):
    """Each word's page, and then a sorted page of its uses, as a reader asks for them."""

    def seconds(route, **query):
        started = time.perf_counter()
        build_opener(ProxyHandler({})).open(f"{address}{route}?{urlencode(query)}").read()
        return time.perf_counter() - started

    line = [sys.executable, "-m", "semasia", "serve", folder]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            print(f"workbench, first word after starting: {seconds('word', word=words[0]):.1f} s")
            times = [
                (seconds("word", word=word), seconds("uses", word=word, sort="right"))
                for word in words[1:]
            ]
        finally:
            server.kill()
    for name, taken in zip(("word's page", "page of uses"), np.transpose(times), strict=True):
        print(f"workbench, {name}: median {np.median(taken):.2f} s, longest {taken.max():.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("result", type=Path)
    folder = parser.parse_args().result
    result = semasia.load(folder)
    words = result.table.drop_nulls("score")["word"]
    unsaved = next(word for word in words if word not in result.evidence)
    for kind, word in (("saved", words[0]), ("unsaved", unsaved)):
        cost = run_with_cache(location(), "-m", "semasia", "explain", folder, word)
        print(f"explain, {kind} word: {cost.seconds:.1f} s")
    with tempfile.TemporaryDirectory() as work:
        page_file = result.report(Path(work, "report.html"))
        megabytes, seconds = page_file.stat().st_size / 1e6, seconds_to_search(page_file, words[0])
    print(f"report of {len(words):,} words: {megabytes:.1f} MB, usable after {seconds:.1f} s")
    time_workbench(folder, words.sample(31, seed=0).to_list())


if __name__ == "__main__":
    main()
