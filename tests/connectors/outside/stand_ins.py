"""Services played on loopback. Each answers a request with ARTICLE in its own form, or with nothing if not `found`."""

from urllib.parse import unquote

from tests.connectors.outside.kit import ARTICLE, asked
from tests.tenants import CHARGE

DOI = "10.5555/r5"
PAGE = f"""<html><head><title>R5 manual</title><meta property="article:published_time" content="2025-03-01T09:00:00Z">
</head><body><p>{CHARGE}</p></body></html>""".encode()
HTML = {"Content-Type": "text/html; charset=utf-8"}
RETRACTION = {"DOI": "10.5555/notice", "type": "retraction", "updated": {"date-parts": [[2025, 9, 2]]}}
WORK = {
    "DOI": DOI,
    "type": "journal-article",
    "title": ["R5 manual"],
    "abstract": f"<jats:p>{CHARGE}</jats:p>",
    "issued": {"date-parts": [[2025, 3, 1]]},
}
CONSTANTS = [
    ("electron mass", "9.109 383 7139 e-31", "0.000 000 0028 e-31", "kg"),
    ("electron mass in u", "5.485 799 090 441 e-4", "0.000 000 000 097 e-4", "u"),
    ("electron mag. mom.", "-9.284 764 6917 e-24", "0.000 000 0029 e-24", "J T^-1"),
    ("reduced Planck constant", "1.054 571 817... e-34", "(exact)", "J s"),
    ("Planck constant", "6.626 070 15 e-34", "(exact)", "J Hz^-1"),
    ("speed of light in vacuum", "299 792 458", "(exact)", "m s^-1"),
]
TABLE = f"  2022 CODATA adjustment\n\n{'-' * 125}\n" + "".join("{:60}{:25}{:25}{}\n".format(*row) for row in CONSTANTS)


def items(*works):
    return 200, {"status": "ok", "message": {"items": list(works)}}


def is_retraction_check(request):
    return asked(request).get("select") == "DOI,updated-by"


def is_withdrawal_check(request):
    return "id_list" in asked(request)


def rest(request, found=True):
    hit = {"id": "a1", "title": "R5 manual", "body": CHARGE, "published": "2025-03-01", "meta": {"version": 4}}
    return 200, {"hits": [hit] * found}


def qdrant(request, found=True):
    if request.path.endswith("/embeddings"):
        return 200, {"data": [{"index": 0, "embedding": [0.6, 0.8]}]}
    return 200, {"result": {"points": [{"id": 7, "score": 0.9, "payload": ARTICLE}] * found}, "status": "ok"}


def neo4j(request, found=True):
    row = [ARTICLE[name] for name in ("id", "title", "body", "revision", "issued")]
    return 202, {"data": {"fields": ["id", "title", "text", "revision", "effective"], "values": [row] * found}}


def brave(request, found=True):
    if request.path.startswith("/page"):
        return 200, PAGE, HTML
    results = [{"url": f"http://{request.headers['host']}/page", "description": "A snippet."}]
    return 200, {"type": "search"} | ({"web": {"results": results}} if found else {})


def searxng(request, found=True):
    if request.path.startswith("/page"):
        return 200, PAGE, HTML
    return 200, {"results": [{"url": f"http://{request.headers['host']}/page"}] * found, "unresponsive_engines": []}


def crossref(request, found=True):
    return items(*[WORK] * found)


def retraction_watch(request, found=True):
    if "query.bibliographic" in asked(request):
        return items(*[{"DOI": "10.5555/notice", "update-to": [RETRACTION | {"DOI": DOI}]}] * found)
    return items(WORK | {"updated-by": [RETRACTION]})


def arxiv(request, found=True, more="<a:doi>10.5555/R5</a:doi>"):
    entry = f"""<entry><id>http://arxiv.org/abs/2503.00001v2</id><title>R5 manual</title><summary>{CHARGE}</summary>
        <updated>2025-03-01T10:00:00Z</updated>{more}</entry>"""
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:a="http://arxiv.org/schemas/atom" xmlns:o="urn:opensearch"'
    return 200, f"<feed {spaces}><o:totalResults>{int(found)}</o:totalResults>{entry * found}</feed>".encode()


def inspire_hep(request, found=True):
    record = {"titles": [{"title": "R5 manual"}], "abstracts": [{"value": CHARGE}], "earliest_date": "2025-03"}
    record["dois"] = [{"value": "10.5555/erratum", "material": "erratum"}, {"value": DOI}]
    return 200, {"hits": {"hits": [{"id": "71", "metadata": record}] * found, "total": int(found)}}


def openalex(request, found=True, **changes):
    index = {word: [place] for place, word in reversed(list(enumerate(CHARGE.split())))}
    work = {"id": "https://openalex.org/W71", "doi": f"https://doi.org/{DOI}", "ids": {}, "title": "R5 manual"}
    work |= {"type": "article", "publication_date": "2025-03-01", "is_retracted": False}
    return 200, {"results": [work | {"abstract_inverted_index": index} | changes] * found}


def semantic_scholar(request, found=True):
    paper = {"paperId": "71", "title": "R5 manual", "abstract": CHARGE, "externalIds": {"DOI": DOI}}
    return 200, {"total": 1, "data": [paper | {"publicationDate": "2025-03-01"}]} if found else {"total": 0}


def pubmed(request, found=True, kind="Journal Article", abstract=f"<AbstractText>{CHARGE}</AbstractText>"):
    if "esearch" in request.path:
        ids = "<Id>71</Id>" * found
        return 200, f"<eSearchResult><Count>{int(found)}</Count><IdList>{ids}</IdList></eSearchResult>".encode()
    record = f"""<MedlineCitation><PMID>71</PMID><Article><ArticleTitle>R5 manual</ArticleTitle>
        <ELocationID EIdType="doi">{DOI}</ELocationID><Abstract>{abstract}</Abstract>
        <PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>
        <ArticleDate><Year>2025</Year><Month>03</Month><Day>01</Day></ArticleDate></Article></MedlineCitation>"""
    return 200, f"<PubmedArticleSet><PubmedArticle>{record}</PubmedArticle></PubmedArticleSet>".encode()


def nist_constants(request, found=True):
    return 200, (TABLE if found else TABLE.replace("electron mass", "muon lifetime")).encode()


def bucket(objects, page=1):
    """`objects` maps each key to its bytes and headers. A page of the listing holds `page` of them."""

    def answer(request):
        if "list-type" not in asked(request):
            held = objects.get(unquote(request.path).split("/", 2)[2])
            return (200, *held) if held else (404, b"")
        start = int(asked(request).get("continuation-token", 0))
        entries = [
            f"<Contents><Key>{key.replace(' ', '+')}</Key><ETag>{hash(str(held))}</ETag><Size>{len(held[0])}</Size>"
            "<LastModified>2025-04-05T06:07:08.000Z</LastModified></Contents>"
            for key, held in objects.items()
        ]
        more = f"<IsTruncated>{str(start + page < len(entries)).lower()}</IsTruncated>"
        more += f"<NextContinuationToken>{start + page}</NextContinuationToken>"
        return 200, f"<ListBucketResult>{''.join(entries[start : start + page])}{more}</ListBucketResult>".encode()

    return answer


def s3(request, found=True):
    facts = {"x-amz-meta-title": "R5 manual", "x-amz-meta-effective": "2025-03-01", "x-amz-meta-revision": "4"}
    return bucket({"bulletins/a1.md": (CHARGE.encode(), facts)} if found else {})(request)
