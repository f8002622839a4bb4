"""Holding a claim against the passage that it cites. A small writer makes things up."""

import regex

from localhyde.answering.answers import Source
from localhyde.documents.sentences import sentences
from localhyde.search.words import FUNCTION_WORDS, content_tokens
from localhyde.store.terms import fold, phrase_test, token_terms, tokens

_QUOTATION = regex.compile(r"""["“«]([^"“”«»]+)["”»]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")
_FIGURE = regex.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,:/]\d+)*|\p{Sc}|%")
_NUMBER_WORDS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion dozen half quarter twice double first second third fourth fifth sixth seventh eighth
    ninth tenth""".split()  # noqa: SIM905
)
_NEGATION = regex.compile(r"\b(?:no|not|never|none|neither|nor|cannot|without|unless)\b|n['’]t\b", regex.I)
_VERDICT = regex.compile(r"\W*(?:yes|no)\b\s*(?:[,.!:;]|$)", regex.I)
_NAME = regex.compile(r"\p{Lu}[\p{L}\p{M}'’-]*(?: \p{Lu}[\p{L}\p{M}'’-]*)*")
_SUPPORTED = 0.9
_FEWEST_WORDS = 2


def stems(text: str, source: Source) -> set[str]:
    """Of its content words, in the source's language."""
    language = source.hit.passage.language
    return {stem for token in content_tokens(text) for stem in token_terms(token, language).words}


def _figures(text: str) -> list[str]:
    words = regex.findall(r"\p{L}+", fold(text))
    digits = [regex.sub(r",(?=\d{3})", "", figure) for figure in _FIGURE.findall(text)]
    return digits + [word for word in words if word in _NUMBER_WORDS]


def _names(claim: str) -> list[str]:
    """Runs of capitalised words, less the function word that may open a sentence."""
    runs = [run.split() for run in _NAME.findall(claim)]
    names = [" ".join(run[fold(run[0]) in FUNCTION_WORDS :]) for run in runs]
    return [regex.sub(r"['’]s?$", "", name) for name in names if name]


def fault(claim: str, source: Source, question: str) -> str | None:
    """Why the claim must be dropped, if it must."""
    passage = source.hit.passage.block.titled
    if missing := [figure for figure in _figures(claim) if figure not in _figures(passage)]:
        return f"the passage lacks the number {missing[0]}"
    quotations = ["".join(parts) for parts in _QUOTATION.findall(claim)]
    said, asked, held = (stems(text, source) for text in (claim, question, passage))
    # Any word has a capital at the start of a sentence, so there another form of it will do.
    names = [n for n in _names(claim) if " " in n or not claim.startswith(n) or not stems(n, source) <= held]
    for kind, phrases in (("name", names), ("quotation", quotations)):
        if missing := [phrase for phrase in phrases if tokens(phrase) and not phrase_test(phrase)(passage)]:
            return f"the passage lacks the {kind} {missing[0]}"
    if _VERDICT.match(claim):
        return "a yes or no cannot be checked"
    if len(said) < _FEWEST_WORDS or not (said - asked) & held:
        return "it adds nothing to the question"
    if len(said & (held | asked)) < _SUPPORTED * len(said):
        return "too many of its words are not in the passage"
    # The sentence that it was made from must bear it out alone, so that two facts are not crossed.
    text = source.quote
    basis = max((text[a:b] for a, b in sentences(text)), key=lambda each: len(said & stems(each, source)))
    if not set(_figures(claim)) <= {*_figures(basis), *_figures(question)}:
        return "it takes a number from another sentence"
    if bool(_NEGATION.search(claim)) != bool(_NEGATION.search(basis)):
        return "it differs from the passage in a negation"
    return None
