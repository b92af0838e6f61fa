import uuid

import pytest
from sqlalchemy import create_engine

from corrag.store.database import Database
from support.gateway import gateway


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def stores(request, tmp_path_factory, redis_url):
    """The settings of a new database, and of Redis."""
    folder = tmp_path_factory.mktemp("gateways")
    url = f"sqlite:///{folder / 'corrag.db'}"
    if request.param == "postgresql":
        url_of, name = request.getfixturevalue("postgres"), f"t{uuid.uuid4().hex}"
        admin = create_engine(url_of("postgres"), isolation_level="AUTOCOMMIT")
        with admin.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        url = url_of(name)
    Database(url).migrate()
    return {"data_dir": folder, "database_url": url, "redis_url": redis_url}


@pytest.fixture(scope="package")
def first(stores):
    with gateway(**stores) as api:
        yield api


@pytest.fixture(scope="package")
def second(stores):
    """Another gateway on the same stores."""
    with gateway(**stores) as api:
        yield api


@pytest.fixture
def admin(first):
    """Of a new tenant, which has the collections `a` and `b`."""
    made = first.make(role="admin", tenant=f"t{uuid.uuid4().hex[:8]}", rate=0)
    for name in "ab":
        made.put(f"/v1/collections/{name}").raise_for_status()
    return made
