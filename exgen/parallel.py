"""Long jobs: spread over the cores, with progress."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_CHUNK_SECONDS = 0.1
# Less work than this is over before the workers would have started.
_WORTHWHILE_SECONDS = {"fork": 0.15, "spawn": 3.0}
_MOST_WORKERS = 61  # the limit on Windows
_worker_state: list[Any] = []


def all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


@dataclass(frozen=True)
class Runner:
    """With more than one worker, a script needs the `if __name__ == "__main__"` guard."""

    workers: int = 1
    progress: Callable[[str, int, int], None] | None = None
    """Called with the name of the job, the items done and their total."""

    def map(
        self,
        job: str,
        function: Callable[[_Shared, _Item], _Result],
        shared: _Shared,
        items: Sequence[_Item],
        seconds_each: float,
    ) -> Generator[_Result, None, None]:
        """`function(shared, item)` for each item, in order. Each worker gets `shared` once."""
        method = _start_method()
        if self.workers > 1 and seconds_each * len(items) > _WORTHWHILE_SECONDS[method]:
            results = self._pooled(method, function, shared, items, seconds_each)
        else:
            results = map(partial(function, shared), items)
        for done, result in enumerate(results, 1):
            if self.progress:
                self.progress(job, done, len(items))
            yield result

    def _pooled(
        self, method: str, function: Any, shared: Any, items: Sequence[Any], seconds_each: float
    ) -> Iterator[Any]:
        # Late: every command imports this module, and few need a pool.
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(self.workers, get_context(method), _start, (function, shared))
        try:
            yield from pool.map(_run, items, chunksize=max(1, int(_CHUNK_SECONDS / seconds_each)))
        finally:
            pool.shutdown(cancel_futures=True)


def _start_method() -> str:
    """Forking saves each worker its imports, but is safe only without threads, such as Typst's."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return "fork" if is_safe and "typst" not in sys.modules else "spawn"


def _start(function: Any, shared: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interruption, once
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork would have the parent's handler
    _worker_state[:] = function, shared
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    function, shared = _worker_state
    return function(shared, item)
