"""Going on from a hit: its whole document, its closest sentence, and documents like it."""

from collections.abc import Sequence
from dataclasses import replace

from localhyde.documents.sentences import sentences
from localhyde.inference.installed import Model
from localhyde.inference.loading import load_encoder
from localhyde.search.corpus import opened
from localhyde.search.fusion import Arms, rank
from localhyde.search.query import Restriction
from localhyde.search.results import Hit
from localhyde.search.scope import Scope
from localhyde.search.words import Marker
from localhyde.store.vectors import Floats

_MOST_SENTENCES = 16


def document_of(scopes: Sequence[Scope], hit: Hit, around: int | None) -> list[Hit]:
    with opened(scopes, Restriction()) as corpus:
        keys = corpus.document(hit.passage)
        if around is not None:
            keys = keys[max(0, hit.passage.position - around) : hit.passage.position + around + 1]
        passages = corpus.passages(keys)
    return [Hit(passages[key], 0.0, marker=hit.marker) for key in keys]


def vectors_of(scopes: Sequence[Scope], hits: Sequence[Hit]) -> list[Floats | None]:
    found: list[Floats | None] = []
    with opened(scopes, Restriction()) as corpus:
        for hit in hits:
            key = corpus.document(hit.passage)[hit.passage.position :][:1]
            found.append(next((matrix[0] for _, matrix in corpus.vectors(key)), None))
    return found


def with_closest_sentence(encoder: Model, vector: Floats, hit: Hit) -> Hit:
    spans = sentences(hit.text)[:_MOST_SENTENCES]
    if hit.marks or len(spans) < 2:
        return hit
    vectors = load_encoder(encoder).passages([hit.text[start:end] for start, end in spans])
    return replace(hit, closest=spans[int((vectors @ vector).argmax())])


def similar(scopes: Sequence[Scope], encoder: Model, hit: Hit, count: int) -> list[Hit]:
    vector = load_encoder(encoder).passages([hit.passage.block.titled])[0]
    with opened(scopes, Restriction(), graphs=True) as corpus:
        ranking = rank(corpus, Arms(vector=vector), count + 1)
    return [entry.hit(Marker()) for entry in ranking if entry.best.identity != hit.passage.identity][:count]
