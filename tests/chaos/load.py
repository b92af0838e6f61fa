"""Clients that behave as the manual tells them to: they resend with a key, or come back by id."""

import contextlib
import itertools
import uuid

import httpx

from support.stack import until

DOSES = {"metformin": "2,550", "ibuprofen": "3,200", "naproxen": "1,500", "sertraline": "200"}


def leaflets():
    text = "# {}\n\n## Dosage for adults\n\nThe maximum dose is {} mg a day."
    return [
        {"id": drug, "title": drug.title(), "text": text.format(drug.title(), dose)}
        for drug, dose in DOSES.items()
    ]


class Load:
    """Few texts, so the local models' memos are warm. Most questions still miss the cache."""

    def __init__(self, rig):
        self._rig, self._numbers = rig, itertools.count()
        self.leaflets, self.notes = rig.collection(*leaflets()), rig.collection()

    def ask(self):
        """The answer, which is checked. Every other client waits, and the rest poll."""
        number = next(self._numbers)
        drug = list(DOSES)[number % len(DOSES)]
        body = {
            "collection": self.leaflets,
            "question": f"What is the maximum daily dose of {drug} for adults?",
            "options": {"threshold": 0.5 + number / 1e8} if number % 5 else {},
            "user_id": f"user{number % 7}" if number % 3 == 0 else None,
        }
        if number % 2:
            answer = self._persist("POST", "/v1/ask", body)
        else:
            answer = self._collect(self._persist("POST", "/v1/ask?wait=false", body))["answer"]
        right = f"The maximum dose is {DOSES[drug]} mg a day."
        assert (answer["status"], answer["text"], answer["notices"]) == ("answered", right, [])
        return answer

    def upload(self, count=10):
        """The ids of the documents, once they are indexed. Each id is a word in its text."""
        names = [f"shelf{next(self._numbers)}x" for _ in range(count)]
        body = {"documents": [{"id": name, "text": f"The {name} holds tea."} for name in names]}
        job = self._collect(self._persist("POST", f"/v1/collections/{self.notes}/documents", body))
        assert [one["state"] for one in job["documents"]] == ["ready"] * count
        return names

    def _collect(self, job):
        job = self._persist("GET", f"/v1/jobs/{job['id']}?wait=true")
        assert job["state"] == "done", job
        return job

    def _persist(self, method, path, body=None):
        headers = {"Idempotency-Key": uuid.uuid4().hex}

        def send():
            with contextlib.suppress(httpx.TransportError):
                response = self._rig.http.request(method, path, json=body, headers=headers)
                assert response.is_success, response.text
                return response.json()

        return until(send, 600)
