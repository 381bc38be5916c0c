import signal

import pytest

from bridge.experiments.workers import Resources, run_jobs
from casebase.domain.errors import UserError


class DismissedAsItIsSent:
    def __reduce__(self):
        signal.raise_signal(signal.SIGTERM)
        return int, ()


def test_a_worker_that_is_dismissed_between_jobs_ends_at_once_and_quietly(capfd):
    with pytest.raises(UserError, match="a worker was killed"):
        list(run_jobs([DismissedAsItIsSent], Resources(1)))
    assert capfd.readouterr().err == ""
