"""Logs that were cut, resumed or exported, and the values that must survive it."""

import pytest
from tensorboardX import RecordWriter, SummaryWriter
from tensorboardX.proto.event_pb2 import Event

from core import advise
from core.logs import notes
from core.logs.choosing import choose, offered, runs_of
from core.logs.reading import parse_log, parse_logs, read_log
from tests.support.logs import EPOCHS, SCORE, TRAIN, VAL, csv

NAN = float("nan")


def curves(log):
    return [pytest.approx(curve.values.tolist()) for curve in runs_of(log, choose(log)).curves]


@pytest.fixture
def events(tmp_path):
    def written(time, steps, values, tag="Loss/val"):
        writer = RecordWriter(str(tmp_path / "events"))
        for step, value in zip(steps, values, strict=True):
            event = Event(wall_time=time, step=step)
            event.summary.value.add(tag=tag, simple_value=value)
            writer.write(event.SerializeToString())
        writer.close()
        return (tmp_path / "events").read_bytes()

    return written


@pytest.mark.parametrize("folder", ["run/", ""])
@pytest.mark.parametrize("lost", [1, 4, 10, 40])
def test_a_cut_record_does_not_hide_the_resumed_half(events, folder, lost):
    crashed = events(1, range(8), [*VAL[:7], 9])[:-lost]
    resumed = events(2, range(7, 12), VAL[7:])
    files = [(f"{folder}tfevents.2", resumed), (f"{folder}tfevents.1", crashed)]
    assert curves(parse_logs([*files, (f"{folder}tfevents.0", b"")])) == [VAL]


@pytest.mark.parametrize(
    ("steps", "lengths"),
    [
        ([range(12), range(12)], [12, 12]),
        ([range(1, 13), range(5, 30, 5)], [12, 5]),  # checked less often
        ([range(7), range(7), range(7, 12)], [7, 7, 5]),  # it could resume either
    ],
)
def test_uploads_that_are_not_plainly_one_run_stay_apart(events, steps, lengths):
    files = [(f"tfevents.{n}", events(n + 1, at, VAL[: len(at)])) for n, at in enumerate(steps)]
    log = parse_logs(files)
    assert [len(curve.values) for curve in runs_of(log, choose(log)).curves] == lengths


@pytest.mark.parametrize(("purged_from", "redone"), [(5, []), (5, [5, 6]), (0, [0, 1, 2])])
def test_purge_step_takes_back_what_was_logged(tmp_path, purged_from, redone):
    with SummaryWriter(str(tmp_path), filename_suffix=".1") as writer:
        for step in range(9):
            writer.add_scalar("val_loss", VAL[step] if step < purged_from else 0.01, step)
    with SummaryWriter(str(tmp_path), purge_step=purged_from, filename_suffix=".2") as writer:
        for step in redone:
            writer.add_scalar("val_loss", VAL[step], step)
    log = read_log(tmp_path)
    assert curves(log) == [VAL[: purged_from + len(redone)]]
    assert choose(log).notes == (notes.RESUMED,)


@pytest.mark.parametrize(
    "name", ["{}/loss", "{}.loss", "loss/{}", "epoch/{}/loss", "metrics/{}/loss"]
)
def test_an_mlflow_metric_is_named_by_its_whole_path(tmp_path, name):
    for run in "one", "two":
        for role, values in ("train", TRAIN), ("val", VAL):
            file = tmp_path / run / "metrics" / name.format(role)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"17000000000{n:02} {v} {n}\n" for n, v in enumerate(values)))
    advice = advise(tmp_path)
    assert (advice.series.label, len(advice.runs), advice.left_out) == (name.format("val"), 2, {})
    assert [*advice.series.values, *advice.review.training] == VAL + TRAIN
    assert advise(file).metric == name.format("val")


@pytest.mark.parametrize("keys", [["val_acc", "val_loss"], ["val_loss"]])
@pytest.mark.parametrize(("no", "yes"), [(0, 1), (False, True), ("f", "t")])
def test_mlflows_table_marks_nan_beside_a_zero(keys, no, yes):
    rows = [
        f"{key},{value},17000000000{step:02},a1f,{step},{no if value else yes}\n"
        for key in keys
        for step, value in enumerate([0.9, 0.5, 0, 0.6])
    ]
    log = parse_log("".join(["key,value,timestamp,run_uuid,step,is_nan\n", *rows]).encode())
    assert {series.label for series in offered(log)} == set(keys)
    assert choose(log).values.tolist() == pytest.approx([0.9, 0.5, NAN, 0.6], nan_ok=True)


@pytest.mark.parametrize(
    "text",
    [
        "0.9\n0.5\n0.2\n0",
        "0.9,0.5,0.2,0",
        "0.9, 0.5, 0.2, 0",
        "0.9,\n0.5,\n0.2,\n0",
        "0,9\n0,5\n0,2\n0",
        "epoch,val_loss\n1,0.9\n2,0.5\n3,0.2\n4,0",
    ],
)
def test_a_typed_last_zero_is_a_value(text):
    assert curves(parse_log(text.encode())) == [[0.9, 0.5, 0.2, 0]]


def test_a_last_zero_among_long_numbers_is_cut():
    log = parse_log(b"epoch,val_loss\n1,0.9125\n2,0.5125\n3,0.2125\n4,0")
    assert (curves(log), choose(log).notes) == ([[0.9125, 0.5125, 0.2125]], (notes.CUT_LINE,))


@pytest.mark.parametrize("last", ["é", "━", "🎉"])
def test_a_log_cut_inside_a_character(last):
    text = "".join(f"Epoch {n} ━━ 验证损失: {value}\n" for n, value in enumerate(VAL)) + last
    for lost in range(1, len(last.encode())):
        assert curves(parse_log(text.encode()[:-lost])) == [VAL]


def test_a_log_resumed_after_a_cut_character():
    lines = [f"Epoch {n} ━━ val_loss: {value}\n".encode() for n, value in enumerate(VAL)]
    assert curves(parse_log(b"".join([*lines[:6], "━".encode()[:2], b"\n", *lines[6:]]))) == [VAL]


def test_an_accent_stored_apart_from_its_letter():
    text = "Epoch 1 loss validacio\u0301n=0.9\nEpoch 2 loss validación=0.7\n"
    assert curves(parse_log(text.encode())) == [[0.9, 0.7]]


@pytest.mark.parametrize("column", ["loss", "train_acc", "lr"])
def test_a_column_with_a_bad_cell_is_left_out_with_a_note(column):
    cells = [*SCORE[:4], "oops", *SCORE[5:]]
    log = parse_log(csv({"epoch": EPOCHS, column: cells, "val_loss": VAL}).encode())
    (note,) = choose(log).notes
    assert f"{column!r}" in note and "'oops' in row 5" in note and curves(log) == [VAL]
