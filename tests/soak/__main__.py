"""python -m tests.soak --faults N [--seed S] [--jobs J] [--standalone]"""

import argparse
import asyncio
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

from tests.browser.chromium import launch
from tests.standalone.module import unzipped_module
from tests.standalone.rig import CHEAP_START

from .run import soak


async def main(faults, seed, jobs, standalone):
    began = time.monotonic()
    async with async_playwright() as playwright:
        browser = await launch(playwright, CHEAP_START)
        with TemporaryDirectory() as folder:
            report = partial(print, flush=True)
            module = unzipped_module(Path(folder)) if standalone else None
            summary = await soak(
                browser, Path(folder), faults, seed, jobs, report=report, module=module
            )
        await browser.close()
    print(f"{summary}, in {time.monotonic() - began:.0f} s")
    return bool(summary.mismatches)


parser = argparse.ArgumentParser(prog="python -m tests.soak")
parser.add_argument("--faults", type=int, default=1000, help="how many faults must fire")
parser.add_argument("--seed", type=int, default=0, help="the first fight's seed")
parser.add_argument("--jobs", type=int, default=2, help="how many fights to play at once")
parser.add_argument("--standalone", action="store_true", help="with the engine in the browser")
sys.exit(asyncio.run(main(**vars(parser.parse_args()))))
