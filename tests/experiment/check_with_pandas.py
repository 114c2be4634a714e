"""Reads the sweep in `out` as a researcher would, and works its statistics out again."""

import numpy as np
import pandas as pd
from scipy import stats

runs, series, summary, differences = (
    pd.read_csv(f"out/{name}.csv") for name in ["runs", "series", "summary", "differences"]
)
assert len(runs) == 20 and set(series.run) == set(runs.run)
assert [runs[name].dtype.kind for name in ["seed", "infringement", "converged", "throughput"]] == list("ifbf")


def throughput(strategy, line):
    rows = runs[(runs.strategy == strategy) & (runs.infringement == line.infringement)]
    return rows[rows.converged == (line.over == "converged")].set_index("seed").throughput


means = summary.query("measure == 'throughput' and n > 1")
for line in means.itertuples():
    interval = stats.ttest_1samp(throughput(line.strategy, line), 0).confidence_interval()
    assert np.allclose([line.ci_low, line.ci_high], interval)

gaps = differences.query("measure == 'throughput' and pairs > 1")
for line in gaps.itertuples():
    test = stats.ttest_rel(*throughput("iron", line).align(throughput("base", line), join="inner"))
    assert np.allclose([line.ci_low, line.ci_high, line.p], [*test.confidence_interval(), test.pvalue])

assert len(means) and len(gaps)
