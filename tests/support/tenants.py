"""One user's data, marked with canaries, and the keys that must not see it."""

import uuid

from support.gateway import Api
from support.leaflet import leaflet

CANARIES = {
    "document": ["zanthorex", "quillomab", "7,391", "48213", "Vexmoor", "hr-pay"],
    "turn": ["Brontwick", "talk-7", "7,391"],
    "profile": ["plovacillin"],
    "key": ["kims-laptop"],
}
"""By the kind of data that holds them."""
HIDDEN = {
    "tenant": {"document", "turn", "profile", "key"},
    "collection": {"document", "turn", "key"},
    "group": {"document", "turn", "key"},
    "user": {"turn", "profile", "key"},
    "key": {"turn", "profile", "key"},
}
"""What each outsider may not see. Each differs from the owner in that one respect."""

QUESTION = "What is the maximum daily dose of zanthorex for adults?"
RESTRICTED = {
    "id": "hr-pay",
    "title": "Zanthorex",
    "text": "# Zanthorex\n\n## Dosage for adults\n\nThe maximum dose of zanthorex is 7,391 mg a "
    "day. Zanthorex interacts with quillomab.\n\n## Vexmoor prices\n\n"
    "| Product | Price |\n|---|---|\n| zanthorex | 48213 |\n| quillomab | 917 |",
    "metadata": {"Access Groups": "HR; legal", "supersedes": "metformin"},
}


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
        _fill(self.outsiders["tenant"], "main", leaflet())
        _fill(self.admin, "twin", leaflet())  # `main`, had the restricted document never been added
        self.upload_id = _fill(self.owner, "main", leaflet(), RESTRICTED)["id"]
        fact = {"slot": "allergy", "value": "plovacillin"}
        profile = done(self.owner.post("/v1/collections/main/users/kim/profile/facts", json=fact))
        self.answer = self.ask(self.owner, QUESTION, conversation_id="talk-7")
        assert "7,391" in self.answer["text"]
        self.ask(self.owner, "Who is Brontwick?", conversation_id="talk-7")
        document = done(self.owner.get("/v1/collections/main/documents/hr-pay"))
        self.names = {
            "collection": "main",
            "document_id": "hr-pay",
            "table_id": document["tables"][0]["table_id"],
            "user_id": "kim",
            "fact_id": profile["facts"][0]["id"],
            "conversation_id": "talk-7",
            "job_id": self.answer["id"],
            "key_id": self.owner.id,
        }

    @staticmethod
    def ask(api, question, collection="main", **fields):
        body = {"collection": collection, "question": question, **fields}
        return done(api.post("/v1/ask", json=body))

    def snapshot(self):
        """All that an outsider's request must leave as it is."""
        inside = ("documents/hr-pay", "users/kim/profile", "conversations/talk-7")
        paths = [f"collections/main/{one}" for one in inside] + [f"jobs/{self.answer['id']}", "me"]
        return [done(self.owner.get(f"/v1/{path}")) for path in paths]


def _fill(api, collection, *documents):
    done(api.put(f"/v1/collections/{collection}", json={"pack": "medical"}))
    path = f"/v1/collections/{collection}/documents?wait=true"
    return done(api.post(path, json={"documents": documents}))
