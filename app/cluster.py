"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from dripstone.events.errors import InputError

CONNECT_SECONDS = 10


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many workers are behind it."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a `cluster` needs the cluster extra: pip install "dripstone[cluster]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not (workers := len(client.nthreads())):
            raise InputError(f"the scheduler at {address} has no workers; start one with: dask worker {address}")
        # Not pure: a result must never be reused, as the log may have been erased from since.
        yield client.get_executor(pure=False), workers
