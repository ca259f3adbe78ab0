import hashlib

import pytest

from seqlvq import InputError, load
from seqlvq.data import ChromosomesMissing, download, fetch, has_chromosomes
from seqlvq.data.chromosomes import file_names


@pytest.fixture
def mirror(serve_chromosomes):
    rows = {n: "".join(f"/ {row} 1 {n} 3 1 /\tA=a\n" for row in range(100)) for n in range(1, 23)}
    return serve_chromosomes({name: rows[n] for n in rows for name in file_names([n])})


def test_nothing_is_downloaded_unasked(mirror):
    assert not has_chromosomes()
    with pytest.raises(ChromosomesMissing, match="seqlvq fetch"):
        load("chromosomes")
    assert mirror.requests == [] and not mirror.folder.exists()


def test_fetch_installs_all_files_and_later_only_repairs(mirror):
    steps = []
    assert fetch(lambda *step: steps.append(step)) == mirror.folder
    assert steps == [(done, 44) for done in range(1, 45)]
    assert has_chromosomes() and len(load("chromosomes")) == 4400

    damaged = mirror.folder / "dif3db.txt"
    damaged.write_text("/ 1 1 3 3 1 /\tA=a\n")
    with pytest.raises(InputError, match="dif3db.txt has 1 chromosomes, not 100"):
        load("chromosomes")
    fetch()
    assert mirror.requests[44:] == ["/dif3db.txt"] and len(load("chromosomes")) == 4400


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda path: path.write_text("other"), "checksum"), (lambda path: path.unlink(), "404")],
)
def test_a_failed_download_leaves_no_bad_file_and_says_where_files_go(mirror, spoil, cause):
    spoil(mirror.served / "dif1db.txt")
    with pytest.raises(InputError, match=f"dif1db.txt.*{cause}.*by hand") as error:
        fetch()
    assert str(mirror.folder) in str(error.value)
    assert [path.name for path in mirror.folder.iterdir()] == ["dif1da.txt"]
    assert not has_chromosomes()


def test_the_pinned_checksums_are_those_of_the_real_files(real_data):
    folder = real_data("copenhagen")
    pinned = dict(map(str.split, download.CHECKSUMS.read_text().splitlines()))
    found = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in file_names()
    }
    assert pinned == found
