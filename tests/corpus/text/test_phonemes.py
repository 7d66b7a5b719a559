import pytest

from benchmarks.text_phonemes import halabi_agreement, keyword_misses
from corpus.speakers.dialects import all_dialects
from corpus.text import phonemize
from corpus.text.phonemes import split_phones
from corpus.text.sounds import _phonology


@pytest.mark.parametrize(
    ("vowelled", "ipa"),
    [
        ("الشَّمْسُ وَالْقَمَرُ", "ʔaʃʃamsu walqamar"),
        ("لِلشَمْسِ", "liʃʃams"),
        ("أَلرِّسَالَةُ", "ʔarrisaːla"),
        ("فِي الْبَيْتِ", "fi lbajt"),
        ("مِنْ الْبَيْتِ", "mina lbajt"),
        ("قَالَتْ اذْهَبْ", "qaːlati ðhab"),
        ("اكْتُبْ، اجْلِسْ", "ʔuktub ʔidʒlis"),
        ("وَاسْتَقْبَلَ بِاسْمِهِ", "wastaqbala bismih"),
        ("وَالِاتِّحَادُ وَالِدٌ", "walittiħaːdu waːlid"),
        ("الْتَقَى", "ʔiltaqaː"),
        ("مُدَرِّسٌ جَدِيدٌ", "mudarrisun dʒadiːd"),
        ("كِتَابًا كِتَاباً هُدًى لَهُ", "kitaːban kitaːban hudan lah"),
        ("مَدْرَسَةُ الْقَرْيَةِ", "madrasatu lqarja"),
        ("شُكْرًا", "ʃukran"),
        ("عَرَبِيَّةٌ. عَرَبِيٌّ", "ʕarabiːja ʕarabiː"),
        ("كَتَبُوا آيَةً", "katabuː ʔaːja"),
        ("قَالُواْ", "qaːluː"),
        ("شَيْءٌ", "ʃajʔ"),
        ("بَدْوٌ", "badw"),
        ("هُوَ", "huwa"),
        ("اللَّهُ", "ʔallaːh"),
        ("بِسْمِ اللهِ الرَّحْمَنِ", "bismi llaːhi rraħmaːn"),
        ("لِلَّهِ وَاللَّهِ", "lillaːhi wallaːh"),
        ("هَذَا وَلَكِنْ ذَلِكَ لِهَؤُلَاءِ", "haːðaː walaːkin ðaːlika lihaːʔulaːʔ"),
        ("أُولَئِكَ مِائَةُ عَمْرٍو", "ʔulaːʔika miʔatu ʕamr"),
        ("الَّذِي", "ʔallaðiː"),
        ("ٱلْكِتَٰبُ لَهُۥ مَا", "ʔalkitaːbu lahuː maː"),
        ("گَال چَاي پَرْدَة ڤِيلَا ڨَال ژَاك", "ɡaːl tʃaːj parda viːlaː ɡaːl ʒaːk"),
        ("قَالَ سڵاو", "qaːla ⟨سڵاو⟩"),
        ("عِنْدِي rendez-vous الْيَوْمَ [ضحك]", "ʕindiː ⟨rendez-vous⟩ ʔaljawm"),
    ],
)
def test_standard_arabic(vowelled, ipa):
    assert phonemize(vowelled) == ipa


@pytest.mark.parametrize(
    ("dialect", "text", "ipa"),
    [
        ("iraqi", "سد الباب", "sidd ilbaːb"),
        ("iraqi", "نصي التلفزيون", "nasˤsˤi ttilfizjoːn"),
        ("iraqi", "شغل الموسيقى", "ʃaɣɣil ilmuːsiːqaː"),
        ("baghdadi", "قَال كَلِب بَيْت", "ɡaːl tʃalib beːt"),
        ("mosuli", "قَال كَلِب بَيْت", "qaːl kalib beːt"),
        ("egyptian", "قَلْب جَمِيل ثَلَاثَة ثَوْرَة ذَكِي ظَرِيف", "ʔalb ɡamiːl talaːta soːra zakiː zˤariːf"),
        ("egyptian", "مدرسة البنات", "madrasit ilbanaːt"),
        ("syrian", "قَلْب جَمِيل الْقُرْآن", "ʔalb ʒamiːl ilqurʔaːn"),
        ("kuwaiti", "قَلْب دَجَاج", "ɡalb dajaːj"),
        ("tunisian", "قَلْب جَمِيل ثَلْج", "qalb ʒamiːl θalʒ"),
        ("classical", "رَأَى كِتَابًا", "raʔaː kitaːbaː"),
    ],
)
def test_dialects(dialect, text, ipa):
    assert phonemize(text, dialect) == ipa


def test_endings_can_be_said_before_a_pause():
    assert phonemize("مَدْرَسَةٌ كَبِيرَةٌ", pausal=False) == "madrasatun kabiːratun"


def test_every_rule_names_a_dialect_and_every_dialect_has_rules():
    assert _phonology().keys() <= all_dialects().keys()
    assert {phonemize("بَاب", dialect) for dialect in all_dialects()} == {"baːb"}


def test_phones():
    assert split_phones("dʒaːsˤsˤt͡ʃã") == ["dʒ", "aː", "sˤ", "sˤ", "t͡ʃ", "ã"]


def test_agreement_with_the_halabi_corpus(data):
    assert halabi_agreement(data / "text", pausal=True)[0] >= 97


def test_keywords(data):
    count, misses = keyword_misses(data / "text" / "speech-commands-keywords.tsv")
    assert count - len(misses) >= 36
