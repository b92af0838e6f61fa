import pytest

from cluster import compose


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A copy of the deployment's files, with a new .env."""
    folder = compose.copy_project(tmp_path_factory.mktemp("project"))
    compose.run(folder / "deploy/make-env", check=True)
    return folder


@pytest.fixture(scope="session")
def services(project):
    return compose.services(project)
