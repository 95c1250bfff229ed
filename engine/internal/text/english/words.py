#!/usr/bin/env python3
"""Writes words.tsv.gz from WordNet 3.0: words.py /usr/share/wordnet

A line holds, between tabs: a word in small letters; its use as noun, verb, adjective and adverb, each in ninths;
its marks; the domain of its usual sense as a noun; and its singular, or its spelling with capitals.
The marks are n (native: written in small letters, and no loanword), s (irregular plural), d (irregular past)
and c (concrete: a usual sense can be seen or touched).
"""
import gzip
import math
import re
import sys
from collections import Counter, defaultdict, namedtuple
from functools import cache
from pathlib import Path

wordnet = Path(sys.argv[1])
here = Path(__file__).parent
PARTS = ("noun", "verb", "adj", "adv")

# A rare noun is a loanword when each of its senses is glossed by a nation or a faith, as "kimono" is.
PLACED = re.compile(
    r"\b(Japan|Chin(a|ese)|India\b|(?<!American )(?<!West )Indian\b|Hindu|Buddhis|Islam|Muslim|Arab|Jewish|Judaism|Korea|Brazil|Mexic|"
    r"Spanish|Spain|Portug|Russia|Turk(ey|ish)|Persia|Iran|Indonesia|Malay|Philippine|Thai|Vietnam|Tibet|Hawaii|Maori|Polynesia|Aborigin|"
    r"Africa|Nigeria|Egypt|Ethiopia|Morocc|Ital(y|ian)|French|Greek|German|Scandinavia|Andes|Latin America|Middle East)"
)

# A sense takes the domain of the nearest of these above it. "word.2" is the word's second sense.
ROOTS = {
    "water": "body_of_water water spring.3 wave tide current.2 ice_mass",
    "plant": "plant.2 plant_part vegetation fungus wood",
    "garden and farm": "garden farm field farmer agriculture.2 crop",
    "animal": "animal animal_group",
    "sky and weather": "atmospheric_phenomenon celestial_body sky cloud.2 constellation.2",
    "day and season": "time_of_day season.2 calendar_day calendar_month",
    "light and fire": "light source_of_illumination fire.3 fire fireplace firework",
    "land": "geological_formation land.2 land.4 soil.2 tract biome wilderness.3",
    "stone and metal": "rock rock.2 mineral metallic_element alloy jewelry gem.2 crystal",
    "cloth": "fabric clothing cord cloth_covering bedclothes rug needlework footwear.2 fiber",
    "food": "food food.2 edible_fruit beverage",
    "music and dance": "music musical_instrument dancing dance musician dancer musical_organization music_genre",
    "art": "art art.2 representation.2 decoration artist show.3 dramatic_composition plastic_art coloring_material",
    "story and word": "writing.2 book publication story language language_unit writer",
    "festival": "celebration.2 celebration.3 festival festival.2 holiday.2 ceremony ceremony.3 social_event affair.3",
    "myth and faith": "spiritual_being imaginary_being imaginary_place religion place_of_worship spiritual_leader",
    "building": "structure housing building_material",
    "home": "furniture furnishing.2 home_appliance cutlery.2",
    "town and country": "municipality administrative_district district mercantile_establishment",
    "journey": "travel way.6 vehicle conveyance.3 traveler bridge",
    "vessel": "container vessel.3 crockery ceramic_ware",
    "tool and machine": "device implement equipment machine",
    "trade": "possession.2 medium_of_exchange commerce businessperson",
    "game and sport": "game sport contest plaything athlete game_equipment sports_equipment",
    "war": "weapon military_action serviceman armor warrior",
    "people": "person people kin.2",
    "body": "body_part body_substance body bodily_process illness facial_expression",
    "sound": "sound.4 sound",
    "mind": "feeling imagination.2 memory",
}

# WordNet's files of animals, artifacts, the body, food, natural objects, people, phenomena, plants and substances.
CONCRETE = {"05", "06", "08", "13", "17", "18", "19", "20", "27"}
FOOD, PEOPLE = "13", "18"

Sense = namedtuple("Sense", "lemmas above file")


def lines(name):
    return [line for line in (wordnet / name).read_text().splitlines() if not line.startswith(" ")]


senses, placed = {}, defaultdict(list)
for part in PARTS:
    for line in lines(f"data.{part}"):
        head, gloss = line.split("|", 1)
        fields = head.split()
        lemmas = [lemma.split("(")[0] for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        # Files 05 and 20 hold animals and plants, whose glosses say where they live.
        made_by_people = part == "noun" and fields[1] not in ("05", "20")
        for lemma in lemmas:
            placed[lemma].append(made_by_people and bool(PLACED.search(gloss.split('"')[0])))
        if part == "noun":
            senses[fields[0]] = Sense(lemmas, re.findall(r"@i? (\d{8})", head), fields[1])

index = {part: {f[0]: f[-int(f[2]) :] for f in map(str.split, lines(f"index.{part}"))} for part in PARTS}
tagged = defaultdict(Counter)
for key, number, count in map(str.split, lines("cntlist.rev")):
    word, kind = key.split("%")
    tagged[word, PARTS["12345".index(kind[0]) if kind[0] != "5" else 2]][int(number) - 1] += int(count)
attested = {word for word, _ in tagged}

roots = {}
for name, words in ROOTS.items():
    for word in words.split():
        word, _, number = word.partition(".")
        roots[index["noun"][word][int(number or 1) - 1]] = name


@cache
def domain_of_sense(sense):
    if senses[sense].file == FOOD:
        return "food"
    level = [sense]
    while level:
        for at in level:
            if at in roots:
                return roots[at]
        level = [above for at in level for above in senses[at].above]
    return ""


def usual_senses(word):
    """Those that were often counted, or else the first two. Names count only where there is nothing else."""
    found = list(enumerate(index["noun"].get(word, [])))
    found = [(i, s) for i, s in found if word in senses[s].lemmas] or found
    counts = tagged[word, "noun"]
    most = max(counts.values(), default=0)
    if most >= 3:
        return [s for i, s in found if 3 * counts[i] >= most]
    # A shrimp is a person only as a nickname, which WordNet files under another word.
    plain = [s for _, s in found if senses[s].file != PEOPLE or senses[s].lemmas[0] == word]
    return (plain if any(senses[s].file in CONCRETE for s in plain) else [s for _, s in found])[:2]


def noun(word):
    """The domain of the first usual sense that can be pictured, and the word's spelling if it is only ever a name."""
    pictured = [s for s in usual_senses(word) if senses[s].file in CONCRETE or domain_of_sense(s)]
    domain = domain_of_sense(pictured[0]) if pictured else ""
    spellings = [x for s in index["noun"].get(word, []) for x in senses[s].lemmas if x.lower() == word]
    return domain, "" if word in spellings or not spellings else spellings[0]


def ninths(word):
    weights = [sum(tagged[word, part].values()) + len(index[part].get(word, [])) / 2 if word in index[part] else 0 for part in PARTS]
    return [math.ceil(9 * weight / sum(weights)) if weight else 0 for weight in weights]


def is_telling_compound(word):
    """Whether two or three words name another kind of thing than the last does alone, as "wind chime" does."""
    parts = word.split("_")
    domain, spelling = noun(word)
    if not domain or len(parts) > 3:
        return False
    if spelling:
        return domain in ("water", "land", "building", "festival", "town and country", "sky and weather", "myth and faith")
    return len(parts) == 2 and ninths(parts[0])[0] >= 6 and domain != noun(parts[1])[0]


native = {w for w, each in placed.items() if re.fullmatch("[a-z]+", w) and (w in attested or not all(each))}
words = {w for part in PARTS for w in index[part] if re.fullmatch("[a-z]+", w)}
words |= {w for w in index["noun"] if re.fullmatch("[a-z]+(_[a-z]+)+", w) and is_telling_compound(w)}
singular, past = {}, set()
for part in PARTS:
    for form, lemma, *_ in map(str.split, lines(f"{part}.exc")):
        if lemma in native and form.isalpha():
            native.add(form)
            if part == "noun" and (form not in index["noun"] or form == "teeth"):
                singular[form] = lemma
            if part == "verb" and not form.endswith(("ing", "s")):
                past.add(form)

rows = []
for word in sorted(words | native):
    domain, spelling = noun(word)
    marks = "n" * (word in native) + "s" * (word in singular) + "d" * (word in past)
    marks += "c" * any(senses[s].file in CONCRETE for s in usual_senses(word))
    rows.append("\t".join([word, "".join(map(str, ninths(word))), marks, domain, singular.get(word, spelling)]).replace("_", " "))
(here / "words.tsv.gz").write_bytes(gzip.compress("\n".join(rows).encode(), mtime=0))

licence = [line[4:].strip() for line in (wordnet / "data.adv").read_text().splitlines() if line.startswith(" ")]
(here / "words.LICENSE").write_text("\n".join(["words.tsv.gz is derived from WordNet 3.0, under this licence.", "", *licence, ""]))
