import gzip
import io
import zipfile

import openpyxl
import pytest

from seqlvq import InputError, limits, read
from seqlvq.data import Upload

HEADER = "sequence,label\n"
BROKEN = 'AC,"x\n'  # would be reported instead of the limit, if the reader went that far


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bytes(limits.UPLOAD_BYTES + 1), "larger than the limit of 50 MiB"),
        (lambda: gzip.compress(bytes(2**20)) * 1000, "Unpacked, the file"),
        (lambda: HEADER + BROKEN + "A,x\n" * limits.ROWS, "more rows"),
        (lambda: "oops\n" + ">a\nA\n" * (limits.ROWS + 1), "more rows"),
        (lambda: HEADER + "A" * (limits.LENGTH + 1) + ",x", "line 2: .* 20,001 symbols"),
        (lambda: HEADER + "A" * 10**6 + ",x", "line 2: A cell is longer"),
        (lambda: ">a\nA\n>b\n" + "ACGT\n" * 10**6, "line 3: .* 4,000,000 symbols"),
        (lambda: "a," * 30_000, "more columns"),
        (lambda: HEADER + "".join(f"AC,{n}\n" for n in range(9000)), "classes are more"),
        (
            lambda: HEADER + "".join(f"a a a a a a t{n},x\n" for n in range(9000)),
            "different symbols",
        ),
    ],
)
def test_input_past_a_limit_is_refused(make, message):
    with pytest.raises(InputError, match=f"^big.*{message}"):
        read(Upload("big", make()))


MANY = "".join(map(chr, range(0x4E00, 0x4E00 + limits.SYMBOLS)))
LATE = [
    ([("A" * (limits.LENGTH + 1), "x")], "line {line}: .* 20,001 symbols"),
    ([("A" * 10**6, "x")], "line {line}: .* than the limit"),
    ([(MANY, "x")], "different symbols"),
    ([("AC", n) for n in range(limits.CLASSES)], "classes are more"),
]


@pytest.mark.parametrize(("late", "message"), LATE)
def test_a_limit_broken_far_down_is_refused(late, message):
    def text(row):
        usual = row.format("ACGT", "x") + row.format("AGT", "y")
        return usual * 3000 + "".join(row.format(*cells) for cells in late)

    with pytest.raises(InputError, match=message.format(line=6002)):
        read(Upload("big", HEADER + text("{},{}\r\n")))
    with pytest.raises(InputError, match=message.format(line=12_001)):
        read(Upload("big", text(">s|{1}\n{0}\n")), label=2)


@pytest.mark.parametrize(
    ("header", "mark", "sequence"), [("label,seq\n", " ", "seq"), ("label,t1,t2\n", ",", "t1..t2")]
)
def test_too_many_tokens_far_down_are_refused_likewise(header, mark, sequence):
    late = "".join(f"x,a{mark}t{n}\n" for n in range(limits.SYMBOLS))
    text = header + f"x,a{mark}bb\ny,bb{mark}a\n" * 3000 + late
    with pytest.raises(InputError, match="different symbols"):
        read(Upload("big", text), sequence, separator=" ")


def test_rows_that_only_look_past_a_limit_are_read():
    usual = "sequence,label,note\n" + "ACGT,x,\nAGT,y,\n" * 3000
    inner = "".join(f"AC,{n},\n" for n in range(600))
    assert len(read(Upload("big", f'{usual}AC,x,"see\n{inner}"\n')).classes) == 2
    assert len(read(Upload("big", f"{usual}AC,x,{MANY * 11}\n"))) == 6001


def test_input_at_the_limits_is_read():
    text = (
        HEADER + "A" * limits.LENGTH + ",0\n" + "".join(f"C,{n}\n" for n in range(limits.CLASSES))
    )
    data = read(Upload("big", text))
    assert (len(data.sequences[0]), len(data.classes)) == (limits.LENGTH, limits.CLASSES)


def test_the_size_limit_holds_for_paths_and_for_files_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 30)
    path = tmp_path / "mine.csv"
    path.write_text(HEADER + "AC,x\n")
    assert len(read(path)) == 1
    with pytest.raises(InputError, match="With those before it"):
        read([path, path])
    path.write_text(HEADER + "AC,x\n" * 4)
    with pytest.raises(InputError, match="larger than the limit"):
        read(path)


def test_a_workbook_that_expands_hugely_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2**20)
    book = openpyxl.Workbook()
    for row in range(1, 9):
        book.active.cell(row, 16_384, "A")
    book.save(stream := io.BytesIO())
    with pytest.raises(InputError, match="With its empty cells"):
        read(Upload("big.xlsx", stream.getvalue()))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", bytes(2**21))
    with pytest.raises(InputError, match="Unpacked, the workbook"):
        read(Upload("big.xlsx", stream.getvalue()))


def test_labels_that_first_vary_far_down_are_found():
    rows = [f"{n:b}".translate({48: "A", 49: "C"}) + f"GGTT,{'xy'[n >= 6000]}" for n in range(6100)]
    data = read(Upload("sorted.csv", "\n".join(rows)))
    assert data.labels.tolist() == ["x"] * 6000 + ["y"] * 100
