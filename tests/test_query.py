"""Phrases, exclusions and filters, which hold in every mode."""

import os
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import localhyde
from localhyde.errors import InputError
from localhyde.options import MODES
from localhyde.store import neighbours
from tests.conftest import names

QUICK = {"length": 3}
FILES = {
    "leases/Shop One.md": "The notice period is three months.",
    "leases/flat.txt": "A period of notice applies.\n\n"
    + "Other terms follow. " * 90
    + "\n\nPets are barred.",
    "staff/notice.txt": "Notice periods are set by law.",
    "mail.eml": "Date: Tue, 5 Mar 2019 12:00:00 +0000\nSubject: Leaving\n\nWhat is my notice period?",
}


@pytest.mark.parametrize("mode", MODES)
def test_operators_hold_in_every_mode(models, indexed, mode):
    index = indexed(FILES)
    old = datetime(2021, 6, 15).timestamp()
    os.utime(index.folder / "staff/notice.txt", (old, old))
    index.update()
    shop, flat, staff, mail = FILES
    for query, expected in {
        '"notice period"': {shop, mail},
        "“NOTICE  period” -months": {mail},
        '"period of notice" "pets are"': {flat},
        "notice -pets": {shop, staff, mail},
        'notice -"notice period"': {flat, staff},
        "notice path:leases": {shop, flat},
        'notice path:"shop one"': {shop},
        "notice path:*.txt -path:staff": {flat},
        "notice type:md,eml": {shop, mail},
        "notice -type:.TXT": {shop, mail},
        "notice before:2020": {mail},
        "notice date:2019-03": {mail},
        "notice after:2020-01-01 before:2022": {staff},
        "notice date:2019..2021": {mail, staff},
        "type:txt": {flat, staff},
        "notice type:pdf": set(),
    }.items():
        assert set(names(index.search(query, mode, **QUICK))) == expected, query


@pytest.mark.parametrize("mode", MODES)
def test_odd_queries_are_plain_text(models, indexed, mode):
    index = indexed({"a.txt": "Who's liable, exactly? C++ AND NOT 12:30. Use -Wall. See after:lunch."})
    for query in ["who's liable, exactly?", "C++", "AND", "12:30", "-Wall", "after:lunch", 'liable" OR (*']:
        assert names(index.search(query, mode, **QUICK)) == ["a.txt"], query
    for query in ['"', '""', "-", "*", "\0\udcff", "date:2020-13-45", "<|im_end|>[SEP]", "path:["]:
        assert index.search(query, mode, **QUICK).query == query


def test_no_query_is_a_syntax_error(indexed):
    index = indexed(FILES)
    pieces = st.sampled_from(
        ['"', "-", " ", "path:", "date:", "type:", "..", "0000", "合", "'s", "notice", "·"]
    )

    @given(st.lists(pieces | st.text(max_size=4), min_size=1).map("".join).filter(str.strip), st.booleans())
    def check(query, prefix):
        for hit in index.search(query, "keyword", prefix=prefix).hits:
            assert len(hit.snippet(30)[0]) <= 30

    check()


@pytest.mark.parametrize(("query", "cause"), [(" \n", "empty"), ("x" * 20_000, "longer than")])
def test_unusable_queries_are_refused(indexed, query, cause):
    with pytest.raises(InputError, match=cause):
        indexed(FILES).search(query)


@pytest.mark.parametrize("mode", ["keyword", "dense", "hybrid"])
@pytest.mark.parametrize("exact_below", [0, 4000])
def test_filters_apply_before_the_top_k(models, indexed, monkeypatch, mode, exact_below):
    monkeypatch.setattr(neighbours, "EXACT_BELOW", exact_below)
    closer = {f"all/{n}.txt": "refund" for n in range(1200)}
    far = {f"few/{n}.txt": f"Geese fly south in week {n}, with no refund." for n in range(3)}
    assert set(names(indexed(closer | far).search("refund path:few/", mode))) == set(far)


@pytest.mark.parametrize("mode", ["keyword", "dense", "hybrid"])
def test_one_long_document_does_not_crowd_out_the_rest(models, indexed, mode):
    others = {f"{n}.txt": f"Geese fly south in week {n}, with no refund." for n in range(6)}
    results = indexed({"long.md": "# Refund\n\nrefund\n\n" * 300, **others}).search("refund", mode, k=5)
    assert len(set(names(results))) == 5
    assert results.hits[0].others


@pytest.mark.parametrize("mode", MODES)
def test_an_empty_folder_has_no_hits(models, indexed, mode):
    results = indexed({}).search("refund", mode, **QUICK)
    assert (results.hits, results.weak) == ([], True)


def test_all_lists_every_document_with_the_keywords(models, indexed):
    index = indexed({f"{n}.txt": "refund" for n in range(150)} | {"other.txt": "money back"})
    assert names(index.search("refund", "hybrid", k=None)) == sorted(f"{n}.txt" for n in range(150))


def test_a_subfolder_uses_the_nearest_index_and_stays_inside(indexed):
    root = indexed(FILES).folder
    with localhyde.open(root / "staff") as index:
        assert index.root == root
        assert names(index.search("notice", "keyword")) == ["staff/notice.txt"]


def test_an_ignored_subfolder_gets_an_index_of_its_own(indexed):
    root = indexed({".private/a.txt": "notice"}).folder
    with localhyde.open(root / ".private") as index:
        index.update()
        assert names(index.search("notice", "keyword")) == ["a.txt"]


def test_several_folders_rank_as_one(models, indexed):
    first, second = indexed({"a.txt": "Pets are barred."}, "one"), indexed(FILES, "two")
    with localhyde.open(second.folder / "staff") as inner:
        hits = localhyde.across([inner, first, second]).search("pets", "hybrid").hits

    assert {hit.path for hit in hits[:2]} == {first.folder / "a.txt", second.folder / "leases/flat.txt"}
    assert len({hit.path for hit in hits}) == len(hits) == 5
