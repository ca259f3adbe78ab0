import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from seqlvq import InputError
from seqlvq.threads import parallel_map, serial_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def inside():
    with serial_blas():
        return blas_threads()


def test_every_thread_can_make_blas_serial_and_the_limit_is_lifted_again():
    inside()
    before = blas_threads()
    with ThreadPoolExecutor(1) as other:
        assert inside() == other.submit(inside).result() == inside() == {1}
        assert blas_threads() == before
        with threadpool_limits(2):  # the program's own limits still act
            assert blas_threads() == {2}


def test_results_keep_their_order_and_errors_reach_the_caller():
    assert parallel_map(abs, range(0, -99, -1), 2) == list(range(99))
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda k: 1 / k, range(-50, 50), 2)
    with pytest.raises(InputError, match="n_jobs"):
        parallel_map(abs, [1], 0)


FORKING = """
import os, signal, threading
from threadpoolctl import threadpool_info
from seqlvq.threads import serial_blas

def churn():
    while True:
        with serial_blas():
            pass

with serial_blas():
    pass
limits = [pool["num_threads"] for pool in threadpool_info()]
threading.Thread(target=churn, daemon=True).start()
for _ in range(30):
    if not (child := os.fork()):
        signal.alarm(20)
        with serial_blas():
            pass
        os._exit([pool["num_threads"] for pool in threadpool_info()] != limits)
    assert os.waitpid(child, 0)[1] == 0
os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_child_forked_while_another_thread_trains_neither_hangs_nor_stays_limited():
    assert subprocess.run([sys.executable, "-c", FORKING], timeout=120).returncode == 0
