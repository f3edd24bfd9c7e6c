"""field_f1 on 10,000 and 100,000 rows of ten fields, and on long lists. Memory needs Linux."""

import random

import refevals
from benchmarks.common import row, table, timed, verdict
from benchmarks.scale import alone, megabytes

CITIES = "Oslo", "Rome", "Lima", "杭州", "Accra"


def record(rng, number):
    return {
        "id": number,
        "name": f"Customer {number}",
        "email": f"user{number}@example.org",
        "total": round(rng.uniform(1, 500), 2),
        "paid": rng.random() < 0.5,
        "date": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        "address": {"city": rng.choice(CITIES), "street": f"{rng.randint(1, 999)} Main Street"},
        "note": f"Leave parcel {rng.random()} at the door.",
        "tags": rng.sample(["gift", "urgent", "fragile", "bulk"], 2),
    }


def extractions(rows):
    """Each field of an output has a chance of one in five to come from another record."""
    rng = random.Random(0)
    references = [record(rng, number) for number in range(rows)]
    outputs = [
        {key: (other if rng.random() < 0.2 else right)[key] for key in right}
        for right, other in zip(references, references[1:] + references[:1], strict=True)
    ]
    return outputs, references


def many_rows(rows):
    """Seconds for the report and its fields' accuracy, and the peak memory beyond the inputs."""
    suite = refevals.MetricSuite([refevals.field_f1])
    suite.evaluate(*extractions(100)).fields()
    sides, before = extractions(rows), megabytes("VmRSS")
    seconds, _ = timed(lambda: suite.evaluate(*sides).fields())
    return seconds, megabytes("VmHWM") - before


def long_lists(items):
    """No item has an equal on the other side, so that all must be paired."""
    outputs, references = extractions(items)
    outputs = [each | {"note": "?"} for each in reversed(outputs)]
    refevals.field_f1(outputs=outputs[:2], reference_outputs=references[:2])
    return timed(lambda: refevals.field_f1(outputs=outputs, reference_outputs=references))[0]


if __name__ == "__main__":
    table("rows of ten fields", "s", "MB beyond the inputs", "target")
    small, large = alone(many_rows, 10_000), alone(many_rows, 100_000)
    ratios = {"time": large[0] / small[0], "memory": large[1] / small[1]}
    targets = (f"{name} × {ratio:.1f}, {verdict(ratio, most=12)}" for name, ratio in ratios.items())
    row("10,000", f"{small[0]:.1f}", f"{small[1]:.0f}", "")
    row("100,000", f"{large[0]:.1f}", f"{large[1]:.0f}", "; ".join(targets))

    table("two shuffled lists of such records", "s")
    for items in 100, 1_000, 2_000:
        row(f"{items:,} items", f"{long_lists(items):.2f}")
