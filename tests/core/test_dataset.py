import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core.errors import InputError
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.tables import fraud_shaped_table, small_table


@pytest.fixture
def load(tmp_path):
    def saved_and_loaded(table, label="bought", **options):
        table.to_csv(tmp_path / "table.csv", index=False)
        return load_dataset(tmp_path / "table.csv", TableOptions(label, **options), 0)

    return saved_and_loaded


def test_split_is_stratified_and_loses_no_row(dataset):
    table, parts = small_table(), [dataset.train, dataset.validation, dataset.test]
    assert dataset.description["split_rows"] == pytest.approx([540, 180, 180], abs=1)
    share = (table.bought == "yes").mean()
    assert [part.labels.mean() for part in parts] == pytest.approx([share] * 3, abs=0.01)
    features = np.concatenate([part.features for part in parts])
    np.testing.assert_allclose(np.sort(features[:, 0]), np.sort(table["size"]), rtol=1e-6)
    assert np.isnan(features[:, 2]).sum() == table.gaps.isna().sum()
    assert dataset.description["categories"] == ["colour"]


def test_every_way_of_saving_gives_the_same_data(dataset, tmp_path):
    table, path = small_table(), tmp_path / "table"
    shouting = table.assign(bought=table.bought.str.upper()).rename(columns=str.upper)
    for save in (
        lambda: table.to_parquet(path),
        lambda: table.set_axis(np.arange(900) ** 2).to_parquet(path),
        lambda: table.to_csv(path, compression="gzip"),
        lambda: table.to_csv(path, encoding="utf-16", sep="\t"),
        lambda: table.astype({"colour": "category", "size": str}).to_parquet(path),
        lambda: table.to_csv(path, sep=";", decimal=",", na_rep="NA"),
        lambda: path.write_text("Shop export\n\n" + shouting.to_csv(index=False, sep="\t")),
    ):
        save()
        assert load_dataset(path, TableOptions("bought"), 0).fingerprint() == dataset.fingerprint()


def test_split_by_month_as_the_article_does(load):
    table = fraud_shaped_table(8000)
    loaded = load(table, "fraud_bool", split_by="month")
    months = [(table.month < 6).sum(), (table.month == 6).sum(), (table.month == 7).sum()]
    assert loaded.description["split_rows"] == months
    assert len(loaded.description["features"]) == 30 and len(loaded.categorical) == 5


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%d %b %Y"]
)
def test_split_by_dates(load, spelling):
    table = small_table()
    dates = pd.to_datetime(["2023-11-25", "2023-12-03", "2024-01-09", "2024-02-01", "2024-03-02"])
    dated = table.assign(month=dates[table.month].strftime(spelling))
    assert (
        load(dated, split_by="month").fingerprint() == load(table, split_by="month").fingerprint()
    )


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([9] * 100, [540, 180, 180]),
        ([45] * 20, [810, 45, 45]),  # the last values hold 5% each, which is enough
        ([530, 100, 90, 136, 44], [530, 190, 180]),
        ([700, 100, 60, 40], [700, 100, 100]),
    ],
)
def test_small_last_values_are_joined_to_near_60_20_20(load, sizes, expected):
    times = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    loaded = load(small_table().assign(month=times, copy=times), split_by="month")
    train, validation, test = (rows.features[:, -1] for rows in sets_of(loaded))
    assert [len(train), len(validation), len(test)] == expected
    assert train.max() < validation.min() and validation.max() < test.min()


def sets_of(dataset):
    return dataset.train, dataset.validation, dataset.test


@pytest.mark.parametrize("seed", range(8))
def test_no_group_is_in_two_sets_and_a_rare_class_is_in_all(seed):
    patients = np.random.default_rng(seed).integers(0, 100, 900)
    names = [f"{'Pp'[row % 2]}{patient}" for row, patient in enumerate(patients)]
    table = small_table().assign(bought=patients < 6, patient=names, copy=patients)
    loaded = load_dataset(table, TableOptions("bought", group_by="patient"), seed)
    groups = [set(rows.features[:, -1]) for rows in sets_of(loaded)]
    assert sum(map(len, groups)) == len(set(patients)) and len(loaded.rows) == 900
    assert loaded.description["split_rows"] == pytest.approx([540, 180, 180], abs=20)
    assert all(rows.labels.any() for rows in sets_of(loaded))
    assert "patient" not in loaded.description["features"]


def test_text_that_never_repeats_is_left_out_unless_asked_for(load, dataset):
    table = small_table()
    table.insert(1, "name", [f"customer {row}" for row in range(900)])
    loaded = load(table)
    assert loaded.description["identifiers"] == ["name"]
    assert loaded.fingerprint() == dataset.fingerprint()
    assert "name" in load(table, categories=("name",)).description["categories"]


def test_a_data_frame_gives_what_its_file_gives(dataset):
    table = small_table()
    for frame in table, table.convert_dtypes(), table.astype(object), table.set_axis(table.month):
        assert load_dataset(frame, TableOptions("bought"), 0).fingerprint() == dataset.fingerprint()
    declared = load_dataset(table.astype({"month": "category"}), TableOptions("bought"), 0)
    assert declared.description["categories"] == ["colour", "month"]
    labelled = load_dataset(table.astype({"month": "category"}), TableOptions("month"), 0)
    assert (labelled.task, labelled.classes) == ("multiclass", [0, 1, 2, 3, 4])


def test_options(load):
    table = small_table()
    assert sum(load(table, sample=300).description["split_rows"]) == 300
    assert load(table, positive="No").train.labels.mean() > 0.5
    described = load(table, drop=("size",), categories=("month",)).description
    assert "size" not in described["features"] and described["categories"] == ["colour", "month"]


def spoiled(column, rows, value):
    table = small_table().astype({column: object})
    table.loc[rows, column] = value
    return table


AMBIGUOUS = np.array(["01/02/2024", "02/01/2024", "03/03/2024", "01/04/2024", "04/01/2024"])


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (small_table(), {"label": "sold"}, "no column 'sold'. It has 'size'"),
        (small_table(), {"drop": ("id",)}, "no column 'id'"),
        (small_table(), {"label": "colour", "task": "binary"}, "has 4 values"),
        (small_table(), {"label": "month"}, "classes or amounts"),
        (small_table(), {"task": "regression"}, "regression needs numbers"),
        (small_table(), {"label": "size", "task": "multiclass"}, "100 at most"),
        (small_table(), {"label": "colour", "positive": "red"}, "Only a binary task"),
        (spoiled("colour", [1, 2], "pink"), {"label": "colour"}, "rows of class 'pink'"),
        (small_table(), {"positive": "maybe"}, "the classes are"),
        (small_table(), {"split_by": "colour"}, "numbers or dates"),
        (small_table().assign(bought="no"), {}, "only one class"),
        (small_table().assign(bought=np.arange(900) < 5), {}, "Too few positives"),
        (small_table().assign(month=1), {"split_by": "month"}, "three values"),
        (small_table().assign(month=np.tile(AMBIGUOUS, 180)), {"split_by": "month"}, "day first"),
        (spoiled("bought", [6], None), {}, "missing in 1 of 900 rows, first in row 7"),
        (spoiled("size", [500], "large"), {}, "'large' in row 501 is text"),
        (spoiled("size", range(600), "unknown"), {}, "'unknown' in row 1 is text"),
        (small_table().head(0), {}, "no rows"),
        (small_table(140), {}, "too small to judge by: the validation set would have 28 rows"),
        (
            small_table().assign(month=np.arange(900).clip(879, 881)),
            {"split_by": "month"},
            "would have 1 row,",
        ),
        (small_table(), {"split_by": "month", "group_by": "colour"}, "not both"),
        (small_table().assign(shop=np.arange(900) % 2), {"group_by": "shop"}, "three values"),
        (spoiled("colour", [3], None), {"group_by": "colour"}, "empty in 1 row"),
    ],
)
def test_refusals_name_the_cause(load, table, options, cause):
    with pytest.raises(InputError, match=cause):
        load(table, **options)


@pytest.mark.parametrize(
    ("label", "given", "task", "classes"),
    [
        ("bought", None, "binary", ["no", "yes"]),
        ("colour", None, "multiclass", ["blue", "green", "grey", "red"]),
        ("size", None, "regression", []),
        ("month", "regression", "regression", []),
        ("month", "multiclass", "multiclass", [0, 1, 2, 3, 4]),
    ],
)
def test_the_task_follows_from_the_label(load, label, given, task, classes):
    table = small_table().assign(row=np.arange(900))
    loaded = load(table, label, task=given)
    assert (loaded.task, loaded.classes) == (task, classes)
    truth = table[label].to_numpy()[loaded.test.features[:, -1].astype(int)]
    if classes:
        assert [classes[code] for code in loaded.test.labels] == list(truth)
    else:
        np.testing.assert_allclose(loaded.test.labels, truth, rtol=1e-6)


def test_whole_numbers_with_more_values_than_classes_may_have_are_amounts(load):
    assert load(small_table().assign(price=np.arange(900) % 101), "price").task == "regression"
    with pytest.raises(InputError, match="classes or amounts"):
        load(small_table().assign(price=np.arange(900) % 100), "price")


def test_long_repeated_text_is_never_unpacked(tmp_path):
    """Unpacked, each of these columns would take 1.8 GB."""
    texts = pd.Categorical.from_codes(np.arange(900) % 2, ["a" * 2_000_000, "b" * 2_000_000])
    table = small_table().assign(kept=texts, dropped=texts, lists=[[1]] * 900)
    table.to_parquet(tmp_path / "table.parquet")
    pool = pa.proxy_memory_pool(pa.default_memory_pool())
    _POOLS.append(pool)
    usual = pa.default_memory_pool()
    pa.set_memory_pool(pool)
    try:
        options = TableOptions("bought", drop=("dropped", "lists"))
        loaded = load_dataset(tmp_path / "table.parquet", options, 0)
    finally:
        pa.set_memory_pool(usual)
    assert set(loaded.train.features[:, -1]) == {0, 1} and pool.max_memory() < 100e6


_POOLS = []  # a pool must outlive what was allocated from it
