"""A stand-in for LangSmith's API, with as much as the real SDK needs to run experiments."""

import email
import json
from datetime import datetime, timezone
from uuid import UUID, uuid4

from langsmith import Client
from langsmith.schemas import Example

from tests.support.server import Server, eventually

_THEN = "2026-01-01T00:00:00"


class LangSmithServer(Server):
    def __init__(self):
        super().__init__()
        self.dataset = str(uuid4())
        self.examples, self.sessions, self.runs = [], {}, {}
        self.annotations = []
        self.history = []
        """The examples before each change, and the time of the change."""
        self.missing_routes = set()
        self.written, self.queues, self.configs = {}, {}, []
        """Feedback that was posted, and annotation queues with their "items", both by id."""
        self.interfere = lambda request: None
        """It may give a reply in place of the usual one."""

    def client(self, **options):
        return Client(api_url=self.url, api_key="test", **{"auto_batch_tracing": False} | options)

    def add_examples(self, references, metadata=lambda row: None):
        """Example n has the input {"row": n}."""
        common = {"dataset_id": UUID(self.dataset), "modified_at": datetime.now(timezone.utc)}
        self.examples = [
            Example(id=uuid4(), inputs={"row": n}, outputs=outputs, metadata=metadata(n), **common)
            for n, outputs in enumerate(references)
        ]
        return self.examples

    def change_examples(self, examples):
        """Make a new version of the dataset."""
        self.history.append((self.examples, now := datetime.now(timezone.utc)))
        self.examples = [
            each if each in self.examples else each.model_copy(update={"modified_at": now})
            for each in examples
        ]

    def annotate(self, run_id, key, person="first", source="app", **fields):
        """Feedback as an annotation queue leaves it."""
        now = datetime.now(timezone.utc).isoformat()
        feedback = {"id": str(uuid4()), "run_id": str(run_id), "trace_id": str(run_id), "key": key}
        feedback |= {
            "feedback_source": {"type": source, "user_id": person},
            "created_at": now,
            "modified_at": now,
        }
        self.annotations.append(feedback | fields)

    def feedback(self, count):
        """The SDK can return before it has sent everything."""

        def received():
            return [r.body for r in self.requests if (r.method, r.path) == ("POST", "/feedback")]

        eventually(lambda: len(received()) >= count)
        assert len(received()) == count
        return received()

    def by_row(self, count):
        """Feedback by row and key. The row is None for a summary."""
        rows = {str(example.id): example.inputs["row"] for example in self.examples}
        feedback = self.feedback(count)
        runs = {id: rows.get(run.get("reference_example_id")) for id, run in self.runs.items()}
        return {(runs.get(each.get("run_id")), each["key"]): each for each in feedback}

    def reply(self, request):
        body, query = request.body, request.query
        if request.path.endswith(tuple(self.missing_routes)):
            return 404, {"detail": "Not Found"}
        if reply := self.interfere(request) or self._about_feedback(request):
            return reply
        match request.method, request.path.strip("/").split("/"):
            case "POST", ["sessions"]:
                session = {"id": str(uuid4()), "tenant_id": str(uuid4()), "start_time": _THEN}
                session |= {"reference_dataset_id": self.dataset} | body
                self.sessions[session["id"]] = session
                return 200, session
            case _, ["sessions", id] if id not in self.sessions:
                return 404, {"detail": "Not Found"}
            case "PATCH", ["sessions", id]:
                self.sessions[id] |= {key: value for key, value in body.items() if value}
                return 200, self.sessions[id]
            case "GET", ["sessions", id]:
                return 200, self.sessions[id]
            case "GET", ["sessions"] if "name" not in query:  # The SDK looks for its tenant's id.
                return 200, _page(query, list(self.sessions.values()))
            case "GET", ["sessions"]:
                return 200, [s for s in self.sessions.values() if [s["name"]] == query.get("name")]
            case "POST", ["runs"]:
                self.runs[body["id"]] = {key: body[key] for key in body.keys() - {"attachments"}}
            case "PATCH", ["runs", id]:
                self.runs[id] |= {key: value for key, value in body.items() if value}
            case "POST", ["runs", "multipart"]:
                self._ingest(request)
            case "POST", ["runs", "query"]:
                runs, cursor = _after(body.get("cursor"), self._runs_in(body["session"]), 100)
                return 200, {"runs": runs, "cursors": {"next": cursor}}
            case "POST", [*_, "v2", "datasets", _, "experiment-runs"]:
                return self._experiment_runs(body)
            case "GET", ["examples"]:
                examples = _page(query, self._examples_as_of(query.get("as_of", [None])[0]))
                return 200, [e.model_dump(mode="json", exclude={"attachments"}) for e in examples]
            case "GET", ["datasets"]:
                times = {"created_at": _THEN, "modified_at": _THEN}
                return 200, [{"id": self.dataset, "name": query["name"][0], **times}]
            case "GET", ["examples", id]:
                example = {"id": id, "dataset_id": self.dataset, "inputs": {}, "metadata": {}}
                return 200, example | {"created_at": _THEN, "modified_at": _THEN}
            case "POST", ["datasets", "comparative"]:
                times = {"created_at": _THEN, "modified_at": _THEN}
                return 200, body | times | {"tenant_id": str(uuid4())}
        return 200, {}

    def _about_feedback(self, request):
        body, query = request.body, request.query
        match request.method, request.path.removeprefix("/api/v1/platform").strip("/").split("/"):
            case "POST", ["feedback"] if body["id"] in self.written:
                return 409, {"detail": "Conflict"}
            case "POST", ["feedback"]:
                self.written[body["id"]] = {"run_id": None, "trace_id": None} | body
                return 200, body
            case "PATCH", ["feedback", id]:
                self.written[id] |= body
                return 200, self.written[id]
            case "GET", ["feedback"]:
                listed = [*self.annotations, *self.written.values()]
                return 200, _page(query, [each for each in listed if _is_asked_for(each, query)])
            case "GET", ["feedback-configs"]:
                return 200, self.configs
            case "POST", ["feedback-configs"]:
                self.configs.append(body | {"tenant_id": str(uuid4()), "modified_at": _THEN})
                return 200, self.configs[-1]
            case "GET", ["annotation-queues"]:
                return 200, [q for q in self.queues.values() if [q["name"]] == query["name"]]
            case "POST", ["annotation-queues"]:
                self.queues[body["id"]] = body | {"tenant_id": str(uuid4()), "items": []}
                return 200, self.queues[body["id"]]
            case "POST", ["annotation-queues", _, "items"] if len(body["items"]) > 100:
                return 422, {"detail": "At most 100 items"}
            case "POST", ["annotation-queues", id, "items"]:
                self.queues[id]["items"] += [item | {"status": "open"} for item in body["items"]]
                return 200, {}
            case "GET", ["annotation-queues", id, "items"]:
                items = [
                    item for item in self.queues[id]["items"] if item["status"] in query["status"]
                ]
                page, cursor = _after(query.get("cursor", [0])[0], items, 100)
                return 200, {"items": page, "next_cursor": cursor}
            case "POST", ["annotation-queues", id, "runs"]:
                self.queues[id]["items"] += [{"run_id": run, "status": "open"} for run in body]
                return 200, {}
            case "GET", ["annotation-queues", id, "runs"]:
                return 200, _page(query, [self.runs[i["run_id"]] for i in self.queues[id]["items"]])
        return None

    def _ingest(self, request):
        """A background batch. Its parts are named as in "post.ID" and "patch.ID.outputs"."""
        head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
        for part in email.message_from_bytes(head + request.body).get_payload():
            action, id, *field = part.get_param("name", header="content-disposition").split(".")
            if action in ("post", "patch"):
                value = json.loads(part.get_payload(decode=True))
                fields = {field[0]: value} if field else value
                self.runs.setdefault(id, {}).update({k: v for k, v in fields.items() if v})

    def _runs_in(self, session_ids):
        names = [self.sessions[id]["name"] for id in session_ids]
        runs = [run for run in list(self.runs.values()) if run.get("session_name") in names]
        return [run for run in runs if not run.get("parent_run_id")]

    def _experiment_runs(self, body):
        """A page of examples, each with the selected fields of its runs."""
        if body.get("page_size", 20) > 100:
            return 422, {"detail": "page_size is at most 100"}
        fields, items = [each.lower() for each in body.get("selects", ["ID"])], {}
        for run in self._runs_in(body["experiment_ids"]):
            run = run | {"run_type": run["run_type"].upper()}
            example = run.get("reference_example_id")
            item = items.setdefault(example, {"id": example, "runs": []})
            item["runs"].append({field: run[field] for field in fields if field in run})
        page, cursor = _after(body.get("cursor"), list(items.values()), body.get("page_size", 20))
        return 200, {"items": page, "next_cursor": cursor}

    def _examples_as_of(self, time):
        for examples, until in self.history if time else ():
            if datetime.fromisoformat(time) < until:
                return examples
        return self.examples


def _is_asked_for(feedback, query):
    source = feedback["feedback_source"]["type"]
    values = {"run": feedback["run_id"], "key": feedback["key"], "source": source}
    return all(value in query.get(name, [value]) for name, value in values.items())


def _page(query, items):
    start = int(query.get("offset", [0])[0])
    return items[start : start + min(int(query.get("limit", [100])[0]), 100)]


def _after(cursor, items, size):
    """A page, and the cursor of the next."""
    start = int(cursor or 0)
    return items[start : start + size], str(start + size) if start + size < len(items) else None
