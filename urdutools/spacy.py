"""Registers the spaCy component. spaCy imports this for any pipeline that it builds, so the API is loaded later."""

from typing import TYPE_CHECKING

from spacy.language import Language

if TYPE_CHECKING:
    from urdutools.api.component import Component


@Language.factory(  # type: ignore[untyped-decorator, unused-ignore]
    "urdutools",
    default_config={"models": None, "entities": False, "exact": False, "lexicon": None},
    assigns=["token.pos", "token.tag", "token.lemma", "token.morph", "token.is_sent_start", "doc.ents"],
)
def make_component(
    nlp: Language,
    name: str,
    models: list[str] | None,
    entities: bool,
    exact: bool,
    lexicon: dict[str, str | list[str]] | None,
) -> "Component":
    from urdutools.api.component import Component

    return Component(models, entities, exact, lexicon)
