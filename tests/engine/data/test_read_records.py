import bz2
import io
import textwrap
from pathlib import Path

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import InputError, load, read
from seqlvq.data import FILE_NAME, ChoiceNeeded, Upload, preview

pytestmark = pytest.mark.filterwarnings("ignore:.*Guessed")
EXAMPLES = Path(__file__).parents[3] / "assets" / "examples"


def fasta(*titles, name="mine.fasta"):
    return Upload(name, "".join(f">{title}\nAC\nGT\n" for title in titles))


@given(
    st.lists(
        st.tuples(st.sampled_from(["x", "NA", "007"]), st.text("ACGTacgt*", min_size=1)), min_size=1
    ),
    st.sampled_from("|^ \t;"),
    st.integers(1, 9),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
)
def test_fasta_is_read_back_however_it_is_wrapped(rows, delimiter, width, end):
    records = (
        [f">s{n}{delimiter}{row[0]}", *textwrap.wrap(row[1], width)] for n, row in enumerate(rows)
    )
    data = preview(Upload("f.fa", end.join(map(end.join, records)) + end), label=2).data
    assert list(zip(data.labels, data.sequences, strict=True)) == rows


@pytest.mark.parametrize(
    ("titles", "options"),
    [
        (["a pos", "b neg", "c pos"], {}),
        (["a|pos", "b|neg", "c|pos"], {}),
        (["a|pos|binds", "b|neg|free", "c|pos|binds"], {}),
        (["a long class=pos n=1", "b class=neg n=1", "c [class=pos] [n=2]"], {}),
        (["a OS=pos OX=1", "b two words OS=neg OX=1", "c OS=pos"], {"label": "OS"}),
        (["pos_1", "neg_1", "pos_2"], {"label": 1, "delimiter": "_"}),
        (["a|p|pos", "b|p|neg", "c|q|pos"], {"label": -1}),
    ],
)
def test_the_label_comes_from_a_header_field(titles, options):
    assert read(fasta(*titles), **options).labels.tolist() == ["pos", "neg", "pos"]


def test_unclear_header_fields_are_offered_but_not_taken():
    found = preview(fasta("a|p|pos", "b|p|neg", "c|q|pos"))
    assert found.data.labels is None and found.label_candidates == ["field 2", "field 3"]
    assert "'field 2', 'field 3'" in found.notes[0]


def test_a_file_for_each_class():
    data = read([fasta("a", "b", name="dir/pos.fa"), Upload("neg.txt", "GGT\nTTA\n")])
    assert data.labels.tolist() == ["pos", "pos", "neg", "neg"]
    assert data.ids == ["a", "b", "neg.txt:1", "neg.txt:2"]


def test_a_folder_of_class_files_and_test_files_named_like_them(tmp_path):
    for part in ("tr", "te"):
        (tmp_path / part).mkdir()
        for name in (f"AMP.{part}.fa", f"DECOY.{part}.fa", "README.md", ".DS_Store"):
            (tmp_path / part / name).write_text(">a\nACGT\n")
        assert read(tmp_path / part).labels.tolist() == ["AMP", "DECOY"]
    assert read(tmp_path / "te" / "AMP.te.fa", label=FILE_NAME).labels.tolist() == ["AMP"]
    with pytest.raises(InputError, match="folder holds none"):
        read(tmp_path)
    languages = [fasta("a", name=f"words_{code}.fa") for code in ("te", "tr")]
    assert read(languages).labels.tolist() == ["words_te", "words_tr"]


def test_the_columns_of_several_files_go_by_their_names():
    files = [Upload("a", "Class,seq\nx,AC"), Upload("b", "id,Sequence,label\np,GG,y")]
    assert preview(files).first_rows() == [("a:1", "x", "AC"), ("p", "y", "GG")]
    with pytest.raises(InputError, match="b: Its columns are not those"):
        read([files[0], Upload("b", "peptide,type\nGG,y")])


@pytest.mark.parametrize(
    "body", ["1 ACGTACGTAC GTAC\n15 GG", "ACGTACGTAC GTAC 14\nGG 16", "10 20\nACGTACGTACGTAC14\nGG"]
)
def test_position_numbers_are_no_symbols(body):
    found = preview(Upload("f.fa", f">a\n{body}\n>b\nTT\n"))
    assert found.data.sequences == ["ACGTACGTACGTACGG", "TT"]
    assert "position numbers" in found.notes[0]


def test_digits_may_be_the_symbols_of_a_fasta_file():
    assert read(Upload("f.fa", ">a\n0123\n77\n>b\nA1\n")).sequences == ["012377", "A1"]


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("fastq", "FASTQ"),
        ("nexus", "NEXUS"),
        ("clustal", "Clustal"),
        ("pir", "PIR"),
        ("stockholm", "Stockholm"),
        ("phylip", "PHYLIP"),
        ("genbank", "GenBank"),
        ("embl", "EMBL"),
    ],
)
def test_other_formats_of_biopython_are_refused_by_name(format, name):
    records = [SeqRecord(Seq("ACGTTGCA" * 20), id=f"s{n}", name=f"s{n}") for n in range(3)]
    for record in records:
        record.annotations["molecule_type"] = "DNA"
        record.letter_annotations["phred_quality"] = [30] * len(record)
    SeqIO.write(records, text := io.StringIO(), format)
    with pytest.raises(InputError, match=f"looks like .*{name}"):
        read(Upload("mine.txt", text.getvalue()))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("@read1\r\nACGT\r\nGGTA\r\n+\r\nIIII\r\nIIII\r\n", "FASTQ"),
        ('[{"sequence": "AC"}]', "JSON"),
        ('["AC", "GT"]', "JSON"),
        (bz2.compress(b"ACGT"), "bzip2"),
        (b"\xd0\xcf\x11\xe0", "Excel"),
    ],
)
def test_other_formats_are_refused_by_name(content, name):
    with pytest.raises(InputError, match=f"looks like .*{name}"):
        read(Upload("mine.txt", content))


def test_labels_inside_several_files_are_not_overruled_by_their_names():
    tables = [Upload(name, "sequence,label\nAC,x\nGG,y") for name in ("train.csv", "test.csv")]
    assert read(tables).labels.tolist() == ["x", "y", "x", "y"]
    assert read(tables, label=FILE_NAME).labels.tolist() == ["train", "train", "test", "test"]
    with pytest.raises(ChoiceNeeded) as error:
        read([fasta("a|x", "b|y", name="train.fa"), fasta("c|x", "d|y", name="test.fa")])
    assert error.value.candidates == [FILE_NAME, "field 2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nAC\nGT>b\nAC\n", "line 3: A header"),
        ("ACGT\n>a\nAC\n", "line 1: There is text before"),
        ("/ 1 1 4 3 1 /\tA=a\n/ 2 1 4 3 1 /\tA=", "line 2: The string has 2 letters, not 3"),
        ("/ 1 1 4 3 1 /\tA=a\n/ 2 1 4", "line 2: Expected five numbers"),
    ],
)
def test_broken_records_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read(Upload("mine", text))


def test_copenhagen_files_read_as_the_built_in_set(real_data):
    data = read(sorted(real_data("copenhagen").glob("dif[45]d?.txt")))
    built_in = load("chromosomes", classes=[4, 5])
    assert (data.sequences, data.alphabet) == (built_in.sequences, built_in.alphabet)
    assert data.labels.tolist() == built_in.labels.tolist()


@pytest.mark.parametrize(
    ("name", "options", "counts", "length"),
    [
        ("promoters.data", {}, {"+": 53, "-": 53}, 57),
        ("splice.data", {}, {"EI": 767, "IE": 768, "N": 1655}, 60),
        ("biofam.csv", {"label": "sex"}, {"man": 908, "woman": 1092}, 16),
    ],
)
def test_real_tables(real_data, name, options, counts, length):
    found = preview(real_data("files") / name, **options)
    assert (found.class_counts, set(map(len, found.data.sequences))) == (counts, {length})
    assert ["Guessed" in note for note in found.notes] == [True]


def test_real_files_of_other_kinds(real_data):
    folder = real_data("files")
    peptides = preview(folder / "ACPs_Breast_cancer.csv")
    assert (len(peptides.data), len(peptides.class_counts)) == (949, 4)
    assert "Case is mixed" in peptides.notes[0]
    with pytest.raises(ChoiceNeeded, match="'sex'"):
        read(folder / "biofam.csv")
    families = preview(folder / "swsmall.fasta", label=6)
    assert families.class_counts == {"54894": 40, "55074": 103}
    unlabelled = preview(folder / "tropomyosin.fasta").data
    assert (len(unlabelled), unlabelled.labels, unlabelled.sequences[0].islower()) == (
        13,
        None,
        True,
    )
    aligned = preview(folder / "ecoli6s.fasta")
    assert "".join(aligned.data.alphabet) == "ACGU" and len(aligned.data.sequences[0]) == 183
    assert "alignment gaps" in aligned.notes[0]


@pytest.mark.parametrize("name", ["promoters", "splice", "tcr", "words"])
def test_real_sets_read_as_they_are(real_data, name):
    path = real_data("sets") / f"{name}.tsv"
    rows = [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines()[1:]]
    assert preview(path).first_rows(len(rows) + 1) == rows


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    [("motifs.csv", 60, 2), ("peptides.fasta", 45, 3), ("careers.csv", 40, 2)],
)
def test_our_examples_need_no_options(name, rows, classes):
    found = preview(EXAMPLES / f"simulated-{name}")
    assert (len(found.data), len(found.class_counts)) == (rows, classes)
    assert all("Guessed" in note for note in found.notes)
