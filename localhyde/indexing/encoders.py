"""Which encoder an index uses. It keeps the one that built it."""

from localhyde.documents.chunking import Fits
from localhyde.errors import EncoderMismatchError, InputError
from localhyde.inference.installed import Model, chosen, how_to_get, installed, is_installed
from localhyde.inference.loading import load_tokenizer
from localhyde.store.store import Store

_MARKS = 4


def recorded_name(store: Store) -> str | None:
    return str(store.get("encoder", "")).rpartition("@")[0] or None


def named_encoder(name: str) -> Model:
    model = installed(name)
    if model.card.role != "encoder":
        raise InputError(f"{name} is a {model.card.role}. `localhyde models list` shows the encoders.")
    return model


def encoder_for(store: Store, wanted: str | None = None) -> Model | None:
    """None means that no encoder is installed at all, which leaves keyword search."""
    name = recorded_name(store)
    if name is None:
        preferred = store.get("preferred encoder")
        wanted = wanted or (preferred if preferred and is_installed(preferred) else None)
        return named_encoder(wanted) if wanted else chosen("encoder")
    if wanted not in (None, name):
        raise EncoderMismatchError(
            f"This index was made by the encoder {name}, not {wanted}. "
            f"Run `localhyde index FOLDER --encoder {wanted} --rebuild` to change it."
        )
    if is_installed(name):
        if (model := installed(name)).identity == store.get("encoder"):
            return model
        name = f"an earlier {name}"
    elif chosen("encoder") is None:
        return None
    raise EncoderMismatchError(
        f"This index was made by another encoder, {name}, which is not installed. "
        f"Run {how_to_get(name.split()[-1])} to get it, or `localhyde index FOLDER --rebuild`."
    )


def window_of(encoder: Model | None) -> Fits:
    """The tokenizer loads when first needed, so an update with nothing to read loads nothing."""
    if encoder is None:
        return lambda text: True
    card = encoder.card

    def fits(text: str) -> bool:
        text = card.passage_prefix + text
        if text.isascii() and len(text) + _MARKS <= card.window:  # No letter makes more than one token.
            return True
        return len(load_tokenizer(encoder).encode(text)) <= card.window

    return fits
