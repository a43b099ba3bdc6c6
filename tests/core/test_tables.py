import numpy as np
import pytest

from core.errors import InputError
from core.files.tables import read_delimited
from core.files.text import check_size, decode

CLEAN = "epoch,loss\n1,0.5\n2,1250.25\n3,0.125\n"


def read(content):
    table = read_delimited(decode(content.encode()))
    return {name: table.numbers(name) for name in table.columns}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r") + "\r\n",
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", " ,   "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\nepoch;loss\n1;0,5\n2;1.250,25\n3;12,5%\n",
        '"epoch","loss"\n"1","0.5"\n"2","1,250.25"\n"3","1.25e-1"\n',
        "My run\n\n" + CLEAN,
        "My run,\n,\n" + CLEAN,
        "Run 4, March, second try\n" + CLEAN,
        CLEAN + "Exported by hand\n",
        "epoch,loss\n1,0.5\nepoch,loss\n2,1250.25\n3,0.125",
    ],
)
def test_files_as_people_save_them(text):
    columns = {name: numbers.values.tolist() for name, numbers in read(text).items()}
    assert columns == {"epoch": [1, 2, 3], "loss": [0.5, 1250.25, 0.125]}


@pytest.mark.parametrize(
    "text", ["0.5\n0.25\n", "0,5\n0,25\n", "Title\nloss\n0,5\n0,25", "0\n0.5\n0.25"]
)
def test_one_column(text):
    (numbers,) = read(text).values()
    assert numbers.values.tolist() == [0.5, 0.25]


def test_missing_is_not_nan():
    numbers = read("a,b\n1,NA\n2,nan\n3,\n4,1\n")["b"]
    assert numbers.present.tolist() == [False, True, False, True]
    assert np.isnan(numbers.values[:3]).all()


def test_a_table_of_words_keeps_its_first_rows():
    table = read_delimited("price,doors\nhigh,many\nlow,many\nlow,few\n")
    assert (list(table.columns), table.rows, table.numbers("doors")) == (
        ["price", "doors"],
        3,
        None,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n2,oops\n3,4\n4,5\n", "'oops' in row 2 is text"),
        ("a,b\n1,2.5-\n2,3.5-\n", "'2.5-' in row 1 is text"),
        ("a,b\n1,$20\n2,€30\n", "'€30' in row 2 is in € and others are in \\$"),
        ("a;b\n1;1.234,5 €\n2;($30)\n", "in row 1 is in €"),
        ('a,b\n1,"1,234"\n2,"5,678"\n', "decimal or thousands"),
        ("a,b\n1,2\n2,3,5\n3,4\n", "more cells"),
        pytest.param("a," * 4000 + "\n1" * 100_000, "no table", id="padding"),
        (" \n\n", "empty"),
        ("a\0b", "binary"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_that_windows_saves(encoding):
    assert decode("größe;€\r\n1;2\r\n".encode(encoding)) == "größe;€\n1;2\n"


def test_tabs_separate_where_the_commas_are_text():
    table = read_delimited("epoch\tnote\n1\ta, b, c\n2\td, e, f\n")
    assert table.columns["note"].to_pylist() == ["a, b, c", "d, e, f"]


def test_one_byte_over_the_limit_does_not_read_as_the_limit():
    check_size(20 * 2**20, 20, "log")
    with pytest.raises(InputError, match=r"is 20\.1 MB; the limit is 20 MB"):
        check_size(20 * 2**20 + 1, 20, "log")


def test_nothing_is_left_in_duckdbs_shared_file_system():
    from fsspec.implementations.memory import MemoryFileSystem

    read(CLEAN)
    with pytest.raises(InputError):
        read('a,b\n"1,2\n3"x",4\n')
    assert not MemoryFileSystem.store


@pytest.mark.parametrize(
    "text", ["a −1.5\n" * 3, "é,€\n1,2", "损失 0.5", "charset=cp1252 Größe", "━━"]
)
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == decode(text.encode("utf-16")) == text


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$54,462.08", "-$5", "$-0.50", "7"], [54462.08, -5, -0.5, 7]),
        (["54.462,08 €", "-5 €", "1.200\u00a0€"], [54462.08, -5, 1200]),
        (["£1,234", "£ 56"], [1234, 56]),
        (["$1.234,56", "$7"], [1234.56, 7]),
    ],
)
def test_money_is_a_number(cells, values):
    text = "row\tprice\n" + "".join(f"1\t{cell}\n" for cell in cells)
    assert read(text)["price"].values.tolist() == values


def test_price_bands_are_no_money():
    assert read("row,band\n1,$\n2,$$\n3,$$$\n")["band"] is None


def with_rows(count, replaced):
    return "a,b,c\n" + "".join(replaced.get(row, f"{row},word,0.5") + "\n" for row in range(count))


@pytest.mark.parametrize(("count", "row"), [(30, 5), (22_101, 2099), (22_101, 22_100)])
@pytest.mark.parametrize(
    "broken",
    [{0: '1,"x,3'}, {0: '1, "x,3'}, {0: '5" disk,"x,3'}, {0: '1,"x,3', 3: '1,x",3'}, {0: '"1,"x"'}],
)
def test_an_unclosed_quote_is_named_by_its_line(count, row, broken):
    text = with_rows(count, {row + below: line for below, line in broken.items()})
    with pytest.raises(InputError, match=f"quotation mark.* line ({row + 2:,}|{row + 2})"):
        read(text.replace('"1,"x"', '"1,""x""'))


@pytest.mark.parametrize(
    ("line", "cell"),
    [
        ('1,5" disk,3', '5" disk'),
        ('1,"a ""b"", c",3', 'a "b", c'),
        (
            '1,"1 Main St, Flat 2\nLeeds, UK\n\nRing twice",3',
            "1 Main St, Flat 2\nLeeds, UK\n\nRing twice",
        ),
    ],
)
def test_sound_quotes_lose_no_row(line, cell):
    table = read_delimited(with_rows(5000, {2100: line}))
    assert (table.rows, table.columns["b"][2100].as_py()) == (5000, cell)


@pytest.mark.parametrize("levels", [("1. Yes", "2. No"), ("1 BHK", "2 BHK")])
def test_a_few_repeated_levels_with_numbers_in_them_are_text(levels):
    assert read("row,level\n" + "".join(f"1,{level}\n" for level in levels) * 5)["level"] is None
