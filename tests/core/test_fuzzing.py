"""Whatever is read, only InputError comes out. tests/benchmarks/reading.py bounds the time."""

import os

import pytest

from core import advise
from core.errors import InputError
from core.logs.reading import parse_log
from core.search.compare import compare
from core.search.recording import parse_recording
from core.search.replay import Replay
from tests.support.fuzzing import damaged, good_logs

COUNT = int(os.environ.get("FUZZ_COUNT", "1200"))


def share_read(read, contents):
    outcomes = []
    for content in contents:
        try:
            read(content)
        except InputError:
            outcomes.append(False)
        except Exception as error:
            pytest.fail(f"{error!r} on {content[:3000]!r}")
        else:
            outcomes.append(True)
    return sum(outcomes) / len(outcomes)


def test_logs():
    assert (
        0.1
        < share_read(
            lambda content: repr(advise(parse_log(content))), damaged(good_logs(), COUNT, 0)
        )
        < 0.9
    )


def test_recordings(recording_file):
    contents = damaged([recording_file.read_bytes()], COUNT // 4, 0)
    assert share_read(lambda content: compare(Replay(parse_recording(content))), contents) < 0.5
