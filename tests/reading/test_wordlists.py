import openpyxl
import pytest

from semasia.reading.wordlists import read_targets
from semasia.support.errors import SemasiaError


@pytest.mark.parametrize(
    "content",
    [
        "oak\nword\nterm\nash\n",
        "word\noak\nword\nterm\nash\n",
        "My trees\n\nTarget\noak\nword\nterm\nash\n",
        "oak,noun\nword,noun\nterm,noun\nash,noun\n",
    ],
)
def test_a_target_that_could_be_a_header(write, content):
    assert read_targets(write("a.csv", content)) == ["oak", "word", "term", "ash"]


def test_several_words_on_several_lines(write):
    with pytest.raises(SemasiaError, match="unclear which are targets"):
        read_targets(write("a.txt", "oak, ash, elm\nfir, yew, box\n"))


def test_a_spreadsheet_with_a_sum(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (["Trees"], [], [None, "n", "Word"], [None, 3, "oak"], [None, 3, "Total"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_targets(tmp_path / "a.xlsx") == ["oak"]
    assert "'Total'" in caplog.text


def test_total_as_a_target(write):
    assert read_targets(write("a.txt", "oak\ntotal\n")) == ["oak", "total"]
