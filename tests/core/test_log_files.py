"""Files that tools write, made by the tool itself where possible, and files that are no logs."""

import io
import json
import pickle
import sqlite3
import zipfile

import numpy as np
import pandas as pd
import pytest
from tensorboardX import RecordWriter, SummaryWriter
from tensorboardX.proto.event_pb2 import Event

from core import advise
from core.errors import InputError
from core.logs.reading import MOST_FILES, parse_log, parse_logs
from tests.support.logs import SCORE, TRAIN, VAL, csv


def curve_of(log, **options):
    return advise(log, **options).series.values.tolist()


def test_tensorboard_scalars_and_a_resumed_run(tmp_path):
    for number, epochs in enumerate([range(7), range(7, 12)]):
        with SummaryWriter(str(tmp_path), filename_suffix=f".{number}") as writer:
            for epoch in epochs:
                writer.add_scalar("Loss/train", TRAIN[epoch], epoch)
                writer.add_scalar("Loss/val", VAL[epoch], epoch)
                writer.add_text("note", "words", epoch)
    advice = advise(tmp_path)
    assert (advice.metric, advice.series.values.tolist()) == ("Loss/val", pytest.approx(VAL))
    assert advice.review.training.tolist() == pytest.approx(TRAIN)
    last = sorted(tmp_path.iterdir())[-1].read_bytes()
    assert curve_of(parse_log(last[:-30])) == pytest.approx(VAL[7:])


def write_tensors(path, **tags):
    path.parent.mkdir(parents=True)
    writer = RecordWriter(str(path))
    for step in range(12):
        event = Event(wall_time=1.0, step=step)
        for tag, values in tags.items():
            tensor = event.summary.value.add(tag=tag).tensor
            tensor.dtype, tensor.tensor_content = 1, np.float32(values[step]).tobytes()
        writer.write(event.SerializeToString())
    writer.close()
    return path


def test_keras_writes_tensors_in_a_folder_for_each_set(tmp_path):
    for run in "a", "b":
        files = [
            write_tensors(tmp_path / run / "train/events.out.tfevents.1", epoch_loss=TRAIN),
            write_tensors(
                tmp_path / run / "validation/events.out.tfevents.1",
                epoch_loss=VAL,
                evaluation_loss_vs_iterations=VAL,
            ),
        ]
    uploaded = parse_logs([(file.name, file.read_bytes()) for file in files])
    for log, runs in (tmp_path, 2), (tmp_path / "a", 1), (uploaded, 1):
        advice = advise(log)
        assert (advice.series.label, advice.lines.library, len(advice.runs)) == (
            "val_loss",
            "Keras",
            runs,
        )
        assert [*advice.series.values, *advice.review.training] == pytest.approx(VAL + TRAIN)


def test_an_mlflow_folder(tmp_path):
    for run in "one", "two":
        (folder := tmp_path / run / "metrics").mkdir(parents=True)
        (tmp_path / run / "meta.yaml").write_text("status: 3")
        for name, values in {"loss": TRAIN, "val_loss": VAL, "val_acc": SCORE}.items():
            (folder / name).write_text(
                "".join(f"17000000000{n:02} {v} {n}\n" for n, v in enumerate(values))
            )
    advice = advise(tmp_path)
    assert (advice.series.values.tolist(), advice.review.training.tolist(), len(advice.runs)) == (
        VAL,
        TRAIN,
        2,
    )
    assert curve_of(folder / "val_acc") == SCORE


def test_an_optuna_study(tmp_path):
    import optuna

    def objective(trial):
        for step, value in enumerate(SCORE[: 12 - trial.number]):
            trial.report(value, step)
        return 0

    optuna.create_study(storage=f"sqlite:///{tmp_path}/study.db", direction="maximize").optimize(
        objective, 3
    )
    advice = advise(tmp_path / "study.db")
    assert [review.series.values.tolist() for review in advice.reviews] == [
        SCORE,
        SCORE[:11],
        SCORE[:10],
    ]
    assert advice.direction == "max"


def notebook(*outputs):
    cells = [
        {"cell_type": "code", "source": ["val_loss: 0.1\n"] * 3, "outputs": printed}
        for printed in outputs
    ]
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


def test_a_notebooks_outputs_count_and_its_source_does_not():
    stream = [
        {"output_type": "stream", "text": [f"Epoch {n} val_loss: {v}\n"]} for n, v in enumerate(VAL)
    ]
    frame = pd.DataFrame({"Epoch": range(1, 13), "Training Loss": TRAIN, "Validation Loss": VAL})
    table = [{"data": {"text/html": frame.to_html(index=False), "text/plain": "<HTML object>"}}]
    other = [{"data": {"text/plain": ["array([1, 2, 3])"]}}]
    assert (
        curve_of(parse_log(notebook(other, stream))) == curve_of(parse_log(notebook(table))) == VAL
    )
    assert advise(parse_log(notebook(stream, other, table))).runs == [
        "cell 1 - val_loss",
        "cell 3 - Validation Loss",
    ]
    with pytest.raises(InputError, match="after it has run"):
        parse_log(notebook([], other))


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def zipped(name):
    def save(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(name, "x")

    return saved(save)


def other_database():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE metrics (value)")
    return database.serialize()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (pickle.dumps({"val_loss": VAL}), "a pickle.*to_csv"),
        (saved(lambda file: np.save(file, VAL)), r"\.npy array.*savetxt"),
        (saved(lambda file: np.savez(file, VAL)), r"\.npz archive"),
        (saved(pd.DataFrame({"val_loss": VAL}).to_parquet), "Parquet.*to_csv"),
        (zipped("xl/workbook.xml"), "a workbook.*read_excel"),
        (zipped("model/data.pkl"), "PyTorch checkpoint"),
        (other_database(), "no Optuna study"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_anything_else_is_named_with_the_line_that_exports_it(content, said):
    with pytest.raises(InputError, match=said):
        parse_log(content)


def test_the_number_of_files_is_limited():
    with pytest.raises(InputError, match=f"more than {MOST_FILES} files"):
        parse_logs([("log.csv", csv({"val_loss": VAL}).encode())] * (MOST_FILES + 1))
