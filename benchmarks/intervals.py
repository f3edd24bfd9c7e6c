"""How often 95% intervals cover the truth, and how often equal systems differ at p < 0.05."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

from benchmarks.common import row, table, verdict
from tests.support.simulation import DESIGNS, simulate

ACCURACIES = 0.5, 0.8, 0.9, 0.97, 0.99
SIZES = 20, 40, 100, 1_000


def main(runs=1_000):
    print(f"The worst of {len(ACCURACIES)} accuracies and {len(SIZES)} sizes, {runs:,} runs each")
    table("design", "score covered", "", "difference covered", "", "false alarms", "")
    with ProcessPoolExecutor() as pool:
        for name, design in DESIGNS.items():
            cells = [pool.submit(simulate, design, *c, runs) for c in product(ACCURACIES, SIZES)]
            scores, differences, alarms = zip(*(cell.result() for cell in cells), strict=True)
            row(
                name,
                f"{min(scores):.1%}",
                verdict(min(scores), least=0.9),
                f"{min(differences):.1%}",
                verdict(min(differences), least=0.9),
                f"{max(alarms):.1%}",
                verdict(max(alarms), most=0.07),
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
