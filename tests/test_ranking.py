"""The modes, routing, hypotheses, compound questions and weak hits, on the sample folder."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import localhyde
from localhyde.errors import InputError, ModelMissingError
from localhyde.inference.installed import chosen
from localhyde.inference.loading import load_encoder
from localhyde.search.compound import parts_of
from localhyde.search.corpus import opened
from localhyde.search.fusion import Arms, hyde_vector, rank
from localhyde.search.hypotheses import drift, faults
from localhyde.search.query import Restriction
from localhyde.search.reranking import reranked
from localhyde.search.styles import STYLES
from localhyde.search.weights import Weights
from localhyde.search.words import words_of
from tests.conftest import names

REFUND = "Can I get my money back if I quit after two weeks?"
OFF_TOPIC = ("Rent is payable quarterly in advance.", "The Landlord repairs the roof and the heating plant.")


@pytest.fixture
def index(models, sample):
    with localhyde.open(sample) as opened_index:
        opened_index.update()
        yield opened_index


def test_a_lay_question_finds_the_formal_rule(index):
    results = index.search(REFUND)
    # The default models put it first. What the smallest writer says varies with the CPU.
    assert any("Withdrawal and refund" in hit.passage.block.heading for hit in results.hits[:3])
    formal = index.search(REFUND, given=("A student who withdraws is entitled to a refund.",))
    assert "Withdrawal and refund" in formal.hits[0].passage.block.heading
    assert len(results.hypotheses) == 4
    assert not results.weak
    assert [hit.score for hit in results.hits] == sorted((hit.score for hit in results.hits), reverse=True)


def test_hyde_is_the_papers_formula_and_nothing_else(index):
    results = index.search(REFUND, "hyde", hypotheses=3, length=12)
    encoder = load_encoder(chosen("encoder"))
    mean = np.vstack([encoder.passages(results.hypotheses), encoder.questions([REFUND])]).mean(axis=0)
    expected = encoder.passages([hit.passage.block.titled for hit in results.hits]) @ mean

    assert len(results.hypotheses) == 3
    assert [hit.score for hit in results.hits] == pytest.approx(expected, abs=1e-3)
    assert (
        index.search(REFUND, "hyde", length=4, question_weight=1).hits == index.search(REFUND, "dense").hits
    )


@given(st.integers(1, 8), st.integers(0, 99))
def test_the_default_weight_is_the_plain_mean(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count + 1, 5)).astype(np.float32)
    assert hyde_vector(vectors[0], vectors[1:]) == pytest.approx(vectors.mean(axis=0), abs=1e-6)


def test_fusion_ignores_the_scale_of_scores(index):
    vector = load_encoder(chosen("encoder")).questions(["notice in writing"])[0]
    with opened(index.scopes, Restriction()) as corpus:
        words = words_of("notice in writing", corpus.languages)
        plain, scaled = (
            rank(corpus, Arms(corpus.keyword(dict.fromkeys(words, 1 / factor)), vector * factor), 8)
            for factor in (1, 64)
        )
    assert [entry.best for entry in plain] == [entry.best for entry in scaled]
    assert [entry.score for entry in plain] == pytest.approx([entry.score for entry in scaled])


def test_hypotheses_stream_once_and_then_come_from_the_cache(index):
    def drafts(searcher):
        stages = list(searcher.stages(REFUND, "hyde", length=10))
        assert (stages[0].stage, stages[0].hypotheses, stages[-1].stage) == ("first", [], "final")
        return {tuple(stage.hypotheses) for stage in stages if any(stage.hypotheses)}, stages[-1]

    cancelled = index.stages(REFUND, "hyde", length=10)
    next(stage for stage in cancelled if any(stage.hypotheses))
    cancelled.close()
    streamed, first = drafts(index)
    with localhyde.open(index.folder) as again:
        cached, second = drafts(again)

    assert len(streamed) > 3
    assert cached == {tuple(first.hypotheses)}
    assert second.hits == first.hits


@pytest.mark.parametrize(
    ("query", "reason", "top"),
    [
        ("E-4290", "a code", "it/error-E-4290.md"),
        ("what does e4209 mean?", "a code", "it/error-E-4209.md"),
        ("Larkfield Academy", "a name", "academy/student-handbook.md"),
        ('"base rate" applies when', "quotes a phrase", "contracts/office-lease.md"),
        ("borrowing rights suspended for overdue items", "agree", "academy/library-rules.txt"),
    ],
)
def test_the_writer_is_skipped_where_it_cannot_help(index, query, reason, top):
    results = index.search(query)
    assert (results.hypotheses, names(results)[0]) == ([], top)
    assert reason in results.explanation[0]


@pytest.mark.parametrize("query", ["Maria Okafor", "maria okafor"])
def test_documents_with_a_name_come_first(models, indexed, query):
    near = {f"{n}.txt": f"Maria Santos met Ben Okafor and Maria Lee, {n} times." for n in range(5)}
    index = indexed(
        near | {"z.txt": "The boiler was serviced in May and the report was sent to Maria Okafor."}
    )
    assert names(index.search(query))[0] == "z.txt"


def test_off_topic_hypotheses_leave_the_plain_best_hit_in_sight(models, indexed):
    decoys = {f"{n}.txt": f"{OFF_TOPIC[n % 2]} Clause {n}." for n in range(30)}
    index = indexed(decoys | {"right.txt": "Geese migrate south in autumn."})
    results = index.search("where do birds go in winter", given=OFF_TOPIC, question_weight=0, rerank=False)
    assert names(results).index("right.txt") == 4


def test_misleading_hypotheses_are_dropped():
    rule = "A tenant may end the lease early by giving the landlord written notice."
    foreign = "Der Mieter kann den Vertrag mit einer Frist von drei Monaten schriftlich kündigen."
    found = faults([rule, rule.upper(), " . ", foreign, "Rent is due monthly."], {"en"})
    assert found == [None, "it repeats another", "it is empty", "it is in another language (de)", None]


def test_a_hypothesis_that_drifts_from_the_question_is_dropped(models, indexed):
    birds = {f"bird{n}.txt": f"Geese fly south, flock {n}." for n in range(12)}
    index = indexed(birds | {f"rent{n}.txt": f"Rent is due, flat {n}." for n in range(110)})
    texts = ["where do birds go", "Waterfowl migrate in autumn.", OFF_TOPIC[0]]
    question, near, far = load_encoder(chosen("encoder")).questions(texts)
    with opened(index.scopes, Restriction()) as corpus:
        first = rank(corpus, Arms(vector=question), 20)
        assert [drift(near, first, corpus), drift(far, first, corpus)] == [
            None,
            "it drifts from the question",
        ]


def test_english_models_stay_out_of_a_russian_search(models, indexed):
    index = indexed(
        {
            "a.txt": "Арендатор вправе расторгнуть договор досрочно, предупредив арендодателя за три месяца.",
            "b.txt": "Работнику предоставляется ежегодный оплачиваемый отпуск продолжительностью 28 дней.",
        }
    )
    question = "Можно ли съехать раньше срока по договору?"
    results = index.search(question)
    assert results.hits == index.search(question, "hybrid").hits
    assert [("language (ru)" in line) for line in results.explanation] == [True, True]
    assert "paraphrase-multilingual" in index.status().language_notice


def test_each_part_of_a_compound_question_has_a_hit_in_the_top_two(index):
    results = index.search("what does E-4290 mean and how do I reset my password?")
    assert names(results)[:2] == ["it/error-E-4290.md", "it/accounts.md"]


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Who repairs the roof? When is rent due?", 2),
        ("how much leave do I get, and can I claim mileage?", 2),
        ("what are the terms and conditions for loans?", 1),
        ("when and where is rent paid?", 1),
        ("what is the break option and how does it work?", 1),
        ("what is the difference between a lease and a licence?", 1),
        ("research and how to fund a lab", 1),
    ],
)
def test_only_separate_questions_are_split(question, count):
    assert len(parts_of(question)) == count


@pytest.mark.parametrize("mode", ["auto", "hybrid", "dense"])
def test_hits_are_called_weak_when_nothing_is_relevant(index, mode):
    results = index.search("how do volcanoes form on the ocean floor", mode, length=8)
    assert results.hits
    assert results.weak
    assert not index.search("carrying unused leave into next year", mode, length=8).weak


def test_a_folder_remembers_its_style(index):
    def written(**options):
        return tuple(index.search(REFUND, "hyde", hypotheses=1, length=10, **options).hypotheses)

    own = "Write a pirate's song about the query."
    default, pirate = written(), written(style=own)
    index.style = own
    assert written() == pirate != default
    assert {"web", "scientific-claim", "financial", "news", "handbook", "contract", "technical"} < set(STYLES)


@pytest.mark.parametrize(("strategy", "count"), [("rewrite", 1), ("multi-query", 4), ("none", 0)])
def test_other_strategies_share_the_writer_and_fusion(index, strategy, count):
    results = index.search("tuition refund rules", strategy=strategy, route=False, length=10)
    assert len(results.hypotheses) == count
    assert results.hits[0].ranks == {"keyword": 1, "dense": 1, "reranker": 1}


def test_feedback_lifts_what_is_like_the_best_hits(models, indexed):
    topics = [
        "bread",
        "trains",
        "tax",
        "chess",
        "glaciers",
        "violins",
        "dentists",
        "football",
        "ships",
        "bees",
    ]
    filler = {f"{t}{n}.txt": f"Note {n} is about {t}." for t in topics for n in range(3)}
    cats = {"a.txt": "Cats purr and hunt mice.", "b.txt": "A kitten chases a mouse and meows."}
    with opened(indexed(filler | cats).scopes, Restriction()) as corpus:
        every = rank(corpus, Arms(corpus.everything()), None)
        order = sorted(every, key=lambda entry: {"a.txt": 0, "b.txt": 2}.get(entry.best.relative, 1))
        first = [replace(entry, score=1.0 if place else 2.0) for place, entry in enumerate(order)]
        plain, fed = (reranked(first, np.zeros(0), corpus, Weights(feedback=weight)) for weight in (0, 1))
    assert plain == first
    assert [entry.best.relative for entry in fed[:2]] == list(cats)


def test_going_on_from_a_hit(index):
    results = index.search("fines when books come in late", "dense")
    hit = index.focused(results, results.hits[0])
    assert hit.text[hit.focus[0] :].startswith("Overdue items")

    hit = index.search("E-4290", "hybrid").hits[0]
    assert index.similar(hit, 2)[0].path.name == "error-E-4209.md"
    lease = index.document(index.search("roof", "keyword").hits[0])
    assert [bool(passage.marks) for passage in lease] == [False, False, True, False]


def test_without_models_keywords_work_and_the_rest_says_what_to_do(sample):
    with localhyde.open(sample) as index:
        index.update()
        results = index.search("tuition")
        assert (results.mode, names(results), results.embedded) == (
            "keyword",
            ["academy/student-handbook.md"],
            0,
        )
        assert "localhyde models fetch" in results.notices[0]
        with pytest.raises(ModelMissingError, match="models fetch"):
            index.search("tuition", "dense")


@pytest.mark.parametrize(
    "bad", [{"mode": "fast"}, {"k": 0}, {"hypotheses": 99}, {"temperature": float("nan")}]
)
def test_bad_options_are_named(indexed, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        indexed({"a.txt": "text"}).search("text", **bad)
