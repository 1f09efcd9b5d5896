"""Texts in which the senses of 'bank' are known."""

import numpy as np
from toy import GLUE, planted, topic_words


def texts(topic_of, documents=30, seed=0, form_of=None, years=(1800, 1900)):
    """`planted`'s background, and three uses of 'bank' a document in the topic `topic_of` gives."""
    random = np.random.default_rng(seed)
    rows = planted(documents * len(years) // 2, 15, seed)
    for number, row in enumerate(rows):
        period, place = divmod(number, documents)
        row |= {"year": years[period] + place, "author": f"A{period}-{place // 5}"}
        for use in range(3):
            words = [*random.choice(topic_words(topic_of(period, place, use)), 7), *GLUE[:2]]
            words = list(random.permutation(words))
            words[4:4] = form_of(period, use) if form_of else ["bank"]
            row["text"] += " " + " ".join(words).capitalize() + "."
    return rows


def gains_ships(period, place, use):
    return "ship" if period and place >= 4 and use == 0 else "farm"
