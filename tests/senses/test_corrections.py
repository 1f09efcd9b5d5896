import shutil

import pytest
from openpyxl import load_workbook
from toy import PERIODS, command, topic_words, write_jsonl
from toy_senses import gains_ships, texts

import semasia


@pytest.fixture
def result(tmp_path):
    return saved(tmp_path, texts(gains_ships))


def saved(folder, rows):
    source = write_jsonl(folder / "texts.jsonl", rows)
    semasia.compare(source, periods=PERIODS, targets=["bank"]).save(folder / "result")
    return folder / "result"


def senses(folder):
    return {
        sense.name or sense.id: sense.uses for sense in semasia.load(folder).explain("bank").senses
    }


def about(folder, topic):
    table = semasia.sense_uses(folder)
    return table.filter(table["right"].str.contains(topic))["use"].to_list()


def test_a_name_and_a_merge_show_everywhere_even_without_the_corpus(result, capsys):
    semasia.load(result).report(result)
    assert not command(capsys, "correct", result, "--word", "BANK", "--name", "2=<i>shore").status
    assert senses(result) == {"1": [90, 64], "<i>shore": [0, 26]}
    assert "&lt;i&gt;shore" in (result / "report.html").read_text(encoding="utf-8")
    assert set(semasia.sense_uses(result).filter(sense="2")["gloss"]) == {"<i>shore"}
    semasia.correct(result, word="bank", merge=[[1, "<I>Shore"]])
    (result.parent / "texts.jsonl").unlink()
    assert senses(result) == {"<i>shore": [90, 90]}
    semasia.load(result).save(result.parent / "copy")
    assert senses(result.parent / "copy") == {"<i>shore": [90, 90]}


def test_a_few_uses_split_off_a_sense_that_the_model_missed(tmp_path):
    folder = saved(tmp_path, texts(lambda p, place, _: "ship" if p and place < 5 else "farm"))
    assert senses(folder) == {"1": [90, 75]}
    semasia.correct(folder, word="bank", split={"shore": about(folder, "ship")[::5]})
    assert senses(folder) == {"1": [90, 75], "shore": [0, 15]}
    who = semasia.sense_uses(folder).filter(gloss="shore")["labelled_by"].to_list()
    assert (who.count("people"), who.count("model")) == (3, 12)


def test_a_moved_use_stands_and_a_grown_corpus_keeps_every_correction(result, caplog):
    (odd, unclear, *_), rows = about(result, "farm"), texts(gains_ships)
    semasia.correct(result, word="bank", names={2: "shore"}, move={odd: "2", unclear: None})
    more = [r | {"id": f"more-{r['id']}"} for r in texts(lambda *_: "ship", 60, seed=3)[60:]]
    saved(result.parent, rows + more)
    table = semasia.sense_uses(result)
    assert table.filter(use=odd)["gloss", "labelled_by"].row(0) == ("shore", "people")
    assert table.filter(use=unclear)["sense", "labelled_by"].row(0) == (None, "people")
    assert senses(result)["shore"] == [1, 26 + 180]

    before = (result / "corrections.toml").read_bytes()
    saved(result.parent, rows[1:])
    assert senses(result)["shore"] == [0, 26]
    assert "These texts lack 2 corrected uses" in caplog.text
    assert (result / "corrections.toml").read_bytes() == before


def test_only_the_changed_rows_of_an_exported_sheet_count(result, tmp_path, capsys):
    sheet = tmp_path / "bank.xlsx"
    command(capsys, "senses", result, "--out", sheet)
    assert "has no corrections" in command(capsys, "correct", result, "--labels", sheet).err
    book = load_workbook(sheet)
    book.active["E2"], book.active["E3"], book.active["N4"] = 2, "?", "People"
    book.save(sheet)
    assert not command(capsys, "correct", result, "--labels", sheet).status
    table = semasia.sense_uses(result).filter(labelled_by="people")
    assert table["sense"].to_list() == ["2", None, "1"]


def test_texts_take_a_file_and_remember_the_dictionary(result, tmp_path):
    source, file, glossary = tmp_path / "texts.jsonl", tmp_path / "mine.toml", tmp_path / "d.tsv"
    lines = (f"bank\t{t}\t{' '.join(topic_words(t))}\n" for t in ("farm", "ship"))
    glossary.write_text("word\tsense\tgloss\n" + "".join(lines))
    with pytest.raises(semasia.SemasiaError, match="--corrections"):
        semasia.correct(source, word="bank", names={1: "field"})
    semasia.correct(
        source, word="bank", names={"ship": "shore"}, corrections=file, dictionary=glossary
    )
    table = semasia.sense_uses(source, words="bank", corrections=file)
    assert set(table.filter(sense="ship")["gloss"]) == {"shore"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--name 9=x", "Its senses are: 1, 2"),
        ("--name 1=2", "already stands for sense 2"),
        ("--name shore", "Write --name SENSE=NAME"),
        ("--merge 1", "two senses or more"),
        ("--move nothing=1", "no use with the id nothing"),
        ("--name 1=kept --move nothing=7", "Add one with --split"),
        ("", "Nothing to correct"),
    ],
)
def test_a_refused_correction_changes_nothing(line, message, result, capsys):
    ran = command(capsys, "correct", result, "--word", "bank", *line.split())
    assert (ran.status, message in ran.err) == (2, True)
    assert not (result / "corrections.toml").exists()


def test_a_file_typed_by_hand_works_and_a_faulty_one_is_left_alone(result, capsys):
    file = result / "corrections.toml"
    file.write_text('format = 1\n[words.Bank.senses.2]\nname = "shore"\n', encoding="utf-8-sig")
    assert senses(result) == {"1": [90, 64], "shore": [0, 26]}
    shutil.rmtree(result / "corrected")
    file.write_text(typed := 'format = 1\n[words.bank.senses.2]\nnaem = "shore"\n')
    assert "naem" in command(capsys, "correct", result, "--word", "bank", "--name", "1=x").err
    assert file.read_text() == typed


def test_a_merged_id_is_not_reused_and_an_outdated_sheet_is_refused(result, tmp_path, capsys):
    sheet, uses = tmp_path / "old.csv", semasia.sense_uses(result)
    uses.with_columns(sense=uses["sense"].clone().scatter(0, "2")).write_csv(sheet)
    saved(
        tmp_path, texts(gains_ships) + [r | {"id": None} for r in texts(lambda *_: "ship", 60, 3)]
    )
    assert "no longer what it was" in command(capsys, "correct", result, "--labels", sheet).err
    saved(tmp_path, texts(gains_ships))
    semasia.correct(result, word="bank", merge=["1,2"])
    (entry,) = semasia.correct(result, word="bank", split={"odd": uses["use"][1]}, labels=sheet)
    assert [(s.id, s.merged, s.by_people) for s in entry.senses.senses] == [
        ("1", True, 1),
        ("3", False, 1),
    ]
    sheet.write_bytes(f"word,use,sense\nbank,{uses['use'][0]},marée\n".encode("cp1252"))
    assert "CSV UTF-8" in command(capsys, "correct", result, "--labels", sheet).err


def test_a_label_stays_on_its_use_beside_a_reprint_and_with_a_corrected_date(tmp_path):
    def labelled(*years):
        rows = [{"year": year, "text": "The bank failed."} for year in years]
        return rows, semasia.sense_uses(rows, words="bank", corrections=file)

    (file := tmp_path / "mine.toml").touch()
    rows, uses = labelled(1950, 1960, 1970)
    semasia.correct(rows, word="bank", split={"river": uses["use"][1]}, corrections=file)
    for years, date in (((1940, 1950, 1960, 1970), "1960"), ((1950, 1961, 1970), "1961")):
        assert labelled(*years)[1].filter(labelled_by="people")["date"].to_list() == [date]
