"""Every number of the ranking that depends on the encoder, or that `tune` may fit to a folder."""

from dataclasses import dataclass

from localhyde.inference.cards import Ranking

NEVER = 2.0
"""A lead or a familiarity that no question reaches."""


@dataclass(frozen=True)
class Weights(Ranking):
    words: float = 1.0
    """The hypotheses' mean BM25, beside the question's."""
    reranker: float = 0.25
    """One of its logits, in deviations of the fused score."""
    lead: float = 0.2
    """The writer is skipped when both arms agree on a first hit that leads by this much."""
    familiar: float = NEVER
    """It is also skipped when the question is this like a judged one, from -1 to 1."""
    votes: float = 0.0
    """What a document gains by having been judged relevant to questions like this one."""
    shift: float = 0.0
    """How far the question's vector moves towards those documents."""
