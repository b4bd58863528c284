"""Word lists that help to tell whether two sentences are about one thing. They are general English, of no one field."""

import re
import unicodedata
from functools import lru_cache

from truthlock.core.text import STOP_WORDS, stem


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMANDS = _words(
    """add adjust administer allow apply bake boil change charge check chill clean close connect cook cool discard
    dilute drain ensure fill fit give grease heat hold inject inspect install keep leave let limit maintain mix notify
    operate pay preheat press refrigerate remove repeat replace reset retain run send set simmer start stop store submit
    take tighten torque turn use wait wash wear"""
)
"""Verbs that open an instruction."""

FILLER = STOP_WORDS | _words(
    """according actually all already also although always am among any approximately around because both cannot
    currently d despite don doesn didn isn aren wasn due during each either else even ever every exactly following
    get gets got give given gives here him how however just ll m may me might more most much must my need needed needs
    neither never no none nor not now once one only onto other out over own per please rather re really require
    required requires respectively said same says set setting shall should since some still such t take taken takes
    though through thus total under unless until up upon us use used uses using value ve very via whereas whether while
    whose why within yes yet"""
)
"""Words that say nothing about the subject."""

_SYNONYMS = """weight weigh mass heavy | capacity hold contain | price cost fee charge | torque tighten
    | inspect check examine | replace change renew swap | employee staff worker personnel | doctor physician
    | leave holiday vacation | child children paediatric pediatric kid | dose dosage | buy purchase bought
    | begin start commence began begun launch | end finish | maximum max highest | minimum min lowest
    | width wide | height tall | length long | depth deep | thickness thick | customer buyer | store storage keep kept
    | allow permit | drug medicine medication | aircraft airplane aeroplane plane | car vehicle | pay paid payment
      payable | refund reimburse | warranty guarantee | film movie | show display | die died death dead | birth born
    | increase rise rose risen raise grow grew | decrease fall fell reduce reduction drop decline | woman women female
    | man men male | person people | fit install | build built manufacture | sell sold sale | win won | send sent
    | fridge refrigerator | calf calves | knife knives | shelf shelves | mouse mice | tooth teeth
    | norway norwegian | france french | spain spanish | denmark danish | sweden swedish | finland finnish
    | netherlands dutch | switzerland swiss | greece greek | ireland irish | britain british | china chinese"""

_PLAIN = """weight capacity price torque inspect replace begin end store allow pay show fit build person amount
    size level rate rated rating limit range time period interval duration pressure temperature speed volume distance
    quantity number figure measure reach last stand come go make made put provide offer include receive entitled carry
    run fill
    add apply wait stay remain become call name known mean define specify recommend correct proper right standard
    normal usual typical new old current model unit type part item product system device company full whole entire
    sure ensure maintain operate work administer available support accept accrue earn back away ahead prior advance
    within place occur happen report state find found note least less fewer exceed above below between age ago long
    revised updated effective immediately instead previously longer exact date deadline"""

_CONTRASTS = """maximum minimum | width height length depth thickness diameter radius | adult child infant
    | inlet outlet | input output | front rear | upper lower | inner outer | internal external | indoor outdoor
    | open close | before after | increase decrease | import export | upload download | read write | gross net
    | hot cold | wet dry | man woman | takeoff landing | arrival departure | domestic international | buyer seller
    | landlord tenant | employer employee contractor | north south east west | systolic diastolic | oral intravenous
      intramuscular intramuscularly subcutaneous topical
    | primary secondary | initial maintenance | deposit withdrawal | request response | enable disable | profit revenue
    | fridge freezer | day night | summer winter | client server | source destination | loaded empty | birth die"""

_IZE = re.compile(r"(?<=...)iz(?=e|ing|ation|able)")
"""Read as British spelling has it, since not every "ise" has an "ize": raise, advise."""

_CANONICAL = {stem(word): stem(group.split()[0]) for group in _SYNONYMS.split("|") for word in group.split()}


@lru_cache(maxsize=50_000)
def term(word: str) -> str:
    """Return the stem that stands for this word and its everyday synonyms."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(each))
    stemmed = stem(_IZE.sub("is", plain))
    return _CANONICAL.get(stemmed, stemmed)


PLAIN = frozenset(map(term, _PLAIN.split()))
"""Terms that a paraphrase freely adds or drops. They name what is measured or done, never whose value it is."""

CONTRASTS = tuple(frozenset(map(term, group.split())) for group in _CONTRASTS.split("|"))
"""Groups of terms of which one is never a paraphrase of another."""
