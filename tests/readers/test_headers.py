"""What a file says of its language, its speakers and its dates."""

import cProfile
from datetime import date, timedelta
from math import nan

import pytest
from test_readers import chat, conllu

import rlmlib as rlm
from rlmlib.readers.chat import read
from rlmlib.readers.source import Source

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


def test_clitics_are_split_unless_the_file_names_another_language(write):
    dutch = chat("*CHI:\tauto's .", "*CHI:\t[- eng] it's .").replace("\teng\n", "\tnld, eng\n")
    word, whole, split = conllu("1 auto's 0"), [["auto's"]], [["auto", "'s"]]
    for name, content, expected in [
        ("a.cha", dutch, [["auto's"], ["it", "'s"]]),
        ("a.conllu", "# lang = nl\n" + word, whole),
        ("nl_alpino-ud-test.conllu", word, whole),
        ("en_ewt-ud-test.conllu", word, split),
        ("b.conllu", word, split),
    ]:
        assert rlm.read_corpus(write(name, content)).sentences() == expected, name


def test_a_speaker_is_chosen_by_role(write):
    path = write("a.cha", chat("*MAD:\tmira .", "*CHI:\tgato .").replace("MOT", "MAD"))
    assert rlm.read_corpus(path, speaker="Mother").sentences() == [["mira"]]
    assert len(rlm.read_corpus(path, speaker=["target child", "MAD"])) == 2
    with pytest.raises(ValueError, match=r"MAD \(Mother\)"):
        rlm.read_corpus(path, speaker="MOT")
    path = write("a.conllu", "# speaker = MAD\n# speaker_role = Mother\n" + conllu("1 mira 0"))
    assert len(rlm.read_corpus(path, speaker="Mother")) == 1


def test_ages_come_from_dates_where_there_are_only_those(write):
    lines = ["@Birth of CHI:\t10-JAN-2001", "@Date:\t20-APR-2003", "*CHI:\ta .", "*MOT:\tb ."]
    later = ["@Date:\t05-MAY-2003", "*CHI:\tc ."]
    text = rlm.read_corpus(write("a.cha", chat(*lines, *later, age="")), speaker="*")
    assert text.child_ages == pytest.approx([27 + 1 / 3, 27 + 1 / 3, 27 + 25 / 30])
    assert rlm.read_corpus(write("a.cha", chat(*lines, age="2;00."))).age == 24
    with pytest.warns(rlm.ReadWarning, match="line 6: @Birth or @Date is not a date"):
        rlm.read_corpus(write("a.cha", chat(lines[0], "@Date:\tspring", lines[2], age="")))


def test_a_stated_age_holds_for_a_session_but_not_for_a_diary(write):
    days = ["@Date:\t20-APR-2003", "*CHI:\ta .", "@Date:\t21-APR-2003", "*CHI:\tb ."]
    days += ["@Date:\t2003-06-05", "*CHI:\tc ."]
    for birth in [[], ["@Birth of CHI:\t10-JAN-2001"]]:
        text = rlm.read_corpus(write("a.cha", chat(*birth, *days, age="2;03.10")))
        assert text.ages == pytest.approx([27 + 10 / 30, 27 + 10 / 30, 28 + 26 / 30])


@pytest.mark.parametrize(
    "cast, child, study, name",
    [
        ("LIA Lia Child, MOT Mother", None, "Demo", "Lia"),
        ("LIA Lia Target Child, BOB Child", None, "Demo", "Lia"),
        ("LIA Sister, BOB Bob Target_Child", {"LIA"}, "Demo", ""),
        ("LIA Lia Sister, BOB Bob Target_Child", {"SISTER"}, "Demo", "Lia"),
    ],
)
def test_who_the_child_is(cast, child, study, name, write):
    head = f"@Begin\n@Participants:\t{cast}\n@ID:\tspa|Demo|LIA|1;09.00||||||\n"
    path = write("a.cha", head + "*LIA:\tagua .\n*MOT:\ttoma .\n*BOB:\tno .\n")
    assert [said.tokens for said in read(Source(path, child=child), None)] == [["agua"]]
    everyone = read(source := Source(path, child=child), {"*"})
    assert {said.child_age for said in everyone} == {21}
    assert [(told["study"], told["name"]) for told in source.children] == [(study, name)]


def test_of_two_children_neither_is_the_default_and_each_has_an_age(write):
    ids = [f"@ID:\tspa|x|{code}|{age}||||Child|||" for code, age in [("A", "2;"), ("B", "3;")]]
    path = write("a.cha", "\n".join(["@Begin", *ids, "*A:\tuno .", "*B:\tdos ."]))
    assert rlm.read_corpus(path, speaker="*").child_ages.tolist() == [24, 36]
    with pytest.raises(ValueError, match="no single target child"):
        rlm.read_corpus(path)


@pytest.mark.parametrize(
    "comments, age, child_age",
    [
        ("child_age = 1;08.15", 20.5, 20.5),
        ("Target-Child-Age: P1Y8M15D", 20.5, 20.5),
        ("age = 20.5 months", 20.5, 20.5),
        ("age_in_months = 20.5", 20.5, 20.5),
        ("child_age_days = 730.5", 24, 24),
        ("speaker_role = Child|speaker = LIA|age = 2 years, 3 months", 27, 27),
        ("speaker = MOT|child_age = 1;08.15", nan, 20.5),
        ("speaker = MOT|child_age = 1;08.15|speaker_age = 30;", 360, 20.5),
        ("child_name = Kit|speaker_role = Mother|speaker_age = 31.03", nan, 31.03),
        ("speaker_age = _", nan, nan),
    ],
)
def test_ages_in_a_treebank(comments, age, child_age, write):
    rows = [f"# {comment}" for comment in comments.split("|")]
    text = rlm.read_corpus(write("a.conllu", conllu(*rows, "1 hi 0")))
    assert [*text.ages, *text.child_ages] == pytest.approx([age, child_age], nan_ok=True)


def test_a_documents_age_holds_until_the_next_document(write):
    blocks = [["# newdoc id = a", "# child_age = 2;"], [], ["# speaker = MOT"], ["# newdoc"]]
    text = rlm.read_corpus(write("a.conllu", "".join(conllu(*b, "1 hi 0") for b in blocks)))
    assert text.child_ages == pytest.approx([24, 24, 24, nan], nan_ok=True)
    assert text.ages == pytest.approx([24, 24, nan, nan], nan_ok=True)
    with pytest.warns(rlm.ReadWarning, match="line 1: the age"):
        rlm.read_corpus(write("b.conllu", conllu("# child_age = 2.3", "1 hi 0")))


def test_an_utterance_names_its_language_after_a_link_too(write):
    text = chat("*CHI:\t+< [- nld] auto's .", "*CHI:\t[- tur] Işık .")
    assert rlm.read_corpus(write("a.cha", text)).sentences() == [["auto's"], ["ışık"]]


def test_the_work_on_a_diary_is_in_proportion_to_its_days(write):
    def n_calls(n_days):
        days = (date(2001, 2, 1) + timedelta(day) for day in range(n_days))
        lines = (f"@Date:\t{day:%d-%b-%Y}\n@Comment:\tnote\n*CHI:\thi ." for day in days)
        path = write("a.cha", chat("@Birth of CHI:\t10-JAN-2001", *lines, age=""))
        with cProfile.Profile() as profile:
            assert len(list(read(Source(path), None))) == n_days
        return sum(entry.callcount for entry in profile.getstats())

    assert n_calls(1000) < 11 * n_calls(100)
