"""field_f1 on many rows, beside the last release, and on long lists. Memory needs Linux."""

import random
from contextlib import suppress
from importlib import import_module

import refevals
from benchmarks.common import (
    alone,
    beside_release,
    megabytes,
    release_row,
    release_table,
    row,
    table,
    timed,
    verdict,
)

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
    rng = random.Random(rows)
    references = [record(rng, number) for number in range(rows)]
    outputs = [
        {key: (other if rng.random() < 0.2 else right)[key] for key in right}
        for right, other in zip(references, references[1:] + references[:1], strict=True)
    ]
    return outputs, references


def invoices(rows):
    """Three shuffled items each, with slips, and with totals and dates in other spellings."""
    rng = random.Random(rows)

    def item():
        name = f"{rng.choice(['Blue', 'Red', 'Steel'])} widget {rng.randrange(10**4)}"
        amounts = {"quantity": rng.randint(1, 9), "price": round(rng.uniform(1, 99), 2)}
        return {"sku": f"P{rng.randrange(10**6)}", "name": name} | amounts

    def slipped(right):
        return {key: (item() if rng.random() < 0.15 else right)[key] for key in right}

    outputs, references = [], []
    for number in range(rows):
        year, day = rng.randint(1990, 2030), rng.randint(10, 28)
        total, items = round(rng.uniform(1, 9_999), 2), [item() for _ in range(3)]
        right = {"id": f"INV-{number}", "date": f"{year}-03-{day}", "total": total, "items": items}
        respelt = {"date": f"March {day}, {year}", "total": f"${total:,.2f}"}
        references.append(right)
        outputs.append(
            right
            | {key: text for key, text in respelt.items() if rng.random() < 0.2}
            | {"items": list(map(slipped, rng.sample(items, 3)))}
        )
    return outputs, references


def many_rows(make, rows):
    """Seconds for the report and its table, and the peak memory beyond the inputs."""
    suite = refevals.MetricSuite([refevals.field_f1])
    import_module("scipy.optimize")  # Otherwise the first hard list would wait for it.
    suite.evaluate(*make(100)).fields()
    sides, before = make(rows), megabytes("VmRSS")
    seconds, _ = timed(lambda: suite.evaluate(*sides).fields())
    return seconds, megabytes("VmHWM") - before


def past_the_limit(items):
    """Seconds to refuse lists in which every item has the same leaves in another arrangement."""
    rng = random.Random(0)

    def arranged():
        numbers = rng.sample(range(8), 8)
        return {"pairs": [{"a": a, "b": b} for a, b in enumerate(numbers)]}

    sides = {side: [arranged() for _ in range(items)] for side in ("outputs", "reference_outputs")}

    def refuse():
        with suppress(refevals.InputError):
            return refevals.field_f1(**sides)

    seconds, result = timed(refuse)
    assert result is None
    return seconds


def long_lists(items):
    """No item has an equal on the other side, so that all must be paired."""
    outputs, references = extractions(items)
    outputs = [each | {"note": "?"} for each in reversed(outputs)]
    refevals.field_f1(outputs=outputs[:2], reference_outputs=references[:2])
    return timed(lambda: refevals.field_f1(outputs=outputs, reference_outputs=references))[0]


if __name__ == "__main__":
    table("rows of ten fields", "s", "MB beyond the inputs", "target")
    small, large = (alone(many_rows, extractions, rows) for rows in (10_000, 100_000))
    ratios = {"time": large[0] / small[0], "memory": large[1] / small[1]}
    targets = (f"{name} × {ratio:.1f}, {verdict(ratio, most=12)}" for name, ratio in ratios.items())
    row("10,000", f"{small[0]:.1f}", f"{small[1]:.0f}", "")
    row("100,000", f"{large[0]:.1f}", f"{large[1]:.0f}", "; ".join(targets))

    release_table("field_f1")
    for name in "extractions", "invoices":
        program = f"from benchmarks.structure import *; print(many_rows({name}, 5_000)[0])"
        release_row(f"5,000 {name}", beside_release(program), least=2)

    table("two shuffled lists of such records", "s")
    for items in 100, 1_000, 2_000:
        row(f"{items:,} items", f"{long_lists(items):.2f}")

    table("two lists past the limit on pairing", "s", "target")
    for items in 300, 1_000:
        seconds = past_the_limit(items)
        row(f"{items:,} items", f"{seconds:.2f}", verdict(seconds, most=1))
