from corpus.speakers.register import give_pseudonyms, index_labels
from schemas.records import Speaker
from schemas.register import Register


def pseudonyms(register, scope="field", **recordings):
    given = {Speaker(scope, name): set(ids) for name, ids in recordings.items()}
    return {speaker.name: name for speaker, name in give_pseudonyms(register, given, set(given)).items()}


def test_serial_numbers_follow_content_not_names_and_are_never_reused():
    register = Register()
    assert pseudonyms(register, Ali="z", Zahra="a") == {"Zahra": "speaker_0001", "Ali": "speaker_0002"}
    assert pseudonyms(register, Ali="z", Huda="b") == {"Ali": "speaker_0002", "Huda": "speaker_0003"}
    assert pseudonyms(register, Zahra="c") == {"Zahra": "speaker_0001"}


def test_a_pseudonym_outlasts_a_new_name_spelling_or_source():
    register = Register()
    first = pseudonyms(register, Ahmad="ab")["Ahmad"]
    assert pseudonyms(register, Ahmed="abc") == {"Ahmed": first}
    assert pseudonyms(register, AHMED="x") == {"AHMED": first}
    assert pseudonyms(register, "moved", AHMED="x") == {"AHMED": first}


def test_one_recording_that_changes_hands_does_not_hand_over_the_pseudonym():
    register = Register()
    first = pseudonyms(register, Ali="abc")["Ali"]
    assert pseudonyms(register, Huda="a")["Huda"] != first


def test_labels_keep_their_index():
    register = Register()
    assert index_labels(register, ["stop", "go"]) == {"go": 0, "stop": 1}
    assert index_labels(register, ["back", "stop"]) == {"go": 0, "stop": 1, "back": 2}
