"""Search finds nothing across languages, so code must notice when the answer's is not the rubric's."""

import re

SAMPLE = 20_000
"""The characters from which a text's language is told."""


def _any_of(words: str) -> str:
    return rf"\b(?:{'|'.join(words.split())})\b"


_ENGLISH = re.compile(_any_of("the of and is are to that with for does not it its by from any has must should"), re.I)
_OTHER = re.compile(
    _any_of(
        r"""der das und ist sind nicht kein\w* eine?[nmr]? wird werden mit von zu auf ohne
        le les des du une est sont et pas aucune? dans pour ne sans
        el los las del una es y ning[uú]n\w* que por se la de il di che è della nessun\w* não uma são nenhum\w*
        het een geen niet zijn wordt och är inte inga ikke og nie jest się bir ve tidak yang không của
        \w{4,}(?:iert|ci[oó]n|ção|ções|zione|ungen) sin menciona nomina nombra contiene incluye nennt enthält
        vermeidet \w*[ğş]\w*"""
    )
    + r"|[\u0370-\u1eff\u3040-\ud7af]{2,}",
    re.I,
)


def is_foreign(text: str) -> bool:
    """Whether it has more of other languages' small words and letters than of English's."""
    sample = text[:SAMPLE]
    return len(_OTHER.findall(sample)) > len(_ENGLISH.findall(sample)) and not _is_only_a_name(sample)


def _is_only_a_name(text: str) -> bool:
    """As in "Mentions Los Angeles"."""
    return all(found.start() and found[0][0].isupper() for found in _OTHER.finditer(text))
