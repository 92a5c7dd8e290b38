"""SearchVectors, beside the same search by NumPy on one thread."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path

# BLAS reads these when it is loaded.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import numpy as np
from numpy.typing import NDArray

from bench import report
from bench.server import Freshet, freshet
from bench.target import WrongAnswer
from bench.workloads import Sample

COUNT = 100_000
DIMENSIONS = 768
BEST = 10
TABLE = "vectors"
# Elements are whole numbers of these steps. Spelling each once keeps the filling quick.
STEPS = 1000
SPELLINGS = np.array(
    [f'{{"N":"{step / STEPS}"}}' for step in range(-STEPS, STEPS + 1)], dtype=object
)

Floats = NDArray[np.float32]


def spelt(vector: Floats) -> str:
    return f"[{','.join(SPELLINGS[np.rint(vector * STEPS).astype(int) + STEPS])}]"


def put(server: Freshet, matrix: Floats, rows: range, serial: int = 0) -> None:
    puts = ",".join(
        f'{{"PutRequest":{{"Item":{{"id":{{"N":"{row}"}},"serial":{{"N":"{serial}"}},'
        f'"v":{{"L":{spelt(matrix[row])}}}}}}}}}'
        for row in rows
    )
    server.post("/", f'{{"RequestItems":{{"{TABLE}":[{puts}]}}}}'.encode(), "BatchWriteItem")


def fill(server: Freshet, matrix: Floats) -> None:
    index = {
        "IndexName": "near",
        "VectorAttribute": {"AttributeName": "v"},
        "Dimensions": DIMENSIONS,
        "DistanceFunction": "DOT_PRODUCT",
        "Projection": {"ProjectionType": "ALL"},
    }
    server.call(
        "CreateTable",
        TableName=TABLE,
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "N"}],
        VectorIndexes=[index],
    )
    for first in range(0, len(matrix), 25):
        put(server, matrix, range(first, first + 25))


def search_by_freshet(server: Freshet, query: Floats) -> set[int]:
    body = (
        f'{{"TableName":"{TABLE}","IndexName":"near","TopK":{BEST},"SearchVector":{spelt(query)}}}'
    )
    results = json.loads(server.post("/", body.encode(), "SearchVectors"))["SearchResults"]
    return {int(result["Item"]["id"]["N"]) for result in results}


def search_by_numpy(matrix: Floats, query: Floats) -> set[int]:
    return set(np.argpartition(matrix @ query, -BEST)[-BEST:].tolist())


def measure(
    search: Callable[[Floats], set[int]], queries: Floats, answers: list[set[int]], seconds: int
) -> Sample:
    """Checks every answer, and gives no score if one is wrong."""
    count = 0
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        if search(queries[count % len(queries)]) != answers[count % len(queries)]:
            raise WrongAnswer("SearchVectors and NumPy disagree about the best vectors")
        count += 1
    return Sample(count / elapsed)


def run(folder: Path, rounds: int, seconds: int) -> None:
    steps = np.random.default_rng(1).integers(-STEPS, STEPS, (COUNT + 16, DIMENSIONS), np.int16)
    vectors = steps.astype(np.float32) / np.float32(STEPS)
    matrix, queries = vectors[:COUNT], vectors[COUNT:]
    answers = [search_by_numpy(matrix, query) for query in queries]
    samples: dict[str, list[Sample]] = {}

    def take_turns(searches: dict[str, Callable[[Floats], set[int]]]) -> None:
        for _ in range(rounds):
            for title, search in searches.items():
                samples.setdefault(title, []).append(measure(search, queries, answers, seconds))

    def write_then_search(query: Floats) -> set[int]:
        serial = time.perf_counter_ns()
        put(server, matrix, range(serial % COUNT, serial % COUNT + 1), serial)
        return search_by_freshet(server, query)

    with freshet(folder / "vectors.db") as server:
        fill(server, matrix)
        search_by_freshet(server, queries[0])
        take_turns(
            {
                "NumPy, one thread": lambda query: search_by_numpy(matrix, query),
                "freshet": lambda query: search_by_freshet(server, query),
                "freshet, with a synced write before each": write_then_search,
            }
        )
    with freshet(folder / "vectors.db", "--vector-cache=0B") as server:
        take_turns({"freshet, `--vector-cache 0B`": lambda query: search_by_freshet(server, query)})

    title = f"SearchVectors, best {BEST} of {COUNT:,} × {DIMENSIONS}"
    report.print_heading(title, "Per second", "Spread", "Share of NumPy's rate")
    numpy_rate = report.median_rate(samples["NumPy, one thread"])
    for name, taken in samples.items():
        report.print_row(
            name, *report.summary(taken)[:2], f"{report.median_rate(taken) / numpy_rate:.2f}"
        )
