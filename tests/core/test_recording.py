import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core import early_stop
from core.errors import InputError
from core.search.compare import compare
from core.search.recording import parse_recording, read_recording, shipped_recordings
from core.search.recording.format import METADATA_KEY
from core.search.recording.rounding import rounded_validation
from core.search.recording.stored import read_stored
from core.search.replay import Replay
from core.search.replay.strategies import RECOMMENDED
from core.search.spaces import default_space, draw_trial
from tests.support.recordings import curve, replay_by_hand
from tests.support.server import ROOT

VERSION_1 = ROOT / "tests/data/version1.parquet"  # written by the first release


def test_version_1_opens_whole():
    recording, stored = read_recording(VERSION_1), pq.read_table(VERSION_1).to_pydict()
    drawn = recording.drawn
    assert drawn.validation_loss.tolist() == np.ravel(stored["validation_loss"]).tolist()
    assert [scores.tolist() for scores in drawn.test.values()] == [
        np.ravel(stored[name]).tolist() for name in ("test_loss", "test_recall")
    ]
    assert read_stored(VERSION_1).rows["adds_tree"].to_pylist() == stored["adds_tree"]
    training = np.cumsum(stored["train_microseconds"], axis=1).ravel() / 1e6
    np.testing.assert_allclose(drawn.train_seconds, training, atol=1e-4)
    assert recording.tuned_rounds.tolist() == stored["tuned_rounds"]
    assert recording.parameters == list(map(json.loads, stored["parameters"]))
    assert (recording.about.task, recording.ladder, recording.about.title) == ("binary", {}, "shop")
    assert all(0.01 < error < 0.1 for error in recording.test_errors.values())


def test_version_1_gives_what_the_first_release_printed():
    means = compare(Replay(read_recording(VERSION_1)), patience=5).means
    assert list(means) == ["tuned", "early_stopping", "pruned"]
    found = [
        [search.seconds, search.validation_loss, *search.test.values()] for search in means.values()
    ]
    assert found[0] == pytest.approx([0.018512, 0.40496, 0.43519, 0.42308], rel=1e-3)
    assert found[1] == pytest.approx([0.03792, 0.42457, 0.47901, 0.40385], rel=1e-3)


def test_a_watched_score_becomes_its_distance_from_1(tmp_path):
    trial = curve([0.7, 0.9]) | {"test": [[0.6, 0.8]] * 3}
    recording = replay_by_hand(tmp_path, [trial], errors=[0.1] * 3, metric="auc").recording
    assert recording.drawn.validation_loss.tolist() == pytest.approx([0.3, 0.1])
    assert recording.about.test_metrics == ["auc", "log_loss", "recall"]


@pytest.mark.parametrize("maximize", [False, True])
def test_rounding_changes_no_decision(maximize):
    rng = np.random.default_rng(0)
    for _ in range(200):
        exact = 0.5 + rng.integers(-2, 3, 60).cumsum() * 10.0 ** -rng.integers(3, 12)
        rounded = rounded_validation(exact, maximize)
        np.testing.assert_allclose(rounded, exact, rtol=1e-5)
        for patience in 1, 3, 10:
            assert early_stop(rounded, patience, 0, maximize) == early_stop(
                exact, patience, 0, maximize
            )


def rewritten(path, change=lambda table: table, **metadata):
    table, sink = pq.read_table(path), pa.BufferOutputStream()
    about = json.loads(table.schema.metadata[METADATA_KEY]) | metadata
    pq.write_table(
        change(table.replace_schema_metadata({METADATA_KEY: json.dumps(about)})),
        sink,
        dictionary_pagesize_limit=2**24,
    )
    return sink.getvalue().to_pybytes()


def test_bad_recordings_get_one_clear_message(recording_file, table_file):
    good = recording_file.read_bytes()
    flipped = bytearray(good)
    flipped[len(good) // 4] ^= 0xFF

    def long_text(table):
        return table.set_column(2, "parameters", pa.array(["x" * 500_000] * table.num_rows))

    for content, limits, cause in [
        (b"", {}, "empty"),
        (good[:-100], {}, "corrupt"),
        (bytes(flipped), {}, "corrupt"),
        (table_file.read_bytes(), {}, "record command"),
        (rewritten(recording_file, lambda t: t.replace_schema_metadata()), {}, "record command"),
        (rewritten(recording_file, lambda t: t.drop_columns("test")), {}, "corrupt"),
        (rewritten(recording_file, lambda t: t.slice(0, 7)), {}, "corrupt"),
        (rewritten(recording_file, long_text), {"most_rounds": 100_000}, "too large"),
        (rewritten(recording_file, max_rounds=7), {}, "corrupt"),
        (rewritten(recording_file, table=None), {}, "corrupt"),
        (rewritten(recording_file, format_version=3), {}, "newer"),
        (good, {"most_rounds": 1000}, "too large"),
        (good * 100, {"megabytes": 1}, "the limit is 1 MB"),
    ]:
        with pytest.raises(InputError, match=cause):
            parse_recording(content, **limits)


def test_shipped_recordings_are_whole():
    paths = shipped_recordings().values()
    assert len(paths) == 12 and sum(path.stat().st_size for path in paths) < 50e6
    for recording in map(read_recording, paths):
        about = recording.about
        assert (recording.trials, recording.rounds, about.metadata["seed"]) == (100, 4000, 0)
        assert "CC BY 4.0" in about.credit and len(about.metadata["table"]["sha256"]) == 64
        assert Replay(recording).can_run(RECOMMENDED) and min(recording.test_errors.values()) > 0
        untuned = early_stop(recording.untuned.validation_loss, patience=100)
        assert untuned.trained == recording.untuned.lengths.item() > 100
        space = default_space(about.library, about.task)
        for number, parameters in zip(recording.numbers, recording.parameters, strict=True):
            assert parameters == pytest.approx(draw_trial(space, 0, number - 1, 4000)[0])
