import errno
import sys
from unittest.mock import Mock

import pytest

from kinecue.cli.output import emit


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_on_any_system_is_the_error_that_click_ends_quietly_on(monkeypatch, code):
    with monkeypatch.context() as patched, pytest.raises(BrokenPipeError) as caught:
        patched.setattr(sys, "stdout", Mock(**{"buffer.write.side_effect": OSError(code, "closed")}))
        emit(["line"])
    assert caught.value.errno == errno.EPIPE
