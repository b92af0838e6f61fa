"""Profiles and conversations."""

import contextlib
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.concurrency import run_in_threadpool

from corrag import routes, schemas
from corrag.errors import CorragError, InvalidInput, NotFound
from corrag.messages import Erase, Scope
from corrag.packs import Pack, load_pack
from corrag.packs.profile import Statement, apply, current, fact_from
from corrag.schemas.conversations import Conversation, ConversationSummary, Export
from corrag.schemas.memory import FactRequest, Profile
from corrag.store.conversations import Conversations
from corrag.store.profiles import Person, Profiles
from corrag_gateway.access import Asker, Caller
from corrag_gateway.backend import Backend, Services
from corrag_gateway.documents import Limit, Name, Offset
from corrag_gateway.questions import call

router = APIRouter(prefix="/collections/{collection}", tags=["memory"])

InPath = Annotated[schemas.Identifier, Path()]
Whose = Annotated[schemas.Identifier | None, Query(description="If absent, the key's own.")]
_PROFILE = "/users/{user_id:path}/profile"


@router.get(_PROFILE)
def get_profile(collection: Name, user_id: InPath, caller: Asker, backend: Services) -> Profile:
    """What holds now, in the slots of this collection's pack."""
    person, pack = _open(backend, caller, collection, user_id)
    known = Profiles(backend.database).facts(person, pack.slots)
    return Profile(facts=current(pack, known, datetime.now(UTC)), slots=list(pack.slots))


@router.delete(_PROFILE, status_code=204)
async def erase_user(collection: Name, user_id: InPath, caller: Asker, backend: Services) -> None:
    """Erase the user's facts, conversations, answers and cache entries, in every collection."""
    person, _ = await run_in_threadpool(_open, backend, caller, collection, user_id)
    await call(backend, caller.tenant, "erase", Erase(**vars(person)), routes.ERASE)


@router.get(f"{_PROFILE}/export")
def export_user(collection: Name, user_id: InPath, caller: Asker, backend: Services) -> Export:
    """All that is stored of the user, in every collection that the key may see."""
    person, pack = _open(backend, caller, collection, user_id)
    store, owner = Conversations(backend.database), caller.owner(user_id)
    slots, conversations = set(pack.slots), []
    for name, scope in _scopes(backend, caller).items():
        slots |= set(load_pack(scope.pack, backend.settings.packs_folder).slots)
        conversations += [
            Conversation(id=one.id, collection=name, turns=store.turns(scope, owner, one.id))
            for one in store.summaries(scope, owner)
        ]
    facts = Profiles(backend.database).facts(person, slots)
    return Export(user_id=person.user_id, facts=facts, conversations=conversations)


@router.post(f"{_PROFILE}/facts")
def add_fact(
    collection: Name, user_id: InPath, body: FactRequest, caller: Asker, backend: Services
) -> Profile:
    """State a fact. It takes the place of an earlier one on the same thing."""
    return _edit(backend, caller, collection, user_id, lambda known: known, body)


@router.put(f"{_PROFILE}/facts/{{fact_id}}")
def correct_fact(
    collection: Name,
    user_id: InPath,
    fact_id: InPath,
    body: FactRequest,
    caller: Asker,
    backend: Services,
) -> Profile:
    return _edit(backend, caller, collection, user_id, lambda known: _less(known, fact_id), body)


@router.delete(f"{_PROFILE}/facts/{{fact_id}}")
def delete_fact(
    collection: Name, user_id: InPath, fact_id: InPath, caller: Asker, backend: Services
) -> Profile:
    return _edit(backend, caller, collection, user_id, lambda known: _less(known, fact_id), None)


@router.get("/conversations")
def list_conversations(
    collection: Name,
    caller: Asker,
    backend: Services,
    user_id: Whose = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> list[ConversationSummary]:
    """The latest first."""
    scope, owner = caller.scope(backend, collection, {}), caller.owner(user_id)
    return Conversations(backend.database).summaries(scope, owner, offset, limit)


@router.get("/conversations/{conversation_id:path}")
def get_conversation(
    collection: Name,
    conversation_id: InPath,
    caller: Asker,
    backend: Services,
    user_id: Whose = None,
) -> Conversation:
    scope, owner = caller.scope(backend, collection, {}), caller.owner(user_id)
    turns = Conversations(backend.database).turns(scope, owner, conversation_id)
    return Conversation(id=conversation_id, collection=collection, turns=turns)


@router.delete("/conversations/{conversation_id:path}", status_code=204)
def delete_conversation(
    collection: Name,
    conversation_id: InPath,
    caller: Asker,
    backend: Services,
    user_id: Whose = None,
) -> None:
    """Its questions and answers go. Facts that it added to the profile stay."""
    scope, owner = caller.scope(backend, collection, {}), caller.owner(user_id)
    Conversations(backend.database).delete(scope, owner, conversation_id)


def _open(backend: Backend, caller: Caller, collection: str, user_id: str) -> tuple[Person, Pack]:
    person = Person(caller.tenant, caller.user(user_id) or user_id)
    pack = caller.collection(backend, collection).pack
    return person, load_pack(pack, backend.settings.packs_folder)


def _scopes(backend: Backend, caller: Caller) -> dict[str, Scope]:
    found = {}
    for one in backend.collections.describe(caller.tenant):
        with contextlib.suppress(CorragError):  # the key is not for this one
            found[one.name] = caller.scope(backend, one.name, {})
    return found


def _edit(
    backend: Backend,
    caller: Caller,
    collection: str,
    user_id: str,
    keep: Callable[[list[schemas.Fact]], list[schemas.Fact]],
    new: FactRequest | None,
) -> Profile:
    person, pack = _open(backend, caller, collection, user_id)
    if new and new.slot not in pack.slots:
        raise InvalidInput(f"slot: this collection's pack has {', '.join(pack.slots) or 'none'}.")
    stated = [Statement(fact_from(pack, new.slot, new.value.strip()), holds=True)] if new else []
    Profiles(backend.database).change(
        person, pack.slots, lambda known: apply(pack, keep(known), stated)
    )
    return get_profile(collection, user_id, caller, backend)


def _less(known: list[schemas.Fact], fact_id: str) -> list[schemas.Fact]:
    if all(one.id != fact_id for one in known):
        raise NotFound("The profile has no such fact.")
    return [one for one in known if one.id != fact_id]
