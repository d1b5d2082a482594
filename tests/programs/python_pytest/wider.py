"""Each test here is the last to use a wider fixture, whose teardown releases all that it holds."""

from __future__ import annotations

from collections.abc import Iterator

import pytest
from owners import Context


@pytest.fixture(scope="class")
def of_class() -> Iterator[list[Context]]:
    kept = [Context()]
    yield kept
    kept.clear()


@pytest.fixture(scope="session")
def of_session() -> list[Context]:
    return []


@pytest.fixture
def own() -> Context:
    return Context()


class TestFaulty:
    def test_bad_in_class(self, of_class: list[Context]) -> None:
        of_class.append(Context())


class TestFaultyWithOwnFixture:
    def test_bad_with_own_fixture(self, of_class: list[Context], own: Context) -> None:
        of_class.append(own)


class TestCorrect:
    def test_good_takes_it_back(self, of_class: list[Context], own: Context) -> None:
        of_class.append(own)
        of_class.pop()


class TestMarked:
    @pytest.mark.handlesan_allow(1)
    def test_good_is_allowed(self, of_class: list[Context]) -> None:
        of_class.append(Context())


def test_bad_in_session(of_session: list[Context]) -> None:
    of_session.append(Context())
