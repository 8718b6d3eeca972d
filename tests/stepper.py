"""`framewalk step` on a pseudo-terminal, read through a terminal emulator.

The tests, the benchmark and the README's screenshot all drive the stepper from here.
"""

import fcntl
import os
import re
import select
import socket
import struct
import subprocess
import termios
import time

import pyte

from harness import COMMAND, PATIENCE, environment
from pc import Pc

END_OF_UPDATE = b"\x1b[?2026l"
UP, DOWN, RIGHT, LEFT = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
HOME, END, PAGE_UP, PAGE_DOWN = "\x1b[H", "\x1b[F", "\x1b[5~", "\x1b[6~"
ENTER, ESCAPE, BACKSPACE = "\r", "\x1b", "\x7f"


class Screen(pyte.Screen):
    """pyte takes a bright colour as bold, and keeps that for the colours that follow."""

    def select_graphic_rendition(self, *codes):
        is_dim = any(30 <= code <= 37 for code in codes)
        super().select_graphic_rendition(*codes, *[22] * is_dim)


class Stepper:
    def __init__(self, *args, columns=80, rows=24, env=None, cwd=None,
                 until=r"step \d+/|lab 1 of"):
        self.line, self.their_line = os.openpty()
        self.screen = Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.set_size(columns, rows)
        self.modes_before = termios.tcgetattr(self.their_line)
        self.received = self.unread = b""
        self.seconds = 0.0  # from the latest key to the last byte of its answer
        self.process = subprocess.Popen(
            ["setsid", "--ctty", COMMAND, "step", f"--timeout={PATIENCE}", *map(str, args)],
            env=environment(env), cwd=cwd,
            stdin=self.their_line, stdout=self.their_line, stderr=self.their_line)
        try:
            self.wait_for(until)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.terminate()
        self.process.wait()
        os.close(self.line)
        os.close(self.their_line)

    def set_size(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.line, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def read_update(self):
        """Takes bytes up to the end of the next picture, and returns them."""
        start = time.monotonic()
        while END_OF_UPDATE not in self.unread:
            if select.select([self.line], [], [], 0.5)[0]:
                self.unread += os.read(self.line, 65536)
            else:
                is_alive = self.process.poll() is None and time.monotonic() < start + PATIENCE
                assert is_alive, f"no picture came, only {self.unread!r}, after:\n{self.text}"
        self.seconds = time.monotonic() - start
        update, _, self.unread = self.unread.partition(END_OF_UPDATE)
        update += END_OF_UPDATE
        self.received += update
        self.stream.feed(update)
        return update

    def wait_for(self, pattern):
        while not re.search(pattern, self.text):
            self.read_update()

    def send(self, text):
        os.write(self.line, text.encode())

    def press(self, *keys):
        """Each key is answered by one picture. Returns the bytes of the last."""
        update = b""
        for key in keys:
            self.send(key)
            update = self.read_update()
        return update

    def go_to(self, place):
        self.press("g", *str(place), ENTER)

    def quit(self, key="q"):
        """Returns the exit status."""
        self.send(key)
        status = self.process.wait(PATIENCE)
        self.received += self.unread
        while select.select([self.line], [], [], 0)[0]:
            self.received += os.read(self.line, 65536)
        return status

    @property
    def rows(self):
        """Unlike pyte's own `display`, this is quick. A wide character's second cell is empty."""
        buffer, columns = self.screen.buffer, range(self.screen.columns)
        return ["".join([buffer[y][x].data for x in columns]).rstrip()
                for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def words(self):
        """The text with its line breaks and runs of spaces made single spaces."""
        return " ".join(self.text.split())

    @property
    def cells(self):
        """Every character with its colours. The ink of a space does not show."""
        buffer, columns = self.screen.buffer, range(self.screen.columns)
        return [[(cell.data, cell.bg.replace("default", "black"),
                  cell.data != " " and (cell.fg, cell.bold))
                 for cell in (buffer[y][x] for x in columns)] for y in range(self.screen.lines)]

    @property
    def step(self):
        return int(re.search(r"step (\d+)/", self.rows[0])[1])

    @property
    def total(self):
        return int(re.search(r"step \d+/(\d+)", self.rows[0])[1])


class Window(Pc):
    """The VGA screen and PS/2 keyboard of a stepper that was started with OPTIONS in `folder`."""

    OPTIONS = {"FRAMEWALK_QEMU_OPTIONS": "-vga std -qmp unix:monitor,server=on,wait=off"}

    def __init__(self, folder):
        self.folder, self.greeted = folder, False
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(folder / "monitor"))
            monitor.settimeout(PATIENCE)
            self.monitor = monitor.makefile("rw")

    def drain(self):
        """The serial line is the stepper's to read."""
