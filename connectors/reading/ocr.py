"""Optical character recognition, by RapidOCR. Its models come in its package, so nothing is downloaded."""

import math
import threading
from dataclasses import dataclass
from functools import cache
from statistics import fmean, median
from typing import Any

from PIL.Image import Image, Resampling

LONGEST_SIDE = 2000
"""In pixels. A page of ordinary type is then read at about 180 to the inch."""

_SURE_WORD = 0.9
_SURE_FIGURE = 0.99
"""The least probability of each character. In a blurred figure, a comma can pass for a point at 0.98."""
_UPRIGHT = 0.85
"""A mean probability under this suggests that the picture is upside down."""
_LEAST_SKEW = 0.25
"""In degrees. Less moves the end of a line by under a third of its height."""

_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class RecognizedWord:
    text: str
    left: float
    right: float
    is_sure: bool


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words on one line with no wide gap between them. Distances are in pixels."""

    words: list[RecognizedWord]
    middle: float
    height: float
    slope: float
    probability: float

    @property
    def width(self) -> float:
        return self.words[-1].right - self.words[0].left

    @property
    def letters(self) -> int:
        return sum(len(word.text) + 1 for word in self.words) - 1


def recognize_page(picture: Image) -> tuple[Image, list[Phrase]]:
    """Return a scan turned upright and straightened, and the text in that."""
    phrases = recognize(picture)
    lines = [phrase for phrase in phrases if phrase.letters > 3]
    if 2 * sum(phrase.height > phrase.width for phrase in lines) > len(lines):
        picture = picture.rotate(90, expand=True)
        phrases = recognize(picture)
    if phrases and _probability(phrases) < _UPRIGHT:
        flipped = picture.rotate(180)
        flipped_phrases = recognize(flipped)
        if _probability(flipped_phrases) > _probability(phrases):
            picture = flipped
            phrases = flipped_phrases
    slopes = [phrase.slope for phrase in phrases if phrase.width > 6 * phrase.height]
    if slopes and abs(skew := median(slopes)) > _LEAST_SKEW:
        picture = picture.rotate(skew, Resampling.BICUBIC, fillcolor="white")
        phrases = recognize(picture)
    return picture, phrases


def recognize(picture: Image) -> list[Phrase]:
    with _lock:  # A call uses every core, and the engine keeps its settings between calls.
        found = _engine()(picture.convert("RGB"), return_word_box=True, return_single_char_box=True)
    if not getattr(found, "txts", None):
        return []
    return list(map(_phrase, found.txts, found.boxes.tolist(), found.word_results, found.scores))


def _probability(phrases: list[Phrase]) -> float:
    if not phrases:
        return 0
    return fmean([phrase.probability for phrase in phrases], weights=[phrase.letters for phrase in phrases])


def _phrase(text: str, corners: list[list[float]], characters: Any, probability: float) -> Phrase:
    xs, ys = zip(*corners, strict=True)
    words = []
    start = 0
    is_placed = "".join(text.split()) == "".join(char for char, _, _ in characters)
    for word in text.split() if is_placed else ():
        own = characters[start : start + len(word)]
        start += len(word)
        places = [x for _, _, box in own for x, _ in box]
        least = _SURE_FIGURE if any(map(str.isdigit, word)) else _SURE_WORD
        words.append(RecognizedWord(word, min(places), max(places), min(sureness for _, sureness, _ in own) >= least))
    slope = math.degrees(math.atan2(ys[1] - ys[0], xs[1] - xs[0]))
    height = math.dist(corners[0], corners[3])
    words = words or [RecognizedWord(text, min(xs), max(xs), is_sure=False)]
    return Phrase(words, fmean(ys), height, slope, probability)


@cache
def _engine() -> Any:
    import onnxruntime
    from rapidocr import RapidOCR

    class Engine(RapidOCR):
        def calc_word_boxes(self, crops: Any, boxes: Any, read: Any) -> Any:
            """Its probabilities count the spaces and its characters do not, so it would pair them wrongly."""
            for text, words in zip(read.txts, read.word_results, strict=True):
                words.confs = [score for char, score in zip(text, words.confs, strict=False) if not char.isspace()]
            return super().calc_word_boxes(crops, boxes, read)

    onnxruntime.disable_telemetry_events()
    # Uncertain words are kept and marked as such. If they were left out, a "not" could vanish from its sentence.
    settings = {"log_level": "critical", "use_cls": False, "text_score": 0.0, "max_side_len": LONGEST_SIDE}
    return Engine(params={f"Global.{name}": value for name, value in settings.items()} | {"Det.limit_side_len": 320})
