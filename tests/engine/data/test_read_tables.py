import csv
import gzip
import io
import itertools
import pickle
import zipfile
from datetime import datetime, time

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seqlvq import InputError, read
from seqlvq.data import ChoiceNeeded, DataNote, Upload, preview

SEQUENCES = ["ACGTACGT", "GGTACCA", "TTGACGTA", "CCATGCAA", "GATTACA", "TACCGGTT"]
LABELS = ["pos", "neg", "pos", "neg", "NA", "NA"]
ROWS = [[f"s{n}", *row] for n, row in enumerate(zip(LABELS, SEQUENCES, strict=True))]
BODY = "".join(",".join(row) + "\n" for row in ROWS)
CLEAN = "id,label,sequence\n" + BODY


def look(content, **options):
    return preview(Upload("mine.csv", content), **options)


def pairs(data):
    return list(zip(data.labels.tolist(), data.sequences, strict=True))


def xlsx(number_format="General", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = number_format
    book.save(stream := io.BytesIO())
    return stream.getvalue()


FORMS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": CLEAN.replace(",", ";"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", "   "),
    "no header": BODY,
    "title, no header": "Motifs\n" + BODY,
    "other case": "ID,Class,SEQUENCE\n" + BODY,
    "other names": "nr,kind,oligo\n" + BODY,
    "title": "All my sequences, 2nd try\n\n" + CLEAN,
    "title from a spreadsheet": "Motifs,,\n,,\n" + CLEAN,
    "comments": "# made today\n" + CLEAN + "# the end\n",
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "padding": CLEAN.replace(",", " ,\t"),
    "no-break padding": CLEAN.replace(",", "\xa0,"),
    "quotes and padding": '"' + CLEAN.replace(",", '" , "').replace("\n", '" \n"')[:-1],
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "two files joined": CLEAN.replace("s3", "id,label,sequence\ns3"),
    "xlsx": xlsx(data=[["My data"], [], ["ID", "Label", "Sequence"], *ROWS]),
    "xlsx with a cover": xlsx(cover=[["About"]], data=[["id", "label", "sequence"], *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_usual_forms_read_like_the_clean_file(form):
    found = look(FORMS[form])
    assert found.first_rows(9) == list(map(tuple, ROWS))
    assert look(FORMS[form], **found.options.values()).first_rows(9) == found.first_rows(9)


@given(
    st.lists(
        st.tuples(
            st.text('aé ,;"\n', max_size=5).map("x{}y".format), st.text("ACGa=0ß", min_size=1)
        ),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@example([('x\n" ;y', "0")], ";", "\n", csv.QUOTE_MINIMAL, "utf-8")
def test_what_a_csv_writer_wrote_is_read_back(rows, delimiter, end, quoting, encoding):
    writer = csv.writer(
        text := io.StringIO(), delimiter=delimiter, lineterminator=end, quoting=quoting
    )
    writer.writerows([("label", "sequence"), *rows])
    assert pairs(look(text.getvalue().encode(encoding)).data) == rows


pieces = st.sampled_from([*",;\t\n\r\"'>#/ =-.1Aa\x85²", "sequence", "label", "t1,t2,t3", "ACGT"])


@given(st.lists(st.lists(pieces, max_size=25).map("".join) | st.binary(), min_size=1, max_size=2))
def test_any_content_gives_data_or_one_line(contents):
    try:
        found = preview([Upload(f"f{n}", content) for n, content in enumerate(contents)])
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(found.all_rows) == len(found.row_labels) >= len(found.data) > 0


def test_a_lone_name_in_upper_case_is_a_header():
    lines = ["".join(letters) for letters in itertools.product("ACGT", repeat=3)]
    assert look("\n".join(["OLIGO", *lines])).data.sequences == lines


def test_text_is_not_converted():
    assert pairs(look("label,sequence\n007,0012\nNA,NA\nnull,1e3").data) == [
        ("007", "0012"),
        ("NA", "NA"),
        ("null", "1e3"),
    ]


def test_numbers_in_a_workbook_read_as_they_are_shown():
    content = xlsx("0000", data=[["sequence", "label"], [12, 1.0], ["007", True]])
    assert pairs(look(content).data) == [("1", "0012"), ("TRUE", "007")]


def edited(workbook, *replacements):
    """The workbook with these replacements made in its XML."""
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            xml = old.read(name).decode()
            for before, after in replacements:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    assert out.getvalue() != workbook
    return out.getvalue()


def test_a_formula_counts_only_with_a_real_result():
    book = xlsx(data=[["sequence"], ["12"], ["=1+2"]])
    with pytest.raises(InputError, match="line 3: .* without its result"):
        look(edited(book, ("<v />", "<v>0</v>"), ("<v></v>", "<v>0</v>")))
    result = ("<v />", "<v>3</v>"), ("<v></v>", "<v>3</v>"), (' fullCalcOnLoad="1"', "")
    assert look(edited(book, *result)).data.sequences == ["12", "3"]


@pytest.mark.parametrize("sequence", ["ACGTGGTA", "KWKLFKKI"])
def test_a_line_break_in_a_workbook_cell_is_no_symbol(sequence):
    cell = f"{sequence[:4]}_x000D_\n{sequence[4:]}_x000D_"
    assert look(xlsx(data=[["sequence"], [cell]])).data.sequences == [sequence]


def test_strict_open_xml_is_read():
    usual, strict = "schemas.openxmlformats.org/{}/2006/", "purl.oclc.org/ooxml/{}/"
    spaces = [(usual.format(n), strict.format(n)) for n in ("spreadsheetml", "officeDocument")]
    assert look(edited(FORMS["xlsx"], *spaces)).first_rows(9) == list(map(tuple, ROWS))


def test_every_guess_is_noted_as_options_that_can_be_given_back():
    (note,) = look(BODY, missing="").notes
    guessed = "delimiter=',', header=False, sequence='column 3', label='column 2', ids='column 1'"
    assert note == f"mine.csv: Guessed {guessed}. Change what is wrong."
    again = look(BODY, missing="", **eval(f"dict({guessed})"))
    assert (again.first_rows(9), again.notes) == (list(map(tuple, ROWS)), [])
    assert look(CLEAN, missing="").notes == []


@pytest.mark.parametrize("states", ["0=home, 1=at work", {0: "home", 1: "at work"}])
@pytest.mark.parametrize("text", ["label,sequence\nx,0102", "label,t1,t2,t3,t4\nx,0,1,0,2"])
def test_coded_states_can_be_named(text, states):
    assert look(text, states=states).data.sequences == [["home", "at work", "home", "2"]]


def test_what_looks_the_same_is_the_same():
    data = look("label,sequence\na b,é\na\xa0b,e\u0301").data
    assert pairs(data) == [("a b", "é")] * 2


def test_case_is_folded_only_on_request():
    found = look("label,sequence\nx,A=a\ny,aa")
    assert found.data.sequences == ["A=a", "aa"]
    assert "Case is mixed" in found.notes[0] and "use fold_case=True" in found.notes[0]
    folded = look("label,sequence\nx,A=a\ny,aa", fold_case=True)
    assert pairs(folded.data) == [("x", "A=A"), ("y", "AA")] and not folded.notes


def test_rows_without_a_label_are_reported_and_kept_for_prediction():
    text = "id,sequence,label\np,AC,x\nq,GG,\nr,TT,y\ns,CA\n"
    with pytest.warns(DataNote, match=r"2 rows with no label.*line 3"):
        assert read(Upload("f", text)).ids == ["p", "r"]
    found = look(text)
    assert found.row_labels == ["x", None, "y", None] and found.class_counts == {"x": 1, "y": 1}
    for rows in (found.all_rows, read(Upload("f", text), label=False)):
        assert (rows.ids, rows.sequences) == (list("pqrs"), ["AC", "GG", "TT", "CA"])


def test_a_footer_is_no_class():
    found = look("label,sequence\nx,AC\ny,GG\n2 rows in all\n")
    assert found.class_counts == {"x": 1, "y": 1} and "line 4" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "sequence,label\nAC,x\n,y",
            "1 row with no sequence, left out of training (first on line 3)",
        ),
        ("sequence,label\nAC,\nGG,", "'label' is empty"),
        ("sequence,label\nAC,1\nGG,1.0", "'1', '1.0' look alike"),
        ("sequence,label\nAC,Pos\nGG,pos", "'Pos', 'pos' look alike"),
        ("label,t1,t2,t3\nx,a,,b", "empty cells inside 1 sequence"),
        ("Motifs\n" + CLEAN, "Skipped 1 line above"),
    ],
)
def test_what_looks_wrong_is_noted(text, note):
    assert note in " ".join(look(text).notes)


@pytest.mark.parametrize("separator", [" ", ",", ";", "|", "-", " - ", ">", "->", ", "])
def test_tokens_are_found(separator):
    sequences = [["X", "XY", "X"], ["XY"], ["XY", "XY", "X", "X"]]
    text = "label\tsequence\n" + "\n".join(f"a\t{separator.join(s)}" for s in sequences)
    assert look(text).data.sequences == sequences


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["AC-GT", "A-CGT", "ACCGT"], {}, ["ACGT", "ACGT", "ACCGT"]),
        (["AC-GT", "A-CGT"], {"keep_gaps": True}, ["AC-GT", "A-CGT"]),
        (["HH--E", "H---E"], {}, ["HH--E", "H---E"]),
        (["((.))", "(...)"], {}, ["((.))", "(...)"]),
        (["ACGTACGTAC GTAC", "GGTTGGTTGG A"], {}, ["ACGTACGTACGTAC", "GGTTGGTTGGA"]),
        (["ice cream", "house", "tree"], {}, ["ice cream", "house", "tree"]),
        (["well-known", "e-mail"], {}, ["well-known", "e-mail"]),
        (["['a b' 'c']", "[]", "['c']"], {}, [["a b", "c"], [], ["c"]]),
        (["[1 12 3]", "[12]"], {}, [["1", "12", "3"], ["12"]]),
        (["[[..]]", "[]"], {}, ["[[..]]", "[]"]),
        (["a NA b", "b a NA"], {"missing": "NA"}, [["a", "b"], ["b", "a"]]),
        (["a b", "b a"], {"separator": ""}, ["a b", "b a"]),
        (["a/bb", "c"], {"separator": "/"}, [["a", "bb"], ["c"]]),
    ],
)
def test_gaps_and_spaces(cells, options, expected):
    assert look("\n".join(["sequence", *cells]), **options).data.sequences == expected


WIDE = [("x", ["0", "10", "1"]), ("y", ["1", "1"]), ("x", ["1", "0", "0"]), ("y", ["0", "1", "0"])]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("label,t1,t2,t10\nx,0,10,1\ny,1,1,\nx,1,0,0\ny,0,1,0", {}),
        ("label,t1,t10,t2\nx,0,1,10\ny,1,,1\nx,1,0,0\ny,0,0,1", {}),
        ("label,t-1,t0,t1\nx,0,10,1.0\ny,1,1,\nx,1,0,0.0\ny,0,1,0.0", {}),
        ("kind,jan,feb,mar\nx,0,10,1\ny,1,1\nx,1,0,0\ny,0,1,0", {}),
        ("x,0,10,1\ny,1,1\nx,1,0,0\ny,0,1,0", {}),
        ("label,a,b,c\nx,0,10,1\ny,1,1,\nx,1,0,0\ny,0,1,0", {"sequence": "A..C"}),
        ("label,3,2,1\nx,1,10,0\ny,,1,1\nx,0,0,1\ny,0,1,0", {"sequence": range(1, 4)}),
    ],
)
def test_a_column_for_each_position(text, options):
    assert pairs(look(text, **options).data) == WIDE


@pytest.mark.parametrize(
    ("content", "option", "candidates"),
    [
        ("heavy,light,label\nACGT,AAGG,x\nACGA,AAGT,y", "sequence", ["heavy", "light"]),
        ("label,lag3,lag2,lag1\nx,a,b,c", "sequence", [["lag1", "lag2", "lag3"], "lag3..lag1"]),
        ("sequence,sex,town\nA,f,p\nC,f,q\nG,m,p\nT,m,q", "label", ["sex", "town"]),
        (
            "id,sequence,plate,binds\n1,A,p,y\n2,C,p,y\n3,G,q,n\n4,T,q,n",
            "label",
            ["plate", "binds"],
        ),
        ("label,sequence\nx,HHH-EEE-HH\ny,EEE-HH-HHH", "separator", ["-", ""]),
        ("sequence,label,class\nA,f,p", "label", ["class", "label"]),
        ("sex,1,2,3\nf,1,2,3\nm,1,2,3\nf,2,2,3\nm,2,1,1", "header", [True, False]),
        ("A;B;C,x\nB;A;C,y", "delimiter", [",", ";"]),
        ("wort,art\nquickly,en\njumps,en\nfuchs,de\nbraun,de", "header", [True, False]),
        (xlsx(old=[["sequence"], ["A"]], new=[["sequence"], ["C"]]), "sheet", ["old", "new"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_file_offers_choices_that_settle_it(content, option, candidates):
    with pytest.raises(ChoiceNeeded, match="mine.csv") as error:
        look(content)
    asked = pickle.loads(pickle.dumps(error.value))
    assert (asked.option, asked.candidates) == (option, candidates)
    assert all(f"{option}={candidate!r}" in str(asked) for candidate in candidates)
    assert getattr(look(content, **{option: candidates[0]}).options, option) == candidates[0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "mine.csv: The file is empty"),
        ("sequence,label\n", {}, "no rows below"),
        ("sequence,label\n\nAC,x\nGG,mod, active", {}, "mine.csv, line 4: The row has 3 cells"),
        ('sequence,label\nAC,x\nGG,"y\nTT,z\n', {}, "line 3: A quote"),
        ("sequence,label\nAC,x\n#NAME?,y", {}, "line 3: .* formula"),
        (xlsx(data=[["sequence"], [1234567012345670123]]), {}, "line 2: .*1.23457E"),
        (xlsx(data=[["sequence"], ["A=a"], ["=Aa"]]), {}, "line 3: .* formula"),
        ("sequence\nAC\nä".encode("cp1252"), {}, "line 3: This is not utf-8"),
        (CLEAN.encode(), {"encoding": "klingon"}, "no encoding called"),
        (CLEAN.encode(), {"encoding": "zlib"}, "no encoding called"),
        (CLEAN, {"states": "A,C"}, "states must be like"),
        ("sequence\n0.5 0.25 0.1\n0.3 0.7", {}, "measurements"),
        (
            xlsx(data=[["id", "sequence"], [1, "1-2"], [2, datetime(2003, 1, 2)]]),
            {},
            "line 3: .* a date",
        ),
        (xlsx(data=[["id", "sequence"], [1, "1:2"], [2, time(1, 2, 3)]]), {}, "line 3: .* a date"),
        (CLEAN, {"label": "kind"}, "no column 'kind'. Use label='id' or label='label' or"),
        (CLEAN, {"label": "id", "sequence": "id"}, "both"),
        (FORMS["xlsx"][:-40], {}, "damaged"),
        (FORMS["gzip"][:-9], {}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_name_the_file_the_line_and_the_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        look(content, **options)


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "utf-8-sig", "mac_roman", "utf_16_le"])
def test_an_encoding_has_any_of_python_s_names(encoding):
    assert look("sequence\näß".encode(encoding), encoding=encoding).data.sequences == ["äß"]


def test_an_upload_is_never_a_path(tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text(CLEAN)
    assert read(secret).sequences == SEQUENCES
    assert preview(Upload(str(secret), str(secret)), separator="").data.sequences == [str(secret)]
    with pytest.raises(InputError, match="Cannot read .*nothing.csv"):
        read(tmp_path / "nothing.csv")
    with pytest.raises(InputError, match="Cannot read"):
        read("ACGT" * 100)
