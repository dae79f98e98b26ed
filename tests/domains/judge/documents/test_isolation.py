"""A fault of the file makes it unreadable; a fault of the machine raises; and reading can be stopped."""

import asyncio
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from processes import call, until
from small_files import endless_pdf, needs_libreoffice, pdf, picture_of, texts

from switch_domains.judge.documents import MachineError, isolation, limits
from switch_domains.judge.documents.formats import html
from switch_tasks import Stopped
from switch_tasks.toolkit.threads import in_thread

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def reader(read):
    """The one reader process, which the next file will go to."""
    isolation.close_readers()
    before = set(psutil.Process().children())
    read("first.pdf", pdf("First"))
    (process,) = set(psutil.Process().children()) - before
    return process


def at_work(process):
    start = process.cpu_times().user
    until(lambda: process.cpu_times().user > start + 0.1)


@pytest.mark.parametrize(("limit", "value", "named"), [("SECONDS", 1, "1 seconds"), ("MEMORY_BYTES", 1, "memory")])
def test_a_file_past_a_limit_is_unreadable_and_the_next_is_read(read, reader, monkeypatch, limit, value, named):
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, value)
        assert named in read("a.pdf", endless_pdf()).unreadable
    assert not reader.is_running()
    assert texts(read("b.pdf", pdf("Fine"))) == ["Fine"]


@pytest.mark.parametrize(("sent", "raised"), [(signal.SIGKILL, MachineError), (signal.SIGINT, Stopped)])
def test_a_reader_that_is_killed_says_nothing_about_the_file(read, reader, sent, raised):
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read, "a.pdf", endless_pdf())
        at_work(reader)
        reader.send_signal(sent)
        assert isinstance(reading.exception(), raised)


def test_an_idle_reader_that_died_is_replaced(read, reader):
    reader.kill()
    until(lambda: reader.status() == psutil.STATUS_ZOMBIE)
    assert texts(read("b.pdf", pdf("Fine"))) == ["Fine"]


async def test_cancelling_stops_the_reader(read, reader):
    reading = asyncio.create_task(in_thread(read, "a.pdf", endless_pdf()))
    await asyncio.to_thread(at_work, reader)
    reading.cancel()
    await asyncio.to_thread(until, lambda: not reader.is_running(), limits.SECONDS / 2)
    assert reading.cancelled()


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("Words"))
    script = (
        "from switch_domains.judge.documents import read_document\nprint('Start')\nprint(read_document('a.pdf').text)"
    )
    (tmp_path / "script.py").write_text(script)
    assert call([sys.executable, "script.py"], cwd=tmp_path) == "Start\nWords\n"


@pytest.mark.parametrize(("script", "message"), [("kill -9 $$", "killed"), ("echo no data >&2; exit 1", "no data")])
def test_a_failing_tesseract_is_the_machines_fault(read, tmp_path, monkeypatch, script, message):
    (program := tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(MachineError, match=f"a.png.*Tesseract.*{message}"):
        read("a.png", picture_of("Words"))


def test_running_out_of_memory_is_the_machines_fault(read, in_process, monkeypatch):
    monkeypatch.setattr(html, "read", lambda source: bytes(2**62))
    with pytest.raises(MachineError, match="out of memory"):
        read("a.html", "Words")


@needs_libreoffice
def test_a_missing_or_full_temporary_folder_is_the_machines_fault(read, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(MachineError, match="TMPDIR"):
        patch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
        read("a.rtf", r"{\rtf1 Hello}")
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
    with pytest.raises(MachineError, match="TMPDIR"):
        read("a.rtf", r"{\rtf1 Hello}")
