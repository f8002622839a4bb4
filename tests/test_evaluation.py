import json

import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st

from localhyde.evaluation import metrics
from tests.conftest import SAMPLE, SHARED, cli, needs_shared, write_files

MEASURES = {"ndcg_cut_10": "ndcg@10", "recall_100": "recall@100", "recip_rank": "mrr"}
documents = st.integers(0, 150).map(str)


@given(
    st.lists(documents, unique=True, min_size=1), st.dictionaries(documents, st.integers(0, 3), min_size=1)
)
def test_metrics_equal_trec_evals(ranking, grades):
    run = {"q": {name: -float(place) for place, name in enumerate(ranking)}}
    theirs = pytrec_eval.RelevanceEvaluator({"q": grades}, set(MEASURES)).evaluate(run)["q"]
    ours = [measure(ranking, grades) for measure in (metrics.ndcg, metrics.recall, metrics.reciprocal_rank)]
    assert ours == pytest.approx([theirs[name] for name in MEASURES])


@pytest.fixture
def collection(tmp_path):
    def lines(texts):
        return "\n".join(json.dumps({"_id": name, "text": text}) for name, text in texts.items())

    files = {
        "corpus.jsonl": lines({path.stem: path.read_text("utf-8") for path in SAMPLE.glob("*/*")}),
        "queries.jsonl": lines({"1": "overdue books", "2": "notice in writing", "3": "unjudged"}),
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\n"
        "1\tlibrary-rules\t1\r\n2\taccounts\t2\r\n2\toffice-lease\t1\r\n",
    }
    write_files(tmp_path / "collection", files)
    return tmp_path / "collection"


def test_run_files_score_the_same_in_trec_eval(models, collection, tmp_path):
    modes = "keyword,dense,hybrid,hyde,auto,rewrite,multi-query"
    done = cli("eval", collection, "--json", "--mode", modes, "--runs", tmp_path / "runs", "--length", "4")
    summaries = json.loads(done.stdout)["modes"]
    grades = {"1": {"library-rules": 1}, "2": {"accounts": 2, "office-lease": 1}}

    assert [summary["mode"] for summary in summaries] == modes.split(",")
    for summary in summaries:
        run = pytrec_eval.parse_run((tmp_path / "runs" / f"{summary['mode']}.trec").read_text().splitlines())
        theirs = pytrec_eval.RelevanceEvaluator(grades, set(MEASURES)).evaluate(run)
        for their_name, our_name in MEASURES.items():
            assert summary[our_name] == pytest.approx(50 * sum(each[their_name] for each in theirs.values()))


def test_a_mode_without_its_models_is_not_measured(collection):
    assert "nDCG@10" in cli("eval", collection, "--mode", "keyword").stdout
    done = cli("eval", collection, "--mode", "hybrid")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_bad_line_is_named(collection):
    (collection / "corpus.jsonl").write_text('{"_id": 1, "text": "a"}\n{"text": "b"}')
    done = cli("eval", collection, "--mode", "keyword")
    assert done.returncode == 2
    assert "Line 2 of" in done.stderr


@needs_shared
@pytest.mark.parametrize("language", ["en", "de", "ru", "zh"])
def test_keyword_search_is_good_in_each_language(language):
    done = cli("eval", SHARED / f"collections/xquad-{language}", "--mode", "keyword", "--json")
    assert json.loads(done.stdout)["modes"][0]["ndcg@10"] >= 92
