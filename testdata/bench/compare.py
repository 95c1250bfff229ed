#!/usr/bin/env python3
"""Times Troposcope beside llama.cpp and the Python stack, on the same input and cores, and prints the ratios.

    pip install numpy scipy scikit-learn opentsne
    python testdata/bench/compare.py --llama ~/llama.cpp    every row
    python testdata/bench/compare.py --quick                every row, with the large ones cut down
    python testdata/bench/compare.py tsne-600 defaultism    some rows

The generate rows need what llama.py names, and the embed and stories rows what embedding.py names.
A new row is a function that yields a Row or a Check, and a line in ROWS.
The exit status is 1 if a row misses its target or cannot be measured.
"""
import argparse
import os
import platform
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.dont_write_bytecode = True

import embedding
import generation
import growth
import layouts
import release
import tables
from harness import Bench, Grid

ROWS = {
    "generate-1.7B": lambda bench: generation.grid_rows(bench, generation.MODEL),
    "generate-3B": lambda bench: generation.grid_rows(bench, generation.LARGE_MODEL),
    "generate-world": generation.world_rows,
    "generate-judge": generation.judge_rows,
    "generate-exact": generation.exact_rows,
    "generate-concept": generation.concept_rows,
    "generate-error": generation.divergence_rows,
    "generate-differences": generation.difference_rows,
    "embed-sentences": embedding.sentence_rows,
    "embed-plots": embedding.plot_rows,
    "embed-stories": embedding.story_rows,
    "tsne-600": lambda bench: layouts.rows(bench, Grid(5, 20, 384)),
    "tsne-600-wide": lambda bench: layouts.rows(bench, Grid(5, 20, 3072)),
    "tsne-12000": lambda bench: layouts.rows(bench, Grid(2 if bench.quick else 20, 100, 384)),
    "defaultism-20": lambda bench: tables.defaultism_rows(bench, Grid(1 if bench.quick else 5, 20, 384)),
    "defaultism-200": lambda bench: tables.defaultism_rows(bench, Grid(1 if bench.quick else 5, 200, 384)),
    "import": lambda bench: tables.import_rows(bench, Grid(20 if bench.quick else 200, 100, 384)),
    "import-million": growth.million_rows,
    "report": growth.report_rows,
    "stories": growth.story_rows,
    "release-world": release.world_rows,
    "release-visit": release.visit_rows,
    # The slowest row comes last, so that a run which is stopped has all the others.
    "tsne-120000": lambda bench: [] if bench.quick else layouts.rows(bench, Grid(200, 100, 384), bench.largest_peers),
}


def named(names):
    """A row's whole name picks it alone; a first word picks all the rows that have it."""
    return [row for row in ROWS if row in names or row.split("-")[0] in names]


def read_arguments():
    names = sorted({*ROWS, *(row.split("-")[0] for row in ROWS)})
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="any of " + ", ".join(names))
    parser.add_argument("--without", action="append", default=[], choices=names, metavar="ROW", help="leave a row out")
    parser.add_argument("--largest-peer", action="append", choices=list(layouts.PEERS),
                        help="a t-SNE peer for 120,000 points (default: openTSNE, whose method is made for that size)")
    parser.add_argument("--quick", action="store_true", help="do a fifth to a tenth of the large rows' work, and leave out tsne-120000")
    parser.add_argument("--llama", type=Path, metavar="FOLDER", help="llama.cpp's source, built in its folder build")
    parser.add_argument("--stories", type=Path, nargs="+", metavar="FILE", help="the *_stories.csv files for the stories rows")
    parser.add_argument("--plots", type=Path, nargs="+", metavar="FILE", help="the *_summaries.csv files for embed-plots and release-world")
    parser.add_argument("--judged", type=Path, metavar="FOLDER",
                        help="the export of a study that the 3B judge has read: generate-judge then times only some of its requests")
    parser.add_argument("--one-core", action="store_true",
                        help="for a busy machine: give each side of the model rows one thread, and compare processor time")
    parser.add_argument("--avx2", action="store_true", help="keep Troposcope from AVX-512, for a llama.cpp that was built without it")
    parser.add_argument("--samples", type=int,
                        help="samples a cell in generate-exact and generate-differences (default: 20, or 4 with --quick)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="work in this folder, and keep the converted weights there for the next time")
    arguments = parser.parse_args()
    for name in set(arguments.rows) - set(names):
        parser.error(f"there is no row {name}")
    return arguments


def processor():
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    return model[1] if model else platform.processor() or platform.machine()


def print_row(row):
    cells = [row.work, row.peer, *row.figures]
    print("| " + " | ".join(cells + ["met" if row.met else "MISSED", row.note]) + " |", flush=True)


def main():
    arguments = read_arguments()
    chosen = [name for name in named(arguments.rows) or ROWS if name not in named(arguments.without)]
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}\n")
    print("| work | peer | peer's | ours | ratio | target | result | notes |\n|---|---|---|---|---|---|---|---|", flush=True)
    all_met = True
    if arguments.avx2:
        os.environ["GODEBUG"] = "cpu.avx512f=off"
    if arguments.one_core:
        os.environ["GOMAXPROCS"] = "1"
    with tempfile.TemporaryDirectory(prefix="troposcope-bench-") as folder:
        folder, samples = (arguments.keep or Path(folder)).resolve(), arguments.samples or (4 if arguments.quick else 20)
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(folder, arguments.largest_peer or ["openTSNE"], arguments.quick, arguments.llama, arguments.avx2,
                      samples, arguments.stories, arguments.plots, arguments.one_core, arguments.judged)
        for name in chosen:
            began = time.perf_counter()
            try:
                for row in ROWS[name](bench):
                    print_row(row)
                    all_met &= row.met
            except Exception as error:  # the other rows take minutes, and are still worth having
                traceback.print_exc()
                print(f"| {name} | | | | | | NOT MEASURED | {type(error).__name__}: see above |", flush=True)
                all_met = False
            print(f"({name} took {time.perf_counter() - began:.0f} s)", file=sys.stderr, flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
