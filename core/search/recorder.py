"""Run a search's trials in parallel, keep each as it finishes, and join them into a recording."""

import json
import platform
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from .dataset import Dataset
from .learners import learner_class
from .recording import write_recording
from .spaces import SPACES, Range
from .trial import Search, run_trial


def record(dataset, search, out, title, credit, jobs):
    space = SPACES[search.library]
    fingerprint = dataset.fingerprint()
    about = {
        "title": title,
        "credit": credit,
        **asdict(search),
        "table": dataset.description,
        "fingerprint": fingerprint,
        "space": {name: asdict(source) if isinstance(source, Range) else list(source) for name, source in space.drawn.items()},
        "fixed": space.fixed,
        "versions": {search.library: learner_class(search.library).version, "numpy": np.__version__, "python": platform.python_version()},
    }
    parts = out.with_name(out.name + ".parts")
    parts.mkdir(exist_ok=True)
    paths = [parts / f"{number}.parquet" for number in range(search.trials)]
    pending = [number for number, path in enumerate(paths) if not path.exists()]
    with joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1) as parallel:
        rows = parallel(joblib.delayed(run_trial)(dataset, fingerprint, search, n, search.max_rounds) for n in pending)
        for row in tqdm(rows, total=search.trials, initial=search.trials - len(pending)):
            write_recording(paths[row["number"][0].as_py()], row, about)
    write_recording(out, pa.concat_tables(pq.read_table(path) for path in paths), about)
    shutil.rmtree(parts)
