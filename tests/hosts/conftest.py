import contextlib

import pytest
from harness.fleet import policy, stack
from harness.gitea import Gitea


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with contextlib.ExitStack() as cleanup:
        yield Gitea(tmp_path_factory.mktemp("gitea"), cleanup)


@pytest.fixture
def repo(gitea, tmp_path):
    repo = gitea.create(tmp_path / "work")
    repo.push(policy() | stack("alpha", "team"))
    return repo


@pytest.fixture
def https(gitea, tmp_path):
    return ["--git-ca-file", gitea.certificate, "--git-token-file", gitea.token(tmp_path / "token")]
