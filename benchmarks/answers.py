"""How often `ask` is right on XQuAD, and how often it says so when the answer has been taken away.

Each paragraph is a file. The questions are a fixed sample; `--skip` picks another, to develop on.
"""

import argparse
import json
from pathlib import Path

import localhyde
from benchmarks.setting import COLLECTIONS, emptied, environment
from localhyde.evaluation.collection import judged_questions, records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--log", type=Path, help="write every answer to this file, as JSON lines")
    given = parser.parse_args()
    collection, home = COLLECTIONS / "xquad-en", emptied("answers")
    questions = judged_questions(collection, "test")[given.skip :][: given.questions]
    lines = (collection / "answers.jsonl").read_text("utf-8").splitlines()
    references = {record["_id"]: record["answers"] for record in map(json.loads, lines)}
    (folder := home / "folder").mkdir()
    for name, _, text in records(collection / "corpus.jsonl"):
        (folder / f"{name}.txt").write_text(text, "utf-8")

    def answers() -> list[localhyde.Answer]:
        index.update()
        found = [index.ask(each.question) for each in questions]
        if given.log:
            with given.log.open("a", encoding="utf-8") as log:
                log.writelines(json.dumps(answer.as_json()) + "\n" for answer in found)
        return found

    with environment(LOCALHYDE_HOME=home / "indexes"), localhyde.open(folder) as index:
        print(", ".join(filter(None, index.models().names.values())))
        counts = dict.fromkeys(("right", "right with the quoted source", "written", "no answer"), 0)
        for judged, answer in zip(questions, answers(), strict=True):
            citing = [claim for claim in answer.claims if claim.source.hit.path.stem in judged.grades]
            for key, texts in (
                ("right", [claim.text for claim in citing]),
                ("right with the quoted source", [f"{claim.text} {claim.source.quote}" for claim in citing]),
            ):
                counts[key] += any(r.lower() in text.lower() for r in references[judged.id] for text in texts)
            counts["written"] += any(not claim.quoted for claim in answer.claims)
            counts["no answer"] += not answer.answered
        print(f"Of {len(questions)} questions: {counts}", flush=True)

        for name in {name for judged in questions for name in judged.grades}:
            (folder / f"{name}.txt").unlink()
        print(f"Without their paragraphs: no answer to {sum(not answer.answered for answer in answers())}")


if __name__ == "__main__":
    main()
