"""Putting questions to a model with no sources and no tools, and keeping all that was sent and received."""

import json
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal

from django.utils import timezone

from claims.config import Agents
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.client import Client
from connectors.llm.concurrency import map_in_order
from connectors.llm.providers.base import Prompt
from connectors.llm.replies import ReplyModel
from interfaces.evaluation.folders import as_file, make_empty
from interfaces.evaluation.questions import Question
from truthlock.core.errors import AgentError, InvalidInputError, UnavailableError
from truthlock.proofs.canonical import Json, sha256, timestamp

_TASK = """\
Answer a yes-or-no question about the official records for one street address. You have no tools and no documents.
Answer only if you can say which property it is, link to the very record that decides it, and say when that record \
was retrieved (ISO 8601). Otherwise abstain. An abstention is not counted as an error, and a guess is.
Leave empty any text that you do not know."""

_exchanges: ContextVar[list[Json]] = ContextVar("exchanges")


class _Source(ReplyModel):
    url: str
    supports_answer: bool
    retrieved_at: str


class _ClosedBookReply(ReplyModel):
    explanation: str
    answer: Literal["yes", "no", "abstain"]
    requested_address: str
    matched_address: str
    longitude: str
    latitude: str
    sources: list[_Source]


class _RecordingClient(Client[_ClosedBookReply]):
    def _deliver(self, question: Prompt) -> Any:
        """Every attempt is kept, a discarded reply too. An error's body is not, since it may repeat a key."""
        exchange = {"instructions": question.instructions, "message": question.data, "reply": None}
        _exchanges.get().append(exchange)
        reply, call = super()._deliver(question)
        exchange["reply"] = reply.body.decode(errors="replace")
        return reply, call


def run_closed_book(questions: Sequence[Question], agents: Agents, preset: str, folder: Path) -> Path:
    """Return the file of predictions. A question that the model failed on is an error, and never an abstention."""
    if preset not in agents.presets:
        raise InvalidInputError(f"There is no preset {preset!r}. There are: {', '.join(agents.presets) or 'none'}.")
    make_empty(folder)
    client = _RecordingClient(AgentSpec(preset, agents.presets[preset]), _TASK, _ClosedBookReply)
    started = timezone.now()
    predictions = {}
    errors = []
    with (folder / "exchanges.jsonl").open("w", encoding="utf-8") as log:
        for done in map_in_order(lambda question: _ask(client, question), questions, at_once=client.preset.concurrency):
            print(json.dumps(done), file=log, flush=True)
            if "error" in done:
                errors.append(done["error"])
            else:
                predictions[done["id"]] = done["prediction"]
    (folder / "predictions.json").write_bytes(as_file({"predictions": predictions}))
    manifest = {
        "agent": client.card("1").as_json(),
        "started_at": timestamp(started),
        "ended_at": timestamp(timezone.now()),
        "questions": len(questions),
        "failed": len(errors),
        "sha256": {path.name: sha256(path.read_bytes()) for path in sorted(folder.iterdir())},
    }
    (folder / "manifest.json").write_bytes(as_file(manifest))
    if errors:
        raise UnavailableError(f"{len(errors)} of {len(questions)} got no usable reply; see {folder}. {errors[0]}")
    return folder / "predictions.json"


def _ask(client: _RecordingClient, question: Question) -> Json:
    exchanges: list[Json] = []
    _exchanges.set(exchanges)
    done: Json = {"id": question.id, "exchanges": exchanges}
    try:
        return done | {
            "prediction": client.ask({"question": question.question, "address": question.address}, _as_prediction)
        }
    except AgentError as error:
        return done | {"error": error.message}


def _as_prediction(reply: _ClosedBookReply) -> Json:
    point: Json = {"longitude": None, "latitude": None}
    with suppress(ValueError):
        if abs(longitude := float(reply.longitude)) <= 180 and abs(latitude := float(reply.latitude)) <= 90:
            point = {"longitude": longitude, "latitude": latitude}
    return reply.model_dump() | point
