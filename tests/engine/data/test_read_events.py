"""Tables with one row for each event."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlvq import InputError
from seqlvq.data import ChoiceNeeded, Upload, preview

ROWS = "a,1,open,ok\na,2,pay,ok\nb,1,open,bad\nb,2,stop,bad\nc,1,open,ok\nc,2,pay,ok\n"
CASES = [("a", "ok", ["open", "pay"]), ("b", "bad", ["open", "stop"]), ("c", "ok", ["open", "pay"])]
START = datetime(2023, 12, 13, 8)
TIMES = {
    "numbers": lambda k: 9 * k - 10,
    "decimal commas": lambda k: f"{k * 4.5}".replace(".", ","),
    "waves": lambda k: f"wave {4 * k}",
    "months": lambda k: f"{2020 + k // 3}-{k % 3 + 9}",
    "ISO": lambda k: START + timedelta(hours=200 * k),
    "time zones": lambda k: f"2024-01-01T{20 - k}:00-{2 * k:02}:00",
    "day first": lambda k: f"{START + timedelta(days=9 * k):%d.%m.%Y %H:%M}",
    "month first": lambda k: f"{START + timedelta(days=9 * k):%m/%d/%Y}",
}


def look(text, **options):
    return preview(Upload("log.csv", text), **options)


@pytest.mark.parametrize("kind", TIMES)
@given(
    st.lists(st.lists(st.sampled_from(["x", "y z"]), min_size=1, max_size=8), min_size=1),
    st.randoms(),
)
def test_shuffled_events_come_back_in_order(kind, cases, random):
    # The outcome stands only in the last row of its case.
    rows = [
        f"c{n};{TIMES[kind](k)};{event};{f'class {n % 2}' if k == len(case) - 1 else ''}"
        for n, case in enumerate(cases)
        for k, event in enumerate(case)
    ]
    random.shuffle(rows)
    text = "\n".join(["who;when;what;outcome", *rows])
    found = look(text, sequence="what", label="outcome", group="who", order="when")
    expected = [(f"c{n}", f"class {n % 2}", case) for n, case in enumerate(cases)]
    assert sorted(found.first_rows(len(cases))) == sorted(expected)


@pytest.mark.parametrize(
    "header",
    [
        "case_id,step,activity,outcome",
        "case:concept:name,time:timestamp,concept:name,label",
        "id,seq,event,y",
    ],
)
def test_a_plain_log_is_recognised(header):
    found = look(f"{header}\n{ROWS}")
    assert found.first_rows() == CASES
    assert f"group={header.split(',')[0]!r}" in found.notes[0]
    checked = ROWS.replace("\n", ",checked\n")
    assert look(f"{header},remarks\n{checked}").first_rows() == CASES
    assert look(f"{header}\n{ROWS}", **found.options.values()).first_rows() == CASES


@pytest.mark.parametrize(
    "header", ["ticket,year,what,label", "id,year,status,label", "id,time,sequence,label"]
)
def test_what_may_be_a_log_is_a_question(header):
    with pytest.raises(ChoiceNeeded) as error:
        look(f"{header}\n{ROWS}")
    group, _, event, _ = header.split(",")
    first, *_, last = error.value.candidates
    assert (error.value.option, first, last) == ("group", group, False)
    assert look(f"{header}\n{ROWS}", group=group).first_rows() == CASES
    assert look(f"{header}\n{ROWS}", sequence=event, group=False).data.sequences[1] == "pay"


def test_a_log_without_times_is_a_question_and_keeps_its_order():
    text = "ticket,what,label\n" + ROWS.replace(",1,", ",").replace(",2,", ",")
    with pytest.raises(ChoiceNeeded, match="group='ticket'"):
        look(text)
    found = look(text, group="ticket")
    assert found.first_rows() == CASES and "order=False" in found.notes[0]


def test_a_log_in_another_language_is_a_question_too():
    rows = (f"k{n % 12},{'abc'[n % 5 % 3]}x,{'jn'[n % 2]}" for n in range(60))
    with pytest.raises(ChoiceNeeded, match="group='Kunde' or group=False"):
        look("\n".join(["Kunde,Aktion,Kauf", *rows]), sequence="Aktion")


def test_time_stamps_are_not_taken_for_sequences():
    rows = (f"u{n // 5},{1_700_000_000 + 77 * n},{'abc'[n % 3]},{n // 10}" for n in range(20))
    with pytest.raises(ChoiceNeeded, match="group='user'"):
        look("\n".join(["user,timestamp,page,label", *rows]))


def test_recurring_peptides_are_no_log():
    rows = (f"KWKLFK{'AG'[n % 2]},A{n % 5},{n % 3}" for n in range(30))
    assert len(look("\n".join(["peptide,allele,label", *rows]), sequence="peptide").data) == 30


def test_several_sequences_of_one_subject_are_no_log():
    text = "subject_id,age,cdr3,label\n1,30,CASS,x\n1,30,CAST,y\n2,41,CAWR,x\n2,41,CARD,y"
    assert look(text).data.sequences == ["CASS", "CAST", "CAWR", "CARD"]


def test_each_file_has_its_own_cases():
    files = [Upload(name, f"id,time,event\n1,1,a\n1,2,{name}\n2,1,a\n2,2,a") for name in "pq"]
    assert preview(files).first_rows()[::2] == [("1", "p", ["a", "p"]), ("1", "q", ["a", "q"])]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,x,ok\na,2,y,bad", "line 2: The label 'label' changes within this 'id'"),
        ("a,1,x,ok\n,2,y,ok", "line 3: This event has no 'id'"),
        ("a,1,x,ok\na,,y,ok", "line 3: This event has no 'time'"),
        ("a,01/02/2024,x,ok\na,02/01/2024,y,ok", "day or the month.*order=False"),
        ("a,early,x,ok\na,late,y,ok", "not all of it is numbers or dates"),
        ("a,1/2/2024 1:00 PM,x,ok\na,1/2/2024 9:00 AM,y,ok", "not all of it"),
    ],
)
def test_a_log_that_cannot_be_put_in_order_names_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        look(f"id,time,event,label\n{rows}", group="id", order="time")
