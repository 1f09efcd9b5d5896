"""What the exports of news databases share: many articles in a file, each with a dated head."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from semasia.reading.document import Date, Document, leave_out
from semasia.reading.fields import tidy
from semasia.reading.options import NoTexts, Reading
from semasia.reading.stream import text_blocks

_REASON = "the database's cover page, fields and notices"


class Article(NamedTuple):
    """One article, and `raw`, all of the file that it was taken from."""

    raw: str
    date: Date | None
    headline: str
    body: str
    fields: dict[str, str]


def documents(
    articles: Iterable[Article], rest: str, whole: Document, reading: Reading
) -> Iterator[Document]:
    """The headline counts as text. `rest` is what belongs to no article."""
    left_out = whole.left_out
    leave_out(left_out, _REASON, rest)
    number = 0
    for number, article in enumerate(articles, 1):
        origin = f"{whole.origin}, article {number}"
        text = f"{article.headline}\n\n{article.body}".strip() + "\n"
        if (unread := len(article.raw.split()) - len(text.split())) > 0:
            left_out[_REASON] = left_out.get(_REASON, 0) + unread
        if article.date is None:  # the name of the file has the day of the download
            sentence = "Found no date in the head of {count}: {examples}."
            reading.tally(sentence, "article", origin)
        fields = {"title": article.headline, **article.fields}
        yield Document(
            fields.pop("id", f"{whole.id}:{number}"),
            text_blocks(text, origin),
            article.date,
            {name: value for name, written in fields.items() if (value := tidy(written))},
            origin,
            dated_by="the article's head",
            left_out=left_out,
            front=article.raw,
        )
        left_out = {}
    if not number:
        raise NoTexts(f"{whole.origin} holds no whole article. Export the articles' full text.")
