"""The routes. They answer only on this machine, and only under an address with a secret in it."""

import logging
import secrets
import socket
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from semasia.report.html.page import page
from semasia.report.html.result import result_page
from semasia.report.sense_tables import write_sheet
from semasia.results.corrected import corrections_of
from semasia.support import progress
from semasia.support.errors import SemasiaError
from semasia.workbench.concordance import Query
from semasia.workbench.desk import Conflict, Desk, Edit
from semasia.workbench.start import Choices, Start

HOST = "127.0.0.1"

_MOST_BYTES = 1 << 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Place(msgspec.Struct):
    word: str
    row: int = 0
    reach: int = 300


class Workbench:
    """One piece of work runs at a time, and the others wait for it."""

    def __init__(self, desk: Desk | None, start: Start | None = None) -> None:
        self.token = secrets.token_urlsafe(24)
        self._desk, self._start = desk, start
        self._busy, self._bars = threading.Lock(), list[Any]()
        self._reading: dict[str, tuple[Any, Callable[[Any], Any]]] = {
            "corpus": (dict, lambda _: {"trouble": self.desk.trouble()}),
            "word": (_Place, lambda at: self.desk.word(at.word)),
            "uses": (Query, lambda query: self.desk.concordance(query.word).page(query)),
            "document": (_Place, self._document),
            "report.html": (dict, lambda _: _file("report.html", self.desk.record.report)),
            "texts": (dict, lambda _: {"html": self.start.overview()}),
        }
        for name in ("uses.xlsx", "uses.csv"):
            self._reading[name] = Query, lambda query, name=name: self._sheet(name, query)  # type: ignore[misc]
        for name in ("entry.md", "entry.docx", "entry.xml"):
            self._reading[name] = _Place, lambda at, name=name: self._entry(name, at)  # type: ignore[misc]
        self._writing: dict[str, tuple[Any, Callable[[Any], Any]]] = {
            "edit": (Edit, self._edit),
            "run": (Choices, self._run),
        }
        # These never wait.
        self._quick: dict[str, tuple[Any, Callable[[Any], Any]]] = {
            "": (dict, lambda _: self._page() if self._desk else self._start_page()),
            "start": (dict, lambda _: self._start_page()),
            "progress": (dict, lambda _: self._progress()),
            "command": (Choices, lambda choices: {"command": self.start.command(choices)}),
        }
        routes = [Route("/{path:path}", self._answer, methods=["GET", "POST"])]
        # Another site can point its own name at this machine, but cannot change the Host header.
        hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])
        self.app = Starlette(routes=routes, middleware=[hosts])

    @property
    def desk(self) -> Desk:
        if self._desk is None:
            raise SemasiaError("There is no result yet. Run a comparison first.")
        return self._desk

    @property
    def start(self) -> Start:
        if self._start is None:
            raise SemasiaError("This workbench is for a result. Serve the texts to compare them.")
        return self._start

    async def _answer(self, request: Request) -> Response:
        response = await self._response(request)
        response.headers.update(_HEADERS)
        return response

    async def _response(self, request: Request) -> Response:
        token, slash, name = request.path_params["path"].partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.token.encode())):
            return PlainTextResponse("Open the whole address that `semasia serve` printed.", 403)
        is_post = request.method == "POST"
        if name not in (known := self._writing if is_post else self._reading | self._quick):
            return _json({"error": "There is no such page."}, 404)
        kind, act = known[name]
        try:
            body = b""
            async for part in request.stream():
                if len(body := body + part) > _MOST_BYTES:
                    return _json({"error": "That is over 1 MB. Change fewer uses at once."}, 413)
            given = msgspec.json.decode(body) if is_post else dict(request.query_params)
            given = msgspec.convert(given, kind, strict=False)
            if name in self._quick:
                found = await run_in_threadpool(act, given)
            else:
                found = await run_in_threadpool(self._in_turn, act, given)
        except (SemasiaError, OSError, msgspec.MsgspecError) as error:
            return _json({"error": str(error)}, 409 if isinstance(error, Conflict) else 400)
        except MemoryError:
            return _json({"error": "Out of memory. Close other programs, and try again."}, 507)
        return found if isinstance(found, Response) else _json(found)

    def _in_turn(self, act: Callable[[Any], Any], given: Any) -> Any:
        with self._busy, progress.watched(self._bars):
            return act(given)

    def _progress(self) -> dict[str, Any]:
        bars = [bar for bar in self._bars.copy() if not bar.disable]
        shown = {"step": bars[-1].desc, "done": bars[-1].n, "total": bars[-1].total} if bars else {}
        return {"busy": self._busy.locked(), **shown}

    def _page(self) -> Response:
        record = self.desk.record
        served = {"folder": str(self.desk.folder), "start": self._start is not None}
        return HTMLResponse(result_page(record, corrections=corrections_of(record), served=served))

    def _start_page(self) -> Response:
        names, scripts = [source.resolve().name for source in self.start.sources], ["asking.js"]
        return HTMLResponse(
            page("start.html", None, [*scripts, "start.js"], sources=names, served=True)
        )

    def _document(self, at: _Place) -> dict[str, Any]:
        return self.desk.concordance(at.word).document(at.row, min(max(at.reach, 1), 1_000_000))

    def _sheet(self, name: str, query: Query) -> Response:
        uses = self.desk.concordance(query.word)
        return _file(name, lambda path: write_sheet(uses.found.uses(uses.rows(query)), path))

    def _entry(self, name: str, at: _Place) -> Response:
        return _file(name, self.desk.entry(at.word).export)

    def _edit(self, edit: Edit) -> dict[str, Any]:
        self.desk.edit(edit)
        return self.desk.word(edit.word)

    def _run(self, choices: Choices) -> dict[str, Any]:
        self._desk = Desk(self.start.run(choices), self.start.dictionary)
        return {"folder": str(self._desk.folder)}

    def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until Ctrl-C. With port 0, any free one is taken."""
        try:
            listening = socket.create_server((HOST, port))
        except OSError as error:
            raise SemasiaError(
                f"Cannot listen on port {port}: {error.strerror}. Choose another, or leave out "
                "--port to get a free one."
            ) from error
        announce(f"http://{HOST}:{listening.getsockname()[1]}/{self.token}/")
        if self._desk:  # so that the first word need not wait for the corpus
            threading.Thread(target=self._in_turn, args=(_warm_up, self._desk), daemon=True).start()
        settings = uvicorn.Config(
            self.app, log_level=logging.ERROR, access_log=False, timeout_graceful_shutdown=1
        )
        with listening, suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([listening])


def _warm_up(desk: Desk) -> None:
    with suppress(SemasiaError):
        if not desk.trouble() and "encoder" not in desk.record.settings:
            desk.word(desk.record.table["word"][0])


def _json(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content, enc_hook=str), status, None, "application/json")


def _file(name: str, write: Callable[[Path], Any]) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder) / name)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), 200, headers, "application/octet-stream")
