"""Each connector, configured as its documented example is, before a store that can be emptied or made to fail."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import date
from functools import partial

from django.conf import settings
from django.test import override_settings

from orgs.roles import COMMAND_LINE
from orgs.secrets import set_secrets
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import ARTICLE, Line, examples, port_of
from tests.doubles import Server
from tests.shared import SHARED
from tests.stack.servers import AWS_ENVIRON
from tests.tenants import CHARGE

PAPER_SEARCHES = ("arxiv", "crossref", "inspire_hep", "openalex", "pubmed", "semantic_scholar")
INDEXES = ("inspire_hep", "openalex", "pubmed", "semantic_scholar")
STAND_INS = ("rest", "qdrant", "neo4j", "s3", "brave", "searxng", *PAPER_SEARCHES, "retraction_watch", "nist_constants")
REAL = {"postgresql": "postgres", "pgvector": "postgres", "mysql": "mysql", "chroma": "chroma"}
REAL |= {"sparql": "oxigraph", "s3": "minio"}
MINIO_KEYS = {"S3_KEY_ID": AWS_ENVIRON["AWS_ACCESS_KEY_ID"], "S3_SECRET": AWS_ENVIRON["AWS_SECRET_ACCESS_KEY"]}

_EMPTIED = {"chroma": {"collection": "vacant"}, "s3": {"prefix": "vacant/"}}


@dataclass
class Rig:
    config: dict
    empty: Callable[[], None]
    fail: Callable[[object], None]
    """Takes what `Line.fault` does."""
    claim: str = CHARGE
    text: str = CHARGE
    """What one of the passages found holds."""
    title: str = "R5 manual"
    effective: date = date(2025, 3, 1)


def addressed(kind, port):
    """Return a kind's example, with every address in it turned to a loopback port."""
    url = f"http://127.0.0.1:{port}"
    config = dict(examples()[kind])
    if "host" in config:
        return config | {"host": "127.0.0.1", "port": port, "tls": "off"}
    if kind in (*PAPER_SEARCHES, "retraction_watch"):
        config["crossref_url"] = url
    if kind in INDEXES:
        config["arxiv_url"] = url
    if "embedding" in config:
        config["embedding"] = config["embedding"] | {"url": url}
    if "domains" in config:
        config["domains"] = ["127.0.0.1"]
    return config if kind in ("crossref", "retraction_watch") else config | {"url": url + "/query" * (kind == "sparql")}


def unretracted(answer):
    def reply(request):
        if stand_ins.is_withdrawal_check(request):
            return stand_ins.arxiv(request, found=False)
        return stand_ins.items() if stand_ins.is_retraction_check(request) else answer(request)

    return reply


def _played(kind, answer, stack, **expected):
    server = stack.enter_context(Server(unretracted(answer)))
    line = stack.enter_context(Line(port_of(server)))
    empty = partial(setattr, server, "answer", partial(answer, found=False))
    return Rig(addressed(kind, line.port), empty, partial(setattr, line, "fault"), **expected)


def stand_in(kind, stack: ExitStack):
    expected = {
        "retraction_watch": {
            "claim": "The paper on the R5 was retracted.",
            "text": f"The 2025 paper “R5 manual” (doi:{stand_ins.DOI}) was retracted in September 2025.",
            "title": "Notice of retraction",
            "effective": date(2025, 9, 2),
        },
        "nist_constants": _ELECTRON,
    }
    return _played(kind, getattr(stand_ins, kind), stack, **expected.get(kind, {}))


_ELECTRON = {
    "claim": "The electron mass is 9.1e-31 kg.",
    "text": "The electron mass is 9.1093837139 × 10^-31 kg.",
    "title": "CODATA 2022",
    "effective": date(2024, 5, 20),
}


def real_server(kind, server, stack: ExitStack):
    line = stack.enter_context(Line(server.port))
    config = addressed(kind, line.port)
    if kind == "s3":
        set_secrets(MINIO_KEYS, actor=COMMAND_LINE)
    if kind == "sparql":
        emptied = {"query": config["query"].replace("schema.org", "schema.example")}
    else:
        emptied = _EMPTIED.get(kind, {"database": "vacant"})
    return Rig(config, partial(config.update, emptied), partial(setattr, line, "fault"))


def write_sqlite(path, rows=(ARTICLE,)):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE VIRTUAL TABLE articles USING fts5({', '.join(ARTICLE)})")
        database.executemany(f"INSERT INTO articles VALUES ({', '.join(f':{name}' for name in ARTICLE)})", rows)


def sqlite_file(folder, stack: ExitStack):
    stack.enter_context(override_settings(CONNECTOR_FOLDERS=(*settings.CONNECTOR_FOLDERS, folder)))
    path = folder / "service.db"

    def fail(fault):
        write_sqlite(path)
        if fault == "down":
            path.unlink()
        elif fault == "slow":
            stack.enter_context(closing(sqlite3.connect(path))).execute("BEGIN EXCLUSIVE")
        elif fault:
            path.write_bytes(fault)

    fail(None)
    return Rig(examples()["sqlite"], partial(write_sqlite, path, ()), fail)


def recording(name):
    return (SHARED / "services" / name).read_bytes()


def _replay(hit, empty):
    return lambda request, found=True: (200, recording(hit if found else empty))


def _pubmed(request, found=True):
    search = "esearch.xml" if found else "esearch-empty.xml"
    return 200, recording(f"pubmed/{search if 'esearch' in request.path else 'efetch.xml'}")


def _openalex(request, found=True):
    return 200, recording("openalex/search.json") if found else {"results": []}


def _semantic_scholar(request, found=True):
    """The recorded search asked for titles alone, so the papers are those of a recorded batch."""
    papers = [paper for paper in json.loads(recording("semantic-scholar/batch-with-null.json")) if paper]
    return 200, {"total": len(papers), "data": papers} if found else recording("semantic-scholar/search-empty.json")


def _retraction_watch(request, found=True):
    return stand_ins.items(*[json.loads(recording("retraction-watch/retracted-work.json"))["message"]] * found)


def _brave(request, found=True):
    if request.path.startswith("/wiki"):
        return 200, stand_ins.PAGE, stand_ins.HTML
    here = f"http://{request.headers['host']}".encode()
    return 200, recording("web-search/brave-hit.json").replace(b"https://en.wikipedia.org", here if found else b"")


def _nist(request, found=True):
    table = recording("nist-codata/allascii-2022.txt")
    return 200, table if found else table.replace(b"electron", b"positron")


def _about(text, title, *day):
    return {"claim": text, "text": text, "title": title, "effective": date(*day)}


RECORDED = {
    "arxiv": (_replay("arxiv/hit.xml", "arxiv/unknown-id.xml"), _about("lattice points", "Heat-bath", 2016, 5, 26)),
    "crossref": (
        _replay("crossref/search.json", "crossref/search-empty.json"),
        _about("current ecological research", "Ecology", 2022, 7, 26),
    ),
    "inspire_hep": (
        _replay("inspire-hep/search.json", "inspire-hep/search-empty.json"),
        _about("three-generation neutrino", "Lorentz violation", 2009, 10, 1),
    ),
    "openalex": (_openalex, _about("salient regions in complex scenes", "Attention mechanisms", 2022, 3, 15)),
    "pubmed": (_pubmed, _about("graphical user interface", "pulmonary imaging", 2018, 6, 28)),
    "semantic_scholar": (_semantic_scholar, _about("serially correlated outcomes", "Should We Trust", 2001, 10, 1)),
    "retraction_watch": (
        _retraction_watch,
        _about("was retracted in February 2010", "Notice", 2010, 2, 6)
        | {"claim": "The study (doi:10.1016/S0140-6736(97)11096-0) was retracted."},
    ),
    "nist_constants": (_nist, _ELECTRON),
    "brave": (_brave, {}),
}


def recorded(kind, stack: ExitStack):
    answer, expected = RECORDED[kind]
    return _played(kind, answer, stack, **expected)


def playing(kind, server, answer=None):
    """Have a server play a kind's service, and return the example that points at it."""
    server.answer = answer or unretracted(getattr(stand_ins, kind))
    return addressed(kind, port_of(server))
