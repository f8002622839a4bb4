"""Finding words, in every script and however they are spelled."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from localhyde.store.terms import indexed as analysed
from localhyde.store.terms import token_terms, tokens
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


def test_term_weights_equal_those_of_fts5_as_files_come_and_go(indexed):
    chance, words = random.Random(1), [f"word{n}" for n in range(400)]

    def text():
        return " ".join(chance.choices(words, k=chance.choice([3, 40, 200])))

    index = indexed({f"{n}.txt": text() for n in range(40)})
    store = index.scopes[0].store
    for step in range(4):
        (index.root / f"{step}.txt").unlink()
        (index.root / f"{step + 10}.txt").write_text(text())
        index.update()
        with store.reading() as sql:
            store.catalog.refresh(sql)
            for word in words[:20]:
                theirs = dict(sql.execute("SELECT rowid, -bm25(terms) FROM terms(?)", (word,)))
                rarity = math.log((store.catalog.size - len(theirs) + 0.5) / (len(theirs) + 0.5))
                passages, weights = store.keywords.postings(sql, word)
                assert dict(zip(passages.tolist(), weights * rarity, strict=True)) == pytest.approx(
                    theirs, 1e-5
                )


@given(
    st.from_regex(r"""[("']?[A-Za-z]{1,9}[)",.;:?!'#]{0,3}""", fullmatch=True), st.sampled_from(["", "de"])
)
def test_the_shortcut_for_plain_words_changes_no_term(chunk, language):
    found = [token_terms(token, language) for token in tokens(chunk)]
    assert analysed(chunk, language) == tuple(" ".join(sum(part, ())) for part in zip(*found, strict=True))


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
