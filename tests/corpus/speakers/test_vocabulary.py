import csv
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.speakers.dialects import all_dialects, find_dialect
from corpus.speakers.spelling import fold, name_key
from corpus.speakers.vocabulary import TRAITS, choices, consent_in, standard_value, terms


def table(name):
    return list(
        csv.DictReader(files("catalog").joinpath(name).read_text(encoding="utf-8").splitlines(), delimiter="\t")
    )


@pytest.mark.parametrize(
    ("trait", "value", "spellings"),
    [
        ("gender", "male", ["ذكر", "M", "homme", "male_masculine", "ذَكَر"]),
        ("gender", "female", ["أنثى", "انثي", "Female", "F", "femme"]),
        ("gender", None, ["م", "1", "mal"]),
        (
            "age",
            "twenties",
            ["٢٥", "۲۵", "25.0", "25,0", "twenties", "20-29", "20s", "٢٥ سنة", "25 years", "العشرينات"],
        ),
        ("age", "child", ["7", "12", "طفل"]),
        ("age", "teens", ["13", "19"]),
        ("age", "nineties", ["101"]),
        ("age", None, ["1998", "18-25", "-25", "0", "250", "adult", "2024-03-01"]),
        ("dialect", "baghdadi", ["بغداد", "Baghdadi", "البغدادية", "لهجة بغدادية"]),
        ("dialect", "iraqi", ["acm", "عراقي", "اللهجة العراقية", "Iraqi Arabic", "ar-IQ"]),
        ("dialect", "mosuli", ["ayp", "مصلاوي"]),
        ("dialect", "central_iraqi", ["Central"]),
        ("dialect", None, ["Tripoli", "عمان", "Arabic", ""]),
        ("condition", "electrolarynx", ["Electro-larynx", "حنجرة إلكترونية"]),
        ("environment", "mall", ["Shopping malls", "مول"]),
        ("device", "phone", ["Ahmed's iPhone 12", "هاتف"]),
        ("device", None, ["phone with headset", "Ahmed's"]),
    ],
)
def test_one_vocabulary(trait, value, spellings):
    assert [standard_value(trait, spelling) for spelling in spellings] == [value] * len(spellings)


@given(st.sampled_from(TRAITS), st.text())
def test_nothing_of_a_cell_gets_through(trait, cell):
    assert standard_value(trait, cell) in (None, *choices(trait))


def test_only_a_plain_yes_is_consent():
    assert all(map(consent_in, ["yes", "YES", "نعم", "Oui", "1", "1.0", "١", "TRUE", "✔️", "موافقة"]))
    assert not any(
        map(consent_in, ["", "no", "غير موافق", "yes?", "-1", "x", "✗", "not given", "yes, but not online", "10"])
    )


def test_every_spelling_means_one_thing():
    for row in table("vocabulary.tsv"):
        for spelling in row["spellings"].split("|"):
            assert terms(row["field"])[fold(spelling) or spelling] == row["value"], spelling
    for row in table("dialects.tsv"):
        for name in filter(None, (row["id"], row["english"], row["arabic"], *row["also"].split("|"))):
            assert find_dialect(name).id == row["id"], name


def test_the_table_covers_the_arab_countries():
    countries = [
        "DZ",
        "BH",
        "KM",
        "DJ",
        "EG",
        "IQ",
        "JO",
        "KW",
        "LB",
        "LY",
        "MR",
        "MA",
        "OM",
        "PS",
        "QA",
        "SA",
        "SO",
        "SD",
        "SY",
        "TN",
        "AE",
        "YE",
    ]
    assert len({find_dialect(f"ar-{code}").id for code in countries}) == 22
    assert all_dialects()["basrawi"].lineage == ("basrawi", "southern_iraqi", "iraqi")


def test_names_are_compared_gently():
    assert name_key("\u200fأحمد  ٧") == name_key("احمد 7")
    assert name_key("007") != name_key("7")
    assert name_key("الحسن") != name_key("حسن")
