"""Give an attraction's categories names that tell them apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from tdi_core.photos.descriptions.circumstances import CIRCUMSTANCES, directions, is_figure
from tdi_core.photos.descriptions.vocabulary import Vocabulary, load_vocabulary
from tdi_core.photos.encoding import Vectors
from tdi_core.running.progress import Progress
from tdi_core.settings import Settings
from tdi_core.vectors import top

# Themes whose subjects say the ending already.
IMPLIED_BY = {
    "by the water": ("Lakes and rivers", "Sea and coast", "Boats and transport"),
    "with mountains": ("Mountains", "Snow and ice"),
    "among trees": ("Nature and countryside", "Parks and gardens"),
    "indoors": ("Interiors and details", "Art and museums", "Food and drink"),
    "with crowds": ("People",),
    "with people posing": ("People",),
}
EXAMPLES = 8

# Differences of cosines, chosen by reading the names of the `china` set and of two `indonesia` attractions.
CONTRAST = 0.3
TRUE_ENDING = 0.003
TELLING_ENDING = 0.007
ENDING_COST = 0.008
PAIR_COST = 0.01
TELLING_SUBJECT = 0.01
NUMBER_COST = 0.025  # a numbered name is the last resort, but it beats a wrong one


def examples(members: dict[int, list[str]]) -> list[str]:
    """The photos that naming will look at."""
    return [key for hashes in members.values() for key in hashes[:EXAMPLES]]


@dataclass(frozen=True)
class Namer:
    settings: Settings
    meanings: Vectors
    progress: Progress

    def __call__(self, members: dict[int, list[str]], taken: set[str]) -> dict[int, str]:
        """All names at once, from each category's hashes, the best examples first."""
        if not members:
            return {}
        means = np.array([self.meanings.of(hashes[:EXAMPLES]).mean(0) for hashes in members.values()])
        vocabulary, endings = self._words
        options = _options(
            means @ vocabulary.vectors.T, means @ endings.T, vocabulary, len(members) + len(taken)
        )
        in_use = {name.casefold() for name in taken}
        names = sorted({name for own in options for name in own if name.casefold() not in in_use})
        scores = np.array([[own.get(name, -1) for name in names] for own in options])
        say = np.array(
            [[len(hashes) ** 0.25] for hashes in members.values()]
        )  # the larger gets the plainer name
        chosen = linear_sum_assignment(scores * say, maximize=True)[1]
        return {key: names[column] for key, column in zip(members, chosen, strict=True)}

    @cached_property
    def _words(self) -> tuple[Vocabulary, np.ndarray]:
        vocabulary = load_vocabulary(self.settings.caption, self.settings.vocabulary, self.progress)
        return vocabulary, directions(self.settings.caption, self.progress)


def _options(
    subjects: np.ndarray, endings: np.ndarray, vocabulary: Vocabulary, rivals: int
) -> list[dict[str, float]]:
    """Each category's possible names, which score for being true of it and less true of the rest."""
    telling, contrasts = subjects - subjects.mean(0), endings - endings.mean(0)
    gains = np.where(
        (endings >= TRUE_ENDING) & (contrasts >= TELLING_ENDING), np.minimum(endings, contrasts), 0
    )
    options = []
    for subject, own_telling, gain in zip(subjects + CONTRAST * telling, telling, gains, strict=True):
        names = {}
        for row in top(subject, 3):
            phrase, score = vocabulary.phrases[row], subject[row]
            name = phrase[0].upper() + phrase[1:]
            names[name] = score
            names |= {f"{name}, view {n}": score - NUMBER_COST - n * 1e-4 for n in range(2, 2 + rivals)}
            for ending, earned in zip(CIRCUMSTANCES, gain, strict=True):
                if earned and _can_end(phrase, vocabulary.themes[row], ending):
                    names[f"{name} {ending}"] = score + earned / 3 - ENDING_COST
            for other in top(subject, 6):
                second = vocabulary.phrases[other]
                if (
                    subject[other] < score
                    and own_telling[other] >= TELLING_SUBJECT
                    and not _overlap(phrase, second)
                ):
                    names[f"{name} and {second}"] = score - PAIR_COST - (score - subject[other]) / 5
        options.append(names)
    return options


def _can_end(phrase: str, theme: str, ending: str) -> bool:
    """Not "Sunset at sunset", "Lake by the water", nor "Street with parked cars with crowds"."""
    implied = IMPLIED_BY.get(ending, ())
    mistaken = "People" in implied and is_figure(phrase)
    has_ending = {"with", "by", "in", "at"} & set(phrase.split())
    return not (theme in implied or mistaken or has_ending or _overlap(phrase, ending))


def _overlap(first: str, second: str) -> bool:
    stems = [{word[:4] for word in words.lower().split()} for words in (first, second)]
    return bool(stems[0] & stems[1]) or "and" in stems[0] | stems[1]
