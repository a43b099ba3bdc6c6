import pytest

from core.network.speed import use_one_thread
from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.tables import small_table

use_one_thread()


@pytest.fixture(scope="session")
def table_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "shop.csv"
    small_table().to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def dataset(table_file):
    return load_dataset(table_file, TableOptions("bought"), seed=0)


@pytest.fixture(scope="session")
def recording_file(dataset, tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "shop.parquet"
    record(dataset, Search(trials=12, max_rounds=120), path, jobs=1)
    return path
