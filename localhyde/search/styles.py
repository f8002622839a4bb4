"""What the writer is told. A style changes nothing else."""

from localhyde.inference.prompt import Prompt

# Left to start its reply, a small model chats about the question. This makes it quote a document instead.
_QUOTING = 'The document states:\n\n"'

DEFAULT = "reference"
STYLES = {
    "reference": "Write a passage from a formal reference document that answers the search query. "
    "Use precise technical terms.",
    "web": "Write a passage from a web page that answers the search query.",
    "scientific-claim": "Write a passage from a scientific paper that supports or refutes the claim.",
    "scientific-question": "Write a passage from a scientific paper that answers the search query.",
    "financial": "Write a passage from a financial article that answers the search query.",
    "news": "Write a passage from a news report on the subject of the search query.",
    "counter-argument": "Write a passage from an essay that argues against the query.",
    "same-language": "Write a passage that answers the search query, in the same language as the query.",
    "handbook": "Write the rule from an organisation's policy handbook that answers the search query.",
    "contract": "Write the clause of a legal contract that answers the search query. Use legal terms.",
    "technical": "Write a passage from a product's technical documentation that answers the search query.",
}
_REWORDING = {
    "rewrite": "Rewrite the search query in the formal terms that a document on the subject would use.",
    "multi-query": "Write a different search query that looks for the same information in other words.",
}


def prompt_for(question: str, style: str, strategy: str) -> Prompt:
    """`style` is the name of one, or the user's own instruction."""
    if strategy in _REWORDING:
        return Prompt(f"{_REWORDING[strategy]}\nQuery:", f" {question}", 'New query: "')
    return Prompt(f"{STYLES.get(style, style)}\nQuery:", f" {question}", _QUOTING)
