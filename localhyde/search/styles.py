"""What the writer is told. A style changes nothing else."""

from localhyde.inference.prompt import Prompt

DEFAULT = "reference"
_SOURCES = {
    "reference": "an official document or research paper",
    "web": "a web page",
    "scientific-question": "a scientific paper",
    "financial": "a financial article",
    "news": "a news report",
    "handbook": "a policy handbook",
    "contract": "a legal contract",
    "technical": "a product's technical documentation",
}
# Asked for a passage, a small model spends its first tokens on a title or on chat. Asked for "the one
# sentence", and given the opening quotation mark, it starts with the subject.
STYLES = {
    **{
        name: f"Write the one sentence of {source} that answers the search query. "
        "Replace everyday words with the formal terms."
        for name, source in _SOURCES.items()
    },
    "scientific-claim": "Write the one sentence of a scientific paper that supports or refutes the claim.",
    "counter-argument": "Write the one sentence of an essay that argues against the query.",
    "same-language": "Write the one sentence that answers the search query, in the language of the query.",
}
_REWORDING = {
    "rewrite": "Rewrite the search query in the formal terms that a document on the subject would use.",
    "multi-query": "Write a different search query that looks for the same information in other words.",
}


def prompt_for(question: str, style: str, strategy: str) -> Prompt:
    """`style` is the name of one, or the user's own instruction."""
    if strategy in _REWORDING:
        return Prompt(f"{_REWORDING[strategy]}\nQuery:", f" {question}", 'New query: "')
    return Prompt(f"{STYLES.get(style, style)}\nQuery:", f" {question}", '"')
