from svmviz.live.clock import work_time


def test_the_clock_can_time_a_solve_that_takes_under_a_millisecond():
    def tick():
        began = work_time()
        while (now := work_time()) == began:
            pass
        return now - began

    assert min(tick() for _ in range(20)) < 1e-4
