"""Keeps the workers busy with the rounds that are missing, and hands each back as it ends."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain, dropwhile, islice, takewhile
from threading import Event
from typing import NamedTuple, Self

from ...support.workers import cores
from .backends import Backend, RunOptions
from .computing import share_cores
from .experiment import Experiment
from .paid import PaidReplies, PaidReply
from .protocol import Pending
from .referee import RoundResult, referee
from .schedule import Fixture, schedule
from .series import Finished, Series
from .store import Store
from .warm import RunContext, dismiss

GIVE_UP_AFTER = 3  # rounds in a row that an entrant leaves pending


class _Job(NamedTuple):
    fixture: Fixture
    series: Series | None = None


@dataclass(eq=False)
class _Queue:
    """Jobs for one executor, which is handed only a `window` of them at a time."""

    executor: Executor
    window: int
    jobs: Iterator[_Job]
    is_here: bool = True  # in threads of this process


def _unfinished_series(experiment: Experiment, store: Store) -> list[list[Fixture]]:
    if not experiment.settings.series:
        return []
    series = defaultdict(list)
    for fixture in schedule(experiment):
        if fixture.series:
            series[fixture.series].append(fixture)
    return [fixtures for fixtures in series.values() if not all(map(store.has, fixtures))]


class Playing(ExitStack):
    """`pending` says, by entrant, why rounds were left. Leaving the context stops them all.

    Most rounds go to the backend's workers. A round with a language model only waits, and a series
    must keep hold of its contestants, so those are refereed by threads of this process. On a
    cluster, a model's lone rounds go to the workers too, as only they may reach its provider.
    """

    def __init__(
        self,
        experiment: Experiment,
        store: Store,
        context: RunContext,
        backend: Backend,
        how: RunOptions,
    ) -> None:
        super().__init__()
        self.pending: dict[str, str] = {}
        self._experiment, self._store, self._context = experiment, store, context
        self._backend, self._how = backend, how
        self._series = _unfinished_series(experiment, store)
        for fixtures in self._series:
            # A round after a gap was played with experience that the new instance will not have.
            store.drop(list(dropwhile(store.has, fixtures)))
        self._running: dict[Future[RoundResult], tuple[_Job, _Queue]] = {}
        self._in_a_row: Counter[str] = Counter()
        self._stop = Event()

    def __enter__(self) -> Self:
        local, at_once = self._how.workers or cores(), self._how.at_once
        self.callback(dismiss, self._context.run)  # again, for any that started meanwhile
        waiting, learning = self._threads(at_once), self._threads(local)
        self.callback(self._give_up)
        has_model = any(entrant.has_provider for entrant in self._experiment.entrants)
        models_here = has_model and not self._how.cluster
        lone = self._lone_rounds(models_here, waiting=True) if models_here else ()
        for_workers = self._lone_rounds(models_here, waiting=False)
        self._queues = [
            _Queue(self._backend.executor, self._backend.window, for_workers, is_here=False),
            _Queue(waiting, at_once, chain(self._first_rounds(waiting=True), lone)),
            _Queue(learning, local, self._first_rounds(waiting=False)),
        ]
        return self

    def _threads(self, count: int) -> Executor:
        sharing = partial(share_cores, self._backend.cores)
        return self.enter_context(ThreadPoolExecutor(count, initializer=sharing))

    def _give_up(self) -> None:
        self._stop.set()
        for job, _ in self._running.values():
            if job.series:
                job.series.close()
        dismiss(self._context.run)

    def _lone_rounds(self, models_here: bool, waiting: bool) -> Iterator[_Job]:
        for fixture in schedule(self._experiment):
            waits_here = models_here and fixture.waits_on_provider
            is_wanted = not fixture.series and waits_here == waiting
            if is_wanted and not self._is_hopeless(fixture) and not self._store.has(fixture):
                yield _Job(fixture)

    def _first_rounds(self, waiting: bool) -> Iterator[_Job]:
        for fixtures in self._series:
            if fixtures[0].waits_on_provider == waiting and not self._is_hopeless(fixtures[0]):
                stored = map(self._store.outcome, takewhile(self._store.has, fixtures))
                finished = [Finished(*outcome) for outcome in stored]
                series = Series(fixtures, finished, self._context, self._how.tell)
                yield _Job(fixtures[len(finished)], series)

    def _is_hopeless(self, fixture: Fixture) -> bool:
        return any(self._in_a_row[seat.entrant.name] >= GIVE_UP_AFTER for seat in fixture.seats)

    def rounds(self) -> Iterator[list[tuple[Fixture, RoundResult]]]:
        """As they end. Only a window of them is ever in memory."""
        while True:
            busy = Counter(queue for _, queue in self._running.values())
            for queue in self._queues:
                for job in islice(queue.jobs, queue.window - busy[queue]):
                    self._submit(job, queue)
            if not self._running:
                return
            ended = list(map(self._take, self._backend.ended(self._running)))
            for future, (job, queue) in list(self._running.items()):
                if not queue.is_here and self._is_hopeless(job.fixture) and future.cancel():
                    del self._running[future]
            yield [played for played in ended if played]

    def _submit(self, job: _Job, queue: _Queue) -> None:
        fixture, paid = job.fixture, self._paid_in(job.fixture, queue)
        if job.series:
            future = queue.executor.submit(job.series.play, fixture, paid)
        else:
            future = queue.executor.submit(referee, fixture, self._context, paid)
        self._running[future] = job, queue

    def _paid_in(self, fixture: Fixture, queue: _Queue) -> PaidReplies:
        if not fixture.waits_on_provider:
            return PaidReplies()
        stored = [PaidReply(*row) for row in self._store.replies(fixture)]
        if not queue.is_here:
            return PaidReplies(stored)
        return PaidReplies(stored, partial(self._store.add_reply, fixture), self._stop)

    def _take(self, future: Future[RoundResult]) -> tuple[Fixture, RoundResult] | None:
        """The round that has ended, unless it is left pending. A series then goes on."""
        (fixture, series), queue = self._running[future]
        played = self._result(future, fixture)
        del self._running[future]
        if series and played and (following := series.next_fixture):
            self._submit(_Job(following, series), queue)
        elif series:
            series.close()
        return (fixture, played) if played else None

    def _result(self, future: Future[RoundResult], fixture: Fixture) -> RoundResult | None:
        try:
            played = future.result()
        except Pending as left:
            self.pending[left.entrant] = left.reason
            self._in_a_row[left.entrant] += 1
            for reply in left.paid:
                self._store.add_reply(fixture, reply)
            return None
        except self._backend.lost:
            self.pending[fixture.seats[0].entrant.name] = "its round was lost with several workers"
            return None
        for seat in fixture.seats:
            self._in_a_row.pop(seat.entrant.name, None)
        return played
