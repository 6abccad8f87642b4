"""The library beside River, in process, on the same updates. library.js is the other side."""
import json
import subprocess
import time

from river import linear_model, preprocessing, proba
from scipy.special.cython_special import betaincinv

from features import file_of, stream
from report import heading, row

COUNT = 200_000


def with_interval(model):
    def update(clicked):
        model.update(clicked)
        alpha, beta = float(model.alpha), float(model.beta)
        return alpha / (alpha + beta), betaincinv(alpha, beta, 0.025), betaincinv(alpha, beta, 0.975)

    return update


def regression(model):
    return lambda pair: model.learn_one(*pair)


def paired(target):
    return lambda event: ({name: event[name] for name in ["x", "y", "items"]}, event[target])


#: What makes the function that updates, and what it is given of an event.
JOBS = {
    "beta": (lambda: proba.Beta(1, 1).update, lambda event: event["clicked"]),
    "beta, with its interval": (lambda: with_interval(proba.Beta(1, 1)), lambda event: event["clicked"]),
    "gaussian": (lambda: proba.Gaussian().update, lambda event: event["ms"]),
    "dirichlet": (lambda: proba.Multinomial().update, lambda event: event["colour"]),
    "linear": (lambda: regression(linear_model.BayesianLinearRegression()), paired("ms")),
    "logistic": (lambda: regression(preprocessing.StandardScaler() | linear_model.LogisticRegression()), paired("clicked")),
}


def nanoseconds(make, inputs):
    update, began = make(), time.perf_counter_ns()
    for value in inputs:
        update(value)
    return (time.perf_counter_ns() - began) / len(inputs)


def main(names):
    heading("Update", "Credence, ns", "River, ns", "Ratio")
    for job in names or JOBS:
        make, pick = JOBS[job]
        inputs = [pick(event) for event in stream(COUNT)]
        river = sorted(nanoseconds(make, inputs) for _ in range(9))[4]
        ours = json.loads(subprocess.check_output(["node", "library.js", job, file_of("json", COUNT)]))
        row(job, f"{ours:,.1f}", f"{river:,.0f}", f"{river / ours:.1f}")
