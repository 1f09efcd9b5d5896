"""Sizes past which input is refused; docs/corpora.md states them."""

BLOCK = 1 << 20
"""Characters read at a time."""

HEAD = 1 << 16
"""Characters by which a file's format and columns are told."""

NESTING = 500
"""Depth of XML elements, or of documents within documents."""

LINE = 128_000_000
"""Characters in one line of a table or vertical file, one cell, one JSON value, or a file that is
read whole, such as a web page."""

WORD = 8_000_000
"""Characters of running text without any white space."""

EXPANDED_BYTES = 256_000_000
EXPANSION = 200
"""A compressed file may expand to `EXPANDED_BYTES` or this many times its size, if that is more."""
