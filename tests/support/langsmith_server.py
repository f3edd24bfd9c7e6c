"""A stand-in for LangSmith's API, with as much as the real SDK needs to run experiments."""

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

    def client(self):
        return Client(api_url=self.url, api_key="test", auto_batch_tracing=False)

    def add_examples(self, references):
        """Example n has the input {"row": n}."""
        self.examples = [
            Example(id=uuid4(), dataset_id=UUID(self.dataset), inputs={"row": row}, outputs=outputs)
            for row, outputs in enumerate(references)
        ]
        return self.examples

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
        match request.method, request.path.strip("/").split("/"):
            case "POST", ["sessions"]:
                session = {"id": str(uuid4()), "tenant_id": str(uuid4()), "start_time": _THEN}
                session |= {"reference_dataset_id": self.dataset} | body
                self.sessions[session["id"]] = session
                return 200, session
            case _, ["sessions", id]:
                return 200, self.sessions[id]
            case "GET", ["sessions"]:
                return 200, [s for s in self.sessions.values() if [s["name"]] == query.get("name")]
            case "POST", ["runs"]:
                self.runs[body["id"]] = {key: body[key] for key in body.keys() - {"attachments"}}
            case "PATCH", ["runs", id]:
                self.runs[id] |= {key: value for key, value in body.items() if value}
            case "POST", ["runs", "query"]:
                names = [self.sessions[id]["name"] for id in body["session"]]
                runs = [run for run in self.runs.values() if run.get("session_name") in names]
                return 200, {"runs": runs, "cursors": {}}
            case "GET", ["examples"]:
                examples = [
                    e.model_dump(mode="json", exclude={"attachments"}) for e in self.examples
                ]
                return 200, examples[int(query.get("offset", [0])[0]) :]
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
