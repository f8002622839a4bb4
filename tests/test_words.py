"""Finding words, in every script and however they are spelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localhyde.store import keywords
from localhyde.store.terms import indexed as analysed
from localhyde.store.terms import tokens
from tests.conftest import names

FILLER = {f"filler{n}.txt": f"Minutes of meeting number {n}, about catering and parking." for n in range(4)}
GERMAN = "Die Mietverträge wurden gestern von beiden Parteien in der Kanzlei unterschrieben und verschickt."
FRENCH = "Les locataires ont signé les nouveaux contrats hier matin dans le bureau de leur avocate."


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Set max_retry_count to 3.", "max_retry_count"),
        ("Set max_retry_count to 3.", "retry count"),
        ("Set maxRetryCount to 3.", "retry count"),
        ("Set maxRetryCount to 3.", "max_retry_count"),
        ("本合同自签署之日起生效", "合同"),
        ("本合同自签署之日起生效", "签"),
        ("本合\n同自签署之日起生效", '"合同"'),
        ("この契約書は東京で作成された", "契約"),
        ("สัญญานี้มีผลบังคับใช้ทันที", "บังคับ"),
        ("កិច្ចសន្យានេះមានសុពលភាព", "សន្យា"),
        ("이 계약서는 서울에서 작성되었다", "계약"),
        ("ｶﾀｶﾅのテスト", "カタカナ"),
        ("यह अनुबंध आज से लागू है", "अनुबंध"),
        ("وقّع الطرفان العَقْد اليوم", "العقد"),
        ("Стороны подписали договоры вчера", "договор"),
        ("Ещё одна ёлка", "елка"),
        ("Η ΣΥΜΒΑΣΗ υπογράφηκε", "σύμβαση"),
        (GERMAN, "Mietvertrag"),
        (FRENCH, "locataire"),
        ("Her résumé arrived.", "resume"),
        ("Her re\u0301sume\u0301 arrived.", "résumé"),
        ("Die Straße", "STRASSE"),
        ("Søren of Łódź", "soren lodz"),
        ("Strictly conﬁdential", "confidential"),
        ("The indem\u00adni\u200bty clause", "indemnity"),
        ("ＡＢＣ１２３", "abc123"),
        ("The leases were terminated.", "terminating lease"),
        ("The tenant’s deposit", "tenant deposit zeppelin"),
        ("A fee of 12,500 is due.", "12500"),
    ],
)
def test_the_plain_spelling_finds_it(indexed, text, query):
    results = indexed({"a.txt": text, **FILLER}).search(query, "keyword")
    assert names(results) == ["a.txt"]
    assert results.hits[0].marks or "\n" in text


@pytest.mark.parametrize("mode", ["keyword", "hybrid", "auto"])
@pytest.mark.parametrize(
    ("right", "wrong", "queries"),
    [
        ("INV-2207", "INV-2270", ["INV-2207", '"INV-2207"', "inv2207", "was inv-2207 paid?"]),
        ("1.2.3", "12.3 or 3.2.1", ["1.2.3"]),
        ("12:30", "30:12", ["12:30"]),
        ("C++", "C", ["C++"]),
    ],
)
def test_a_code_puts_its_own_file_on_top(models, indexed, mode, right, wrong, queries):
    index = indexed(
        {"z.txt": f"Weather, gardens and ships, see {right}.", "a.txt": f"Invoice {wrong} was paid."}
    )
    for query in queries:
        assert names(index.search(query, mode))[0] == "z.txt", query


def test_file_names_and_headings_count(indexed):
    body = "\n\n".join(f"Paragraph {n} " + "says little " * 60 for n in range(4))
    index = indexed({"acme/merger_plan.txt": "Nothing here.", "b.md": f"# Indemnity\n\n{body}", **FILLER})

    assert names(index.search("merger", "keyword")) == ["acme/merger_plan.txt"]
    assert len(index.search("indemnity", "keyword").hits[0].others) == 3


def test_every_stage_of_a_word_being_typed_finds_it(indexed):
    index = indexed({"a.txt": "Termination of the lease.", **FILLER})
    for length in range(3, len("termination") + 1):
        assert names(index.search("termination"[:length], "keyword", prefix=True)) == ["a.txt"]
    assert not index.search("ter", "keyword").hits


def test_very_common_words_and_prefixes_still_match_unscored(indexed, monkeypatch):
    monkeypatch.setattr(keywords, "_MANY", 1)
    index = indexed({f"{n}.txt": "Termination notice." for n in range(7)} | {"z.txt": "Notice of rent."})
    assert len(index.search("termin", "keyword", prefix=True).hits) == 7
    assert names(index.search("notice rent", "keyword")) == ["z.txt", *(f"{n}.txt" for n in range(7))]


def test_the_hit_points_at_the_line_and_marks_the_words(indexed):
    lines = [f"Item {n} is in order." for n in range(300)]
    lines[211] = "The Zeppelins are overdue."
    hit = indexed({"a.txt": "\n".join(lines)}).search("zeppelin", "keyword").hits[0]
    snippet, marks = hit.snippet(40)

    assert (hit.line, hit.location) == (212, "line 212")
    assert [snippet[start:end] for start, end in marks] == ["Zeppelins"]


@given(st.text(), st.sampled_from(["", "de", "ru", "zh"]))
def test_terms_hold_nothing_that_fts5_would_split_at(text, language):
    for term in " ".join(analysed(text, language)).split():
        assert all(not letter.isascii() or letter.isalnum() or letter in "+#" for letter in term)
    assert all(token == token.strip() for token in tokens(text))
