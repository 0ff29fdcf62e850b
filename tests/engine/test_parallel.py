import threading
import time

import pytest

from svmviz.engine.runtime import parallel
from svmviz.engine.runtime.parallel import in_parallel
from svmviz.engine.runtime.slices import finish

LARGE = 2000


@pytest.fixture(params=[1, 4], autouse=True)
def cores(request, monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: request.param)
    return request.param


def sleeping(slices, result, log=None):
    for _ in range(slices):
        time.sleep(0.002)
        if log is not None:
            log.append(threading.get_ident())
        yield
    if isinstance(result, Exception):
        raise result
    return result


def test_results_keep_their_order(cores):
    log = []
    assert finish(in_parallel((sleeping(20 - 3 * k, k, log) for k in range(6)), LARGE)) == list(range(6))
    assert (len(set(log)) > 1) == (cores > 1)


def test_the_first_error_in_order_is_raised():
    work = [sleeping(1, 0), sleeping(20, ValueError("slow")), sleeping(1, ValueError("quick"))]
    with pytest.raises(ValueError, match="slow"):
        finish(in_parallel(work, LARGE))


def test_nothing_runs_between_two_yields():
    log = []
    next(in_parallel([sleeping(1000, k, log) for k in range(4)], LARGE))
    steps = len(log)
    time.sleep(0.02)
    assert 0 < steps == len(log)


def test_small_problems_stay_on_the_calling_thread_and_nested_ones_end():
    log = []
    finish(in_parallel([sleeping(3, k, log) for k in range(4)], 10))
    assert set(log) == {threading.get_ident()}
    nested = (in_parallel([sleeping(2, k), sleeping(2, -k)], LARGE) for k in range(5))
    assert finish(in_parallel(nested, LARGE)) == [[k, -k] for k in range(5)]
