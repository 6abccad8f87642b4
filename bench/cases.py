"""The features, shapes and formats that are timed beside a plain Beta."""
from dataclasses import dataclass, field

BETA = {"type": "beta", "key": "shop", "value": "clicked"}
GAUSSIAN = {"type": "gaussian", "key": "shop", "value": "ms"}
VARIABLES = ["colour", "arm", "mobile", "items", "clicked"]
PURCHASE = {"where": {"kind": "buy"}, "window": "1h"}
EXPERIMENT = {"type": "experiment", "unit": "user", "exposure": {"where": {"kind": "view"}, "arm": "arm"}, "control": "A"}


@dataclass
class Case:
    model: dict = field(default_factory=lambda: BETA)
    input: dict = field(default_factory=dict)
    #: A name in events.RECORDS or events.FILES.
    data: str = "json"
    commands: tuple = ("learn", "run")
    partitions: int = 4
    compression: str = "none"


CASES = {
    "beta": Case(),
    "dirichlet": Case({"type": "dirichlet", "key": "shop", "value": "colour"}),
    "gaussian": Case(GAUSSIAN),
    "poisson": Case({"type": "poisson", "key": "shop", "value": "items"}),
    "hypotheses": Case({"type": "hypotheses", "key": "shop", "value": "arm", "hypotheses": {f"h{p}": {"p": {"A": p / 10, "B": 1 - p / 10}} for p in (3, 5, 7)}}),
    "linear": Case({"type": "linear", "key": "page", "value": "ms", "features": ["x", "y", "items"]}),
    "linear-laplace": Case({"type": "linear", "key": "page", "value": "ms", "features": ["x", "y", "items"], "noise": "laplace"}),
    "linear-laplace-1000-keys": Case({"type": "linear", "key": "shop", "value": "ms", "features": ["x", "y", "items"], "noise": "laplace"}),
    "logistic": Case({"type": "logistic", "key": "page", "value": "clicked", "features": ["x", "y", "items"]}),
    "density": Case({"type": "density", "key": "page", "value": "ms"}),
    "density-1000-keys": Case({"type": "density", "key": "shop", "value": "ms"}),
    "density-2d": Case({"type": "density", "value": ["x", "y"]}),
    "network": Case({"type": "network", "key": "page", "variables": VARIABLES, "parents": {"clicked": ["arm", "mobile"]}, "target": "clicked"}),
    "network-learned": Case({"type": "network", "variables": VARIABLES, "parents": "learn"}),
    "experiment": Case({**EXPERIMENT, "metrics": {"bought": {"type": "beta", **PURCHASE}}}),
    "id": Case(input={"id": "id"}),
    "fit": Case({**BETA, "prior": "fit"}),
    "half-life": Case({**BETA, "halfLife": "1d"}),
    "expression": Case({**BETA, "value": {"expr": "ms > 100 and x * y < 1"}}),
    "scored": Case({**GAUSSIAN, "score": True}),
    "a-key-an-event": Case({**BETA, "key": "id"}),
    "one-key": Case({"type": "beta", "value": "clicked"}),
    "nested-spaced": Case({**BETA, "key": "event.detail.shop", "value": "event.detail.clicked"}, {"time": "event.detail.ts"}, "nested"),
    "not-ascii": Case(data="unicode"),
    "long-keys": Case(data="long"),
    "64-partitions": Case(commands=("run",), partitions=64),
    **{f"{codec}-topic": Case(commands=("run",), compression=codec) for codec in ["gzip", "snappy", "lz4", "zstd"]},
    **{data: Case(data=data, commands=("run",)) for data in ["avro", "protobuf", "json-schema"]},
    "debezium": Case(input={"envelope": "debezium", "id": "id"}, data="debezium"),
    "cloudevents": Case({**BETA, "key": "data.shop", "value": "data.clicked"}, {"envelope": "cloudevents", "time": "data.ts"}, "cloudevents"),
    **{f"{data}-file": Case(data=data, commands=("learn",)) for data in ["csv", "tsv", "export", "array", "gzip"]},
}
