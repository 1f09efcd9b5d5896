import json
import shutil
from pathlib import Path

import pytest

import semasia

RELEASED = Path(__file__).parents[1] / "promises" / "format-1"
DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "line ends converted": lambda content: content.replace(b"\n", b"\r\n"),
    "edited": lambda content: content.replace(b"mill", b"hill"),
}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    rows = [{"year": year, "text": "The old mill stood by the river."} for year in (1800, 1900)]
    semasia.prepare(rows, out=(folder := tmp_path_factory.mktemp("whole") / "corpus"))
    return folder


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_text_is_never_quoted(prepared, tmp_path, damage, has_checksums):
    folder = shutil.copytree(prepared, tmp_path / "copy")
    if not has_checksums:  # as the first release wrote it
        header = json.loads((folder / "store.json").read_bytes())
        del header["checksums"]
        (folder / "store.json").write_text(json.dumps(header))
    assert semasia.concordance(folder, words="mill").height == 2
    (folder / "text.bin").write_bytes(DAMAGE[damage]((folder / "text.bin").read_bytes()))
    with pytest.raises(semasia.SemasiaError, match=r"is damaged \(text.bin"):
        semasia.concordance(folder, words="mill")


def test_any_other_file_is_checked_too(prepared, tmp_path):
    folder = shutil.copytree(prepared, tmp_path / "copy")
    (folder / "form.bin").write_bytes((folder / "form.bin").read_bytes()[::-1])
    with pytest.raises(semasia.SemasiaError, match=r"is damaged \(form.bin"):
        semasia.read(folder)


@pytest.mark.parametrize(
    ("kind", "name", "saved_anew"),
    [
        ("comparison", "results.tsv", False),
        ("timeline", "paths.tsv", False),
        ("comparison", "results.tsv", True),
        ("comparison", "evidence.jsonl", True),
    ],
)
def test_a_result_cut_at_a_line_end(tmp_path, kind, name, saved_anew):
    folder = shutil.copytree(RELEASED / kind, tmp_path / kind)
    if saved_anew:
        semasia.load(folder).save(folder)
    lines = (folder / name).read_bytes().replace(b"\n", b"\r\n").splitlines(keepends=True)
    (folder / name).write_bytes(b"".join(lines))
    assert semasia.load(folder).table.equals(semasia.load(RELEASED / kind).table)
    (folder / name).write_bytes(b"".join(lines[:-1]))
    with pytest.raises(semasia.SemasiaError, match=f"is damaged .{name} has only"):
        semasia.load(folder)
