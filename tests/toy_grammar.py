"""A made-up language with word classes and topics, and a planted change of each kind."""

from itertools import product

import numpy as np

SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprst", "aeiou")]
FIELDS = range(7)  # the last is for words that belong to no topic
SIZES = {"noun": 30, "verb": 12, "adjective": 12}
WORDS = {
    (kind, field): [f"{SYLLABLES[field]}{SYLLABLES[n]}{kind[:3]}" for n in range(size)]
    for (kind, size), field in product(SIZES.items(), FIELDS)
}
FRAMES = [
    "the adjective noun will verb a noun of the noun",
    "a noun in the adjective noun can verb the noun",
    "we must verb the noun with a very adjective noun",
    "they verb a noun and the noun is adjective",
]
KINDS = {"mouse": "sense", "berg": "phrase", "hammer": "word class", "thing": "topic"}


def documents(size=120, sentences=60, seed=0):
    """`mouse` moves from the words of one field to another's. `berg` enters 'ice berg', and
    `plane` does both. `hammer` turns from noun to verb. `thing` is used in the documents of one
    topic, and later in another's. `horse` stays as it is."""
    random, rows = np.random.default_rng(seed), []

    def sentence(topic, share, word=None, kind="noun"):
        slots = FRAMES[random.integers(len(FRAMES))].split()
        fields = np.where(random.random(len(slots)) < share, topic, FIELDS[-1])
        line = [
            random.choice(WORDS[slot, field]) if slot in SIZES else slot
            for slot, field in zip(slots, fields, strict=True)
        ]
        if word:
            line[random.choice([n for n, slot in enumerate(slots) if slot == kind])] = word
        return " ".join(line).capitalize() + "."

    for number in range(2 * size):
        late, topic = number >= size, number % 6
        lines = [sentence(topic, 0.4) for _ in range(sentences)]
        for _ in range(2):
            coin = late and random.random() < 0.6
            lines += [
                sentence(int(late), 1, "mouse"),
                sentence(2, 1, "horse"),
                sentence(3, 1, "ice berg" if coin else "berg"),
                sentence(4 + late, 1, "jet plane" if coin else "plane"),
                sentence(5, 1, "hammer", "verb" if coin else "noun"),
            ]
        lines += [sentence(topic, 0.3, "thing") for _ in range(6 * (topic == late))]
        lines += [sentence(0, 1, "ice"), sentence(1, 1, "jet")]
        rows.append(
            {
                "id": f"d{number}",
                "year": 1800 + 100 * late,
                "text": " ".join(random.permutation(lines)),
            }
        )
    return rows
