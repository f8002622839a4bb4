"""Several modes on the same questions, side by side."""

from dataclasses import dataclass
from typing import Any

from localhyde.evaluation.runs import Run
from localhyde.evaluation.statistics import Estimate, estimate

BASELINE = "hybrid"


@dataclass(frozen=True)
class Comparison:
    runs: dict[str, Run]

    def difference(self, variant: str, other: str) -> Estimate | None:
        """In nDCG@10, question by question. None unless both were run."""
        if variant == other or not {variant, other} <= self.runs.keys():
            return None
        return estimate(self.runs[variant].gains - self.runs[other].gains)

    @property
    def verdict(self) -> str:
        """Whether HyDE helps on these questions, or "" if the modes that would tell were not run."""
        if not (share := self.difference("auto", "no-writer")):
            return ""
        if share.low is None or share.high is None:
            meaning = "Judge more questions to learn whether it helps."
        elif share.low > 0 or share.high < 0:
            meaning = (
                "It helps here." if share.low > 0 else "It hurts here; `localhyde tune` can turn it down."
            )
        else:
            meaning = "These questions cannot tell that from zero."
        return f"HyDE changes nDCG@10 by {share.shown()}. {meaning}"

    def summaries(self) -> list[dict[str, Any]]:
        return [
            {
                **run.summary(),
                "ndcg@10_interval": estimate(run.gains)[1:],
                "over_hybrid": (over := self.difference(variant, BASELINE)) and over._asdict(),
            }
            for variant, run in self.runs.items()
        ]

    def table(self, *, brief: bool = False) -> list[str]:
        """`brief` fits a narrow terminal."""
        rest = "{recall@100:10.1f} {mrr:5.1f} {median_ms:9.0f} {mean_ms:7.0f} " * (not brief)
        heading = "recall@100   MRR median ms mean ms " * (not brief)
        lines = [f"{'mode':<11} {'nDCG@10 (95%)':<21} {'over ' + BASELINE:<23} {heading}writer ran"]
        for variant, run in self.runs.items():
            over = self.difference(variant, BASELINE)
            lines.append(
                f"{variant:<11} {estimate(run.gains).shown(''):<21} {over.shown() if over else '':<23} "
                + (rest + "{writer_share:10.0%}").format_map(run.summary())
            )
        return lines
