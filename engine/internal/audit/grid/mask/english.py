#!/usr/bin/env python3
"""Writes english.txt.gz from WordNet 3.0: english.py /usr/share/wordnet

It lists the words that WordNet writes in small letters, with their irregular forms. A rare noun is
left out when each of its senses is glossed by a nation or a faith, as "kimono" is: such a word
counts as a loanword.
"""
import gzip
import re
import sys
from collections import defaultdict
from pathlib import Path

wordnet = Path(sys.argv[1])
here = Path(__file__).parent
PLACED = re.compile(
    r"\b(Japan|Chin(a|ese)|India\b|(?<!American )(?<!West )Indian\b|Hindu|Buddhis|Islam|Muslim|Arab|Jewish|Judaism|Korea|Brazil|Mexic|"
    r"Spanish|Spain|Portug|Russia|Turk(ey|ish)|Persia|Iran|Indonesia|Malay|Philippine|Thai|Vietnam|Tibet|Hawaii|Maori|Polynesia|Aborigin|"
    r"Africa|Nigeria|Egypt|Ethiopia|Morocc|Ital(y|ian)|French|Greek|German|Scandinavia|Andes|Latin America|Middle East)"
)

attested = {line.split("%")[0] for line in (wordnet / "cntlist.rev").read_text().splitlines()}
placed = defaultdict(list)
for part in ("noun", "verb", "adj", "adv"):
    for line in (wordnet / f"data.{part}").read_text().splitlines():
        if line.startswith(" "):
            continue
        head, gloss = line.split("|", 1)
        fields = head.split()
        # Files 05 and 20 hold animals and plants, whose glosses say where they live.
        made_by_people = part == "noun" and fields[1] not in ("05", "20")
        for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
            placed[lemma.split("(")[0]].append(made_by_people and bool(PLACED.search(gloss.split('"')[0])))

words = {w for w, senses in placed.items() if re.fullmatch("[a-z]+", w) and (w in attested or not all(senses))}
for path in wordnet.glob("*.exc"):
    for form, lemma, *_ in map(str.split, path.read_text().splitlines()):
        if lemma in words and form.isalpha():
            words.add(form)
(here / "english.txt.gz").write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))

licence = [line[4:].strip() for line in (wordnet / "data.adv").read_text().splitlines() if line.startswith(" ")]
(here / "english.LICENSE").write_text("\n".join(["english.txt.gz is derived from WordNet 3.0, under this licence.", "", *licence, ""]))
