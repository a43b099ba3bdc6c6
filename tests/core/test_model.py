"""A fitted model on raw rows, and its file."""

import json
import pickle
import zipfile

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import core
from core.errors import InputError
from tests.support.server import ROOT
from tests.support.tables import small_table

QUICK = {"trials": 1, "max_rounds": 30, "progress": False, "jobs": 1}


@pytest.fixture(scope="module")
def model():
    return core.fit(small_table(), "bought", **QUICK)


def test_columns_and_categories_are_matched_by_name(model):
    new = small_table(seed=1)
    expected = model.predict_proba(new)
    assert roc_auc_score(new.bought, expected[:, 1]) > 0.8
    shuffled = new.assign(extra="x", colour=new.colour.str.upper()).sort_values("colour")
    shuffled = shuffled[shuffled.columns[::-1]].rename(columns=str.upper)
    assert (model.predict_proba(shuffled) == expected[shuffled.index]).all()
    assert (model.predict_proba(new.iloc[[7]]) == expected[7]).all()


def test_a_new_category_counts_as_missing(model):
    new = small_table(50, seed=1)
    pink, empty = (model.predictions(new.assign(colour=cell)) for cell in ("pink", None))
    assert (pink.probabilities == empty.probabilities).all()
    assert (pink.remarks.new_categories, empty.remarks.new_categories) == ({"colour": 50}, {})
    assert (pink.probabilities != model.predict_proba(new.assign(colour="red"))).any()
    with pytest.warns(UserWarning, match="'colour' holds a new category in 50 rows"):
        model.predict(new.assign(colour="pink"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns=["gaps", "month"]), "lacks 'gaps', 'month'"),
        (lambda table: table.assign(size="large"), "'size' held numbers.*'large'"),
        (lambda table: table.head(0), "no rows"),
    ],
)
def test_rows_that_cannot_be_scored_are_refused(model, change, cause):
    with pytest.raises(InputError, match=cause):
        model.predict(change(small_table()))


def test_a_file_and_its_data_frame_are_coded_alike(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "table.csv"
    choices = {"zip": ["01234", "20000", ""], "pool": ["NA", "Good"], "member": ["TRUE", "FALSE"]}
    choices |= {"day": ["2024-05-01", "2024-05-02"], "gappy": ["NA", "", "Good"]}
    table = small_table().assign(
        **{name: rng.choice(cells, 900) for name, cells in choices.items()}
    )
    table.to_csv(path, index=False)
    model = core.fit(path, "bought", category="zip", **QUICK)
    frame = pd.read_csv(path, parse_dates=["day"])
    assert (frame.zip.dtype, frame.member.dtype, frame.pool.isna().any()) == (float, bool, True)
    assert (model.features(frame.assign(member=frame.member * 1))[:, -3] >= 0).all()
    from_frame, from_file = model.features(frame), model.features(path)
    np.testing.assert_array_equal(from_frame[:, :-1], from_file[:, :-1])
    assert np.isnan(from_file[:, -1]).tolist() == (table.gappy == "").tolist()


@pytest.mark.parametrize(("separator", "price"), [(";", 1241), (",", 1.241)])
def test_one_german_row_is_read_as_the_training_file_was(separator, price, tmp_path):
    table = small_table()[["size", "month", "bought"]]
    table.to_csv(tmp_path / "train.csv", sep=";", decimal=",", index=False)
    (tmp_path / "new.csv").write_text("size;month\n1.241;3\n".replace(";", separator))
    model = core.fit(tmp_path / "train.csv", "bought", **QUICK)
    assert model.features(tmp_path / "new.csv")[0].tolist() == pytest.approx([price, 3])


@pytest.mark.parametrize("through_a_file", [False, True])
@pytest.mark.parametrize(
    ("no", "yes"), [(False, True), (9, 10), (1, -1), ("Good", "Bad"), (0.5, 1.5)]
)
def test_classes_keep_their_spelling_and_are_sorted(no, yes, through_a_file, tmp_path):
    table = small_table()
    table["bought"] = np.where(table.bought == "yes", yes, no)
    table.to_csv(tmp_path / "table.csv", index=False)
    core.fit(tmp_path / "table.csv" if through_a_file else table, "bought", **QUICK).save(
        tmp_path / "m"
    )
    model = core.load(tmp_path / "m")
    assert repr(model.classes) == repr(sorted([no, yes]))
    assert (model.predict(table) == table.bought).mean() > 0.75
    assert roc_auc_score(table.bought == max(no, yes), model.predict_proba(table)[:, 1]) > 0.8


def test_classes_that_only_look_alike_stay_apart_or_are_named():
    table = small_table().replace({"red": "1.1", "green": "1.10", "blue": "1.2", "grey": "1.2"})
    assert core.fit(table, "colour", task="multiclass", **QUICK).classes == ["1.1", "1.10", "1.2"]
    table = small_table().replace({"red": "A", "green": "a"})
    assert "merges spellings: " in repr(core.fit(table, "colour", **QUICK))


def dated_table():
    days = np.random.default_rng(0).integers(0, 365, 900)
    day = pd.Timestamp("1970-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({"day": day, "wait": pd.to_timedelta(days % 7, "min"), "sold": days / 10})


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%-d/%-m/%Y %-I:%M %p", "%d %b %Y", "%Y-%m-%dT%H:%M"],
)
def test_dates_are_numbers_however_they_are_written(spelling):
    table = dated_table()
    model = core.fit(table.assign(day=table.day.dt.strftime(spelling)), "sold", **QUICK)
    assert model.summary.test_loss < 1 and model.summary.table["dates"] == ["day"]
    assert model.features(table)[:, 0] == pytest.approx(table.sold * 10)
    # 1 February alone may read two ways, and is read as the training dates were.
    new = pd.DataFrame({"day": [pd.Timestamp("1970-02-01").strftime(spelling), "NA"], "wait": 0})
    np.testing.assert_array_equal(model.features(new)[:, 0], [31, np.nan])


def test_dates_and_durations_from_parquet_and_dates_that_read_two_ways(tmp_path):
    table = dated_table()
    model = core.fit(table, "sold", **QUICK)
    table.to_parquet(tmp_path / "new.parquet")
    expected = np.column_stack([table.sold * 10, (table.sold * 10).round() % 7 * 60])
    assert model.features(tmp_path / "new.parquet") == pytest.approx(expected)
    assert np.isnan(model.features(table.assign(day=None))[:, 0]).all()
    for day, cause in ("01/02/1970", "day first or month first"), (5, "held dates.*'5'"):
        with pytest.raises(InputError, match=cause):
            model.predict(table.assign(day=day))


@pytest.mark.parametrize(
    ("rows", "count", "said"),
    [
        ("red,1\nblue,2\n,\n,\n", 2, ""),
        ("red,1\n,\n,\nblue,2\n", 2, "no prediction for 2 empty rows"),
        ("red,1\nNA,NA\nred,\n", 3, ""),
        ("red,1\nblue,2\nTotal,\n", 2, "only 'Total', and is left out as a footer"),
    ],
)
def test_no_row_goes_without_a_prediction_in_silence(rows, count, said, tmp_path):
    model = core.fit(small_table()[["colour", "size", "bought"]], "bought", **QUICK)
    (tmp_path / "new.csv").write_text("colour,size\n" + rows)
    predictions = model.predictions(tmp_path / "new.csv")
    sentences = predictions.remarks.sentences()
    assert len(predictions.values) == count
    assert [said in sentence for sentence in sentences] == [True] * bool(said)


def test_a_regression_has_no_probabilities():
    with pytest.raises(InputError, match="Use predict"):
        core.fit(small_table(), "size", **QUICK).predict_proba(small_table())


def test_the_librarys_own_model_can_be_taken_out(model, tmp_path):
    model.save(tmp_path / "model.zip")
    with zipfile.ZipFile(tmp_path / "model.zip") as archive:
        assert archive.namelist() == ["model.json", "lightgbm.txt"]
        columns = json.loads(archive.read("model.json"))["columns"]
        booster = lightgbm.Booster(model_file=archive.extract("lightgbm.txt", tmp_path))
    new = small_table(seed=1)
    new_coded = new.assign(colour=new.colour.map(columns[3]["categories"].index))
    by_hand = booster.predict(new_coded[[column["name"] for column in columns]].to_numpy("float32"))
    assert by_hand == pytest.approx(model.predict_proba(new)[:, 1])


def test_a_stored_version_1_model_opens():
    model = core.load(ROOT / "tests/data/model-version1.zip")
    new = small_table(seed=1)
    assert model.classes == ["no", "yes"] and "900 rows" in repr(model)
    assert roc_auc_score(new.bought, model.predict_proba(new)[:, 1]) > 0.8


def test_other_files_are_refused_and_no_pickle_is_opened(model, tmp_path):
    path = tmp_path / "model.zip"
    model.save(path)
    whole = path.read_bytes()
    damaged = whole[:-900] + bytes([whole[-900] ^ 1]) + whole[-899:]
    for content, cause in [
        (pickle.dumps([]), "not a model"),
        (whole[:999], "damaged"),
        (damaged, "damaged"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            core.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", '{"format_version": 2}')
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        core.load(path)
