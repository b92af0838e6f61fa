"""One user's data, marked with canaries, and the keys that must not see it."""

import time
import uuid

from sqlalchemy import select, update

from corrag.errors import Unavailable
from corrag.store.database import Database
from corrag.store.schema import jobs, revisions
from support.gateway import Api
from support.leaflet import leaflet

CANARIES = {
    "document": ["zanthorex", "quillomab", "7,391", "48213", "Vexmoor", "hr-pay"],
    "turn": ["Brontwick", "talk-7"],
    "profile": ["plovacillin"],
    "key": ["kims-laptop"],
    "parked": ["Okkervil"],
    "tuning": ["trial-zebu", "arm-ibex", "0.8317"],
}
"""By the kind of data that holds them."""
HIDDEN = {
    "tenant": {"document", "turn", "profile", "key", "parked", "tuning"},
    "collection": {"document", "turn", "key", "parked", "tuning"},
    "group": {"document", "turn", "key", "parked"},
    "user": {"turn", "profile", "key", "parked", "tuning"},
    "key": {"turn", "profile", "key", "parked", "tuning"},
}
"""What each outsider may not see. Each differs from the owner in that one respect."""

QUESTION = "What is the maximum daily dose of zanthorex for adults?"
CALIBRATION = {"threshold": 0.5, "score_weights": [1, 1, 1]}
EXPERIMENT = {"name": "x", "arms": [{"name": "a"}, {"name": "b"}]}
_TRIPLES = "\n\n## Links\n\n| subject | relation | object |\n|---|---|---|\n"
PUBLIC = leaflet(
    more=f"\n\n## Packs\n\n| Form | Count |\n|---|---|\n| tablet | 60 |\n| sachet | 14 |{_TRIPLES}"
    "| metformin | made by | Acme |"
)
RESTRICTED = {
    "id": "hr-pay",
    "title": "Zanthorex",
    "text": "# Zanthorex\n\n## Dosage for adults\n\nThe maximum dose of zanthorex is 7,391 mg a "
    "day. Zanthorex interacts with quillomab.\n\n## Vexmoor prices\n\n"
    "| Product | Price | Sales |\n|---|---|---|\n| zanthorex | 48213 | 3 |\n| quillomab | 917 | 5 |"
    f"{_TRIPLES}| zanthorex | competitor | quillomab |\n| quillomab | made by | Vexmoor |\n"
    "| Vexmoor | headquarters | Oslo |\n| Vexmoor | headquarters | Lima |",
    "metadata": {"Access Groups": "HR; legal", "supersedes": "metformin"},
}


def canaries(text, kinds, sent=""):
    """Those of these kinds in a text, which may repeat what was sent."""
    marks = (mark.lower() for kind in kinds for mark in CANARIES[kind])
    return {mark for mark in marks if mark in text.lower() and mark not in sent.lower()}


def done(response):
    assert response.is_success, response.text
    return response.json()


class World:
    """`owner` is kim's key, in the group `hr`. `names` fills the placeholders of a request."""

    def __init__(self, stack):
        first, tenant = Api(stack.url), f"t{uuid.uuid4().hex[:8]}"
        self.admin = first.make(role="admin", tenant=tenant, rate=0)
        self.owner = self.admin.make(role="write", user_id="kim", groups=["hr"], name="kims-laptop")
        self.outsiders = {
            "tenant": first.make(role="admin", tenant=f"{tenant}-rival"),
            "collection": self.admin.make(role="admin", collections=["twin"]),
            "group": self.admin.make(role="admin", groups=["sales", "h%", "h"]),
            "user": self.admin.make(role="write", user_id="lee", groups=["hr"]),
            "key": self.admin.make(role="write", groups=["hr"]),
        }
        _fill(self.outsiders["tenant"], "main", PUBLIC)
        _fill(self.admin, "twin", PUBLIC)  # `main`, had the restricted document never been added
        self.upload_id = _fill(self.owner, "main", PUBLIC, RESTRICTED)["id"]
        fact = {"slot": "allergy", "value": "plovacillin"}
        profile = done(self.owner.post("/v1/collections/main/users/kim/profile/facts", json=fact))
        self.answer = self.ask(self.owner, QUESTION, conversation_id="talk-7")
        assert "7,391" in self.answer["text"]
        self.ask(self.owner, "Who is Brontwick?", conversation_id="talk-7")
        document = done(self.owner.get("/v1/collections/main/documents/hr-pay"))
        rating = {"rating": 1, "comment": "Brontwick disagrees."}
        done(self.owner.put(f"/v1/answers/{self.answer['id']}/feedback", json=rating))
        self._tune()
        self._records = Database(f"sqlite:///{stack.data_dir / 'corrag.db'}")
        self.names = {
            "collection": "main",
            "document_id": "hr-pay",
            "table_id": document["tables"][0]["table_id"],
            "user_id": "kim",
            "fact_id": profile["facts"][0]["id"],
            "conversation_id": "talk-7",
            "job_id": self.answer["id"],
            "answer_id": self.answer["id"],
            "tuned": "tuned",
            "name": "trial-zebu",
            "key_id": self.owner.id,
            "parked_id": self._park(self.ask(self.owner, QUESTION)["id"]),
        }

    @staticmethod
    def ask(api, question, collection="main", **fields):
        body = {"collection": collection, "question": question, **fields}
        return done(api.post("/v1/ask", json=body))

    def snapshot(self):
        """All that an outsider's request must leave as it is."""
        inside = ("documents/hr-pay", "users/kim/profile", "conversations/talk-7")
        paths = [f"collections/main/{one}" for one in inside] + [f"jobs/{self.answer['id']}", "me"]
        paths.append(f"jobs/{self.names['parked_id']}")
        overseen = ("main/ratings", "tuned/calibration", "tuned/experiments")
        return [
            *(done(self.owner.get(f"/v1/{path}")) for path in paths),
            *(done(self.admin.get(f"/v1/collections/{path}")) for path in overseen),
        ]

    def table_handle(self):
        """What the agent's tools call the restricted document's first table."""
        query = select(revisions.c.id).filter_by(document_id="hr-pay")
        with self._records.read() as connection:
            return f"t{max(connection.scalars(query))}"

    def _tune(self):
        for api in (self.admin, self.outsiders["tenant"]):
            done(api.put("/v1/collections/tuned"))
        calibration = CALIBRATION | {"threshold": 0.8317}
        done(self.admin.put("/v1/collections/tuned/calibration", json=calibration))
        plan = EXPERIMENT | {"name": "trial-zebu", "arms": [{"name": "a"}, {"name": "arm-ibex"}]}
        done(self.admin.post("/v1/collections/tuned/experiments", json=plan))

    def _park(self, job_id):
        error = Unavailable("Okkervil kept stopping the indexer.").problem().model_dump()
        parked = {"state": "failed", "parked": time.time(), "error": error, "result": None}
        with self._records.write() as connection:
            connection.execute(update(jobs).filter_by(id=job_id).values(parked))
        return job_id


def _fill(api, collection, *documents):
    done(api.put(f"/v1/collections/{collection}", json={"pack": "medical"}))
    path = f"/v1/collections/{collection}/documents?wait=true"
    return done(api.post(path, json={"documents": documents}))
