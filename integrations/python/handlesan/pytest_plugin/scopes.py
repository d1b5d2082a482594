"""Puts a scope around each test, and decides which of the handles that it leaves are its own."""

from __future__ import annotations

import functools
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from .. import _shim
from . import binding, holders, references, shared
from .accepted import AcceptedFunctions
from .allowance import Allowance
from .binding import Handle
from .failing import Ending, Failing

if TYPE_CHECKING:
    # pytest 7 does not export this type.
    from _pytest.fixtures import FixtureDef


class Scopes:
    """With no `failing`, as for plain `-p pytest_handlesan`, findings go only to the run's report.
    """

    def __init__(self, config: pytest.Config, failing: Failing | None) -> None:
        self._tests = binding.tests()
        self._failing = failing
        self._accepted = AcceptedFunctions(config)
        self._frames_of = functools.lru_cache(maxsize=None)(binding.frames_of)
        self._wider_fixtures: set[FixtureDef[object]] = set()
        self._is_open = False
        self._ran_to_end = False
        self._tearing_down: pytest.Item | None = None  # until a wider fixture's turn comes
        self._early_ending: Ending | None = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Iterator[None]:
        self._tests.begin(_shim.encode(item.nodeid))
        self._is_open = self._ran_to_end = True
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        problem = Allowance(item).problem
        if problem:
            pytest.fail(problem, pytrace=False)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: FixtureDef[object]) -> Iterator[None]:
        """A wider fixture is set up within the first test that wants it, and torn down within the
        last. Finalizers run in reverse, so these two lie around the fixture's own."""
        if fixturedef.scope == "function":
            yield
            return
        self._wider_fixtures.add(fixturedef)
        fixturedef.addfinalizer(self._tests.resume)
        self._tests.pause()
        yield
        self._tests.resume()
        fixturedef.addfinalizer(self._before_wider_teardown)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Iterator[None]:
        self._tearing_down = item
        yield
        self._tearing_down = None

    def _before_wider_teardown(self) -> None:
        """A test that has left a handle in a wider fixture ends here, before the fixture releases
        it. Otherwise it would pass whenever it is the last, as when someone runs it alone."""
        item, self._tearing_down = self._tearing_down, None
        if item and self._is_open and self._has_left_any_in_wider_fixture(item):
            self._early_ending = self._end_scope(item)
        self._tests.pause()

    def _wider_values(self) -> list[object]:
        return [each.cached_result[0] for each in self._wider_fixtures if each.cached_result]

    def _has_left_any_in_wider_fixture(self, item: pytest.Item) -> bool:
        handles = self._own_handles()
        if not handles:
            return False
        values = self._wider_values()
        # pytest still has the values of the test's own fixtures, which may be those same objects.
        held = holders.Held([*values, getattr(item, "funcargs", None)])
        return any(held.holder_of(handle) in range(len(values)) for handle in handles)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo or not self._is_open:
            return
        report: pytest.TestReport = outcome.get_result()
        self._ran_to_end &= report.passed
        ending = self._end(item) if report.when == "teardown" else None
        if self._failing:
            self._failing.take_report(item, report, ending)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        yield
        if self._is_open:  # Ctrl-C or pytest.exit() has cut the test short
            self._ran_to_end = False
            self._end(item)
            if self._failing:
                self._failing.log_held_report(item)

    def _own_handles(self) -> list[Handle]:
        """The test's live handles. On the way it ignores those that the ini file accepts, and a
        wider fixture's too, since that may be the first to ask for a shared object."""
        own = []
        for handle in binding.alive():
            if self._accepted and self._accepted.match(self._frames_of(handle.site)):
                self._tests.ignore(handle)
            elif handle.scope:
                own.append(handle)
        return own

    def _handles_left_by(self, item: pytest.Item) -> list[Handle]:
        handles = self._own_handles()
        if handles:
            for _ in references.release_in_steps(item):
                handles = self._own_handles()
                if not handles:
                    break
        if handles:
            held = holders.Held(references.lasting_records(item))
            for handle in handles:
                if held.holder_of(handle) is not None:
                    self._tests.ignore(handle)
            handles = self._own_handles()
        return handles

    def _set_shared_apart(
        self, handles: list[Handle], keepers: shared.Keepers, ending: Ending
    ) -> list[Handle]:
        """Returns the handles that are not of a shared object."""
        sites = {handle.site for handle in handles}
        makers = {site: keepers.find(self._frames_of(site)) for site in sites}
        own = []
        for handle in handles:
            maker = makers[handle.site]
            keeper = maker or keepers.cache_of(handle)
            if keeper and self._accepted.match(keeper.frames):
                self._tests.ignore(handle)
            # A project's own cache that holds on to what a test gave it is that project's leak.
            elif not keeper or not (maker or keeper.is_installed):
                own.append(handle)
            # Without --handlesan it stays in the test's scope, whose name stored fingerprints hash.
            elif self._failing:
                name = self._accepted.name_of(keeper.to_accept)
                scope = self._tests.move(handle, _shim.encode(name))
                ending.shared[scope] = self._accepted.advice(name)
        return own

    def _advice(self, item: pytest.Item, keepers: shared.Keepers, left: list[Handle]) -> str:
        """The line that accepts the handles, if a function other than the test may keep them."""
        keeper = keepers.cache_of(left[0])
        if keeper:
            line = self._accepted.advice(self._accepted.name_of(keeper.to_accept))
            name = keeper.function.function
            return f"\nOnly the cache of {name} holds it. To accept that, {line}"
        frames = self._frames_of(left[0].site)
        names = [frame.function for frame in frames]
        test = getattr(item, "originalname", None)
        helper = frames[names.index(test, 1) - 1] if test in names[1:] else None
        # A constructor or a lambda is no place where an object is kept.
        if not helper or helper.function.startswith(("__", "<")):
            return ""
        line = self._accepted.advice(self._accepted.name_of(helper))
        return f"\nIf {helper.function} keeps them for later tests, {line}"

    def _end(self, item: pytest.Item) -> Ending:
        self._is_open = False
        ending, self._early_ending = self._early_ending, None
        return ending or self._end_scope(item)

    def _end_scope(self, item: pytest.Item) -> Ending:
        ending = Ending()
        left = self._handles_left_by(item)
        if left:
            keepers = shared.Keepers(self._wider_values())
            left = self._set_shared_apart(left, keepers, ending)
            allowance = Allowance(item)
            # A test that stopped half way has skipped its releases, and its traceback is kept.
            excused, left = allowance.divide(left) if self._ran_to_end else (left, [])
            for handle in excused:
                self._tests.ignore(handle)
            if left:
                ending.advice = allowance.advice(left) + self._advice(item, keepers, left)
        ending.scopes = {self._tests.end(), *(handle.scope for handle in left)} - {0}
        binding.checkpoint()
        return ending
