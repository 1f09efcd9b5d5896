"""`semasia cache`."""

from typing import Annotated

from typer import Option


def cache(
    clear: Annotated[bool, Option("--clear", help="Empty the cache.")] = False,
) -> None:
    """Show or clear the cache.

    The environment variables SEMASIA_CACHE and SEMASIA_CACHE_LIMIT set its folder and largest size.

    \b
    Saved results and prepared corpora do not depend on the cache:
      semasia cache --clear
    """
    from rich.filesize import decimal

    from semasia.support import cache as stored
    from semasia.support.cache import limit
    from semasia.support.errors import count

    usage = stored.usage()
    total = sum(size for _, size in usage.values())
    if clear:
        stored.clear()
        left = sum(size for _, size in stored.usage().values())
        print(f"Cleared {decimal(max(total - left, 0))} from {stored.location()}")
        return
    print(f"{stored.location()}: {decimal(total)} of at most {decimal(limit())}")
    for kind, (entries, size) in usage.items():
        print(f"  {kind:<16}{count(entries, 'entry', 'entries'):>14}{decimal(size):>12}")
