"""Social media posts as their authors wrote them, from rows as the platforms' APIs give them."""

import datetime
import html
import re
from collections.abc import Callable, Mapping
from typing import Any

from semasia.reading.document import leave_out

_TEXTS = ("text", "full_text", "body", "selftext", "content")
_OF_A_TWEET = frozenset(
    """truncated id_str extended_tweet retweeted_status retweet_count author_id
    edit_history_tweet_ids public_metrics note_tweet referenced_tweets
    in_reply_to_status_id display_text_range""".split()  # noqa: SIM905
)
_OF_A_PAGE = ("includes", "__twarc", "matching_rules", "result_count")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\]]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(((?:[^()\s]|\([^()\s]*+\))*+)(?: \"[^\"\n]*\")?\)")
_RETWEET = re.compile(r"RT @\w+: ")
_PLACEHOLDERS = ("[deleted]", "[removed]", "[ Removed by Reddit ]")

_Post = dict[str, Any]


def as_written(
    row: Mapping[str, Any], text_column: str | None, left_out: dict[str, int]
) -> tuple[str, Mapping[str, Any]]:
    """The platform, if the row is a post, and the row with the whole text and nothing else."""
    read: Callable[[_Post], str]
    if "created_utc" in row and ("body" in row or "selftext" in row):
        platform, read = "reddit", _reddit
    elif "created_at" in row and "account" in row and "spoiler_text" in row:
        platform, read = "mastodon", _mastodon
    elif "created_at" in row and not _OF_A_TWEET.isdisjoint(row):
        platform, read = "twitter", _tweet
    elif "record" in row and _inner(row, "record").get("$type") == "app.bsky.feed.post":
        platform, read = "bluesky", _bluesky
    else:
        return "", row
    if (text_column and text_column not in _TEXTS) or not any(name in row for name in _TEXTS):
        return "", row
    post = dict(row)
    text = read(post)
    if platform == "reddit":
        leave_out(left_out, "web addresses", " ".join(to for _, to in _MARKDOWN_LINK.findall(text)))
        text = _MARKDOWN_LINK.sub(r"\1", text)
    leave_out(left_out, "web addresses", " ".join(_ADDRESS.findall(text)))
    others = {name: cell for name, cell in post.items() if name not in _TEXTS}
    return platform, others | {text_column or "text": _ADDRESS.sub("", text).strip()}


def page_of_tweets(page: Mapping[str, Any]) -> list[_Post] | None:
    """The tweets of one answer of the Twitter API's version 2, which twarc saves as a line."""
    data = page.get("data")
    tweets = _objects([data] if isinstance(data, dict) else data)
    names = {*page, *_inner(page, "meta")}
    if names.isdisjoint(_OF_A_PAGE) or not any("text" in tweet for tweet in tweets):
        return None
    users, cited = (
        {str(item.get("id")): item for item in _objects(_inner(page, "includes").get(kind))}
        for kind in ("users", "tweets")
    )
    return [
        {"author_id": None}
        | tweet
        | {
            "author": users.get(str(tweet.get("author_id")), {}).get("username"),
            "referenced_tweets": [
                reference | cited.get(str(reference.get("id")), {})
                for reference in _objects(tweet.get("referenced_tweets"))
            ],
        }
        for tweet in tweets
    ]


def reddit_listing(page: Mapping[str, Any]) -> list[_Post] | None:
    """The posts of one answer of Reddit's API, with the replies nested in them."""
    if page.get("kind") != "Listing":
        return None
    found, waiting = [], _objects(_inner(page, "data").get("children"))[::-1]
    while waiting:
        post = dict(_inner(waiting.pop(), "data"))
        waiting += _objects(_inner(_inner(post, "replies"), "data").get("children"))[::-1]
        if "created_utc" in post:
            found.append(post)
    return found


def _tweet(post: _Post) -> str:
    """A long tweet or a retweet is cut short in `text`, and whole in an object beside it."""
    references = _objects(post.get("referenced_tweets"))
    retweeted = _inner(post, "retweeted_status") or next(
        (tweet for tweet in references if tweet.get("type") == "retweeted"), {}
    )
    text = ""
    for tweet in (retweeted, post):
        text = (
            text
            or _string(_inner(tweet, "extended_tweet"), "full_text")
            or _string(_inner(tweet, "note_tweet"), "text")
            # The row also has the fields of its inner objects, such as a quoted tweet's.
            or (_string(tweet, "full_text") if _is_own(tweet, "full_text") else "")
            or _string(tweet, "text")
        )
    marker = _RETWEET.match(text)
    post["retweet"] = "yes" if retweeted or marker else "no"
    post["author"] = (
        _string(post, "author")
        or _string(_inner(post, "user"), "screen_name")
        or _string(_inner(post, "author"), "username")
    )
    return html.unescape(text[marker.end() :] if marker else text)


def _is_own(tweet: Mapping[str, Any], name: str) -> bool:
    lifted = _inner(tweet, "quoted_status").get(name)
    return lifted is None or lifted is not tweet.get(name)


def _reddit(post: _Post) -> str:
    """Reddit's texts are Markdown, with `&`, `<` and `>` written as entities."""
    names = ("body",) if _string(post, "body") else ("title", "selftext")
    parts = (_string(post, name).strip() for name in names)
    text = "\n\n".join(part for part in parts if part not in _PLACEHOLDERS)
    try:
        moment = datetime.datetime.fromtimestamp(float(post["created_utc"]), datetime.UTC)
        post["created_utc"] = moment.date()
        post.pop("created", None)  # the same moment, in the server's time zone
    except (TypeError, ValueError, OverflowError, OSError):
        pass  # it is written out, or will be reported with other unreadable dates
    return html.unescape(html.unescape(text))  # once for the API, once for Markdown


def _mastodon(post: _Post) -> str:
    """Its texts are HTML of only paragraphs, line breaks and links."""
    content = _string(post, "content") or _string(_inner(post, "reblog"), "content")
    post["author"] = _string(_inner(post, "account"), "acct")
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", content)))


def _bluesky(post: _Post) -> str:
    record = _inner(post, "record")
    post["createdAt"] = record.get("createdAt")  # not the account's
    post["author"] = _string(_inner(post, "author"), "handle")
    return _string(record, "text")


def _inner(row: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = row.get(name)
    return value if isinstance(value, dict) else {}


def _string(row: Mapping[str, Any], name: str) -> str:
    value = row.get(name)
    return value if isinstance(value, str) else ""


def _objects(value: Any) -> list[_Post]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
