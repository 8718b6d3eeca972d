"""An emulated PC for tests that boot without the framewalk command, and that look at its screen."""

import functools
import gzip
import json
import re
import socket
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from harness import BUILD, PATIENCE, eventually

FONTS = [f"/usr/share/consolefonts/{part}-TerminusBoldVGA16.psf.gz"
         for part in ("Uni2", "FullGreek")]
GDB_SOCKET = "-gdb unix:gdb.socket,server=on,wait=off"
EXIT_DEVICE = "-device isa-debug-exit,iobase=0xf4,iosize=4"
CONTROL_PICTURES = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"


def kernel(arch):
    return BUILD / f"kernel-{arch}.elf"


@functools.cache
def glyphs():
    """From the 16 bytes of a glyph to its character. Of two that look alike, the lower wins."""
    pairs = []
    for path in FONTS:
        font = gzip.decompress(Path(path).read_bytes())
        table = font[4 + 512 * 16:].decode("utf-16-le").split("\uffff")
        pairs += [(min(names), font[4 + 16 * i:20 + 16 * i]) for i, names in enumerate(table[:512])
                  if names]
    return {glyph: name for name, glyph in sorted(pairs, reverse=True)} | {bytes(16): " "}


@functools.cache
def read_cell(dots):
    """The character that 8 by 16 shades show."""
    shades = sorted(set(dots))
    if len(shades) != 2:
        return " " if len(shades) == 1 else "\ufffd"
    bits = int("".join(str(shades.index(dot)) for dot in dots), 2).to_bytes(16, "big")
    return glyphs().get(bits) or glyphs().get(bytes(b ^ 255 for b in bits), "\ufffd")


def read_pixels(image):
    """The text on a framebuffer. A cell that is not exactly a glyph of the font reads as U+FFFD."""
    scale = min(image.width // 640, image.height // 400)
    columns, rows = image.width // (8 * scale), image.height // (16 * scale)
    left, top = image.width % (8 * scale) // 2, image.height % (16 * scale) // 2
    grid = image.crop((left, top, left + columns * 8 * scale, top + rows * 16 * scale))
    dots = grid.reduce(scale).convert("L")

    # A strip one cell wide has each cell's bytes in one piece.
    strips = [dots.crop((8 * x, 0, 8 * x + 8, 16 * rows)).tobytes() for x in range(columns)]
    return ["".join(read_cell(strip[128 * y:128 * y + 128]) for strip in strips).rstrip()
            for y in range(rows)]


class Pc:
    """A running QEMU. `words` is its hardware, split at spaces, and `more` is taken as it is."""

    def __init__(self, folder, words, *more, arch="x86_64", serial=True):
        self.folder = folder
        keys, their_keys = socket.socketpair()
        monitor, their_monitor = socket.socketpair()
        command = [f"qemu-system-{arch}", "-nodefaults", "-display", "none", "-no-reboot",
                   "-chardev", f"socket,id=monitor,fd={their_monitor.fileno()}",
                   "-mon", "monitor,mode=control", *words.split(), *map(str, more)]
        if serial:
            command += ["-chardev", f"socket,id=serial,fd={their_keys.fileno()}",
                        "-serial", "chardev:serial"]
        with their_keys, their_monitor, open(folder / "qemu.log", "w") as messages:
            self.process = subprocess.Popen(
                ["timeout", str(4 * PATIENCE), *command], cwd=folder, stdin=subprocess.DEVNULL,
                stderr=messages, pass_fds=[their_keys.fileno(), their_monitor.fileno()])
        self.line, self.received = keys, b""
        monitor.settimeout(PATIENCE)
        with monitor:
            self.monitor = monitor.makefile("rw")
        self.greeted = False

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.line.close()
        self.monitor.close()

    def ask(self, command, **arguments):
        """One command of QEMU's machine protocol."""
        if not self.greeted:
            self.greeted = True
            self.ask("qmp_capabilities")
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor,
              flush=True)
        for line in self.monitor:
            answer = json.loads(line)
            assert "error" not in answer, answer
            if "return" in answer:
                return answer["return"]
        raise AssertionError(f"QEMU is gone: {self.last_words()}")

    def last_words(self):
        return (self.folder / "qemu.log").read_text() + self.received.decode(errors="replace")

    def wait_for(self, text):
        """Everything from the serial port so far, once that holds `text`. None: until QEMU ends."""
        self.line.settimeout(PATIENCE)
        while text is None or text.encode() not in self.received:
            try:
                chunk = self.line.recv(65536)
            except TimeoutError:
                pytest.fail(f"silence after:\n{self.last_words()[-3000:]}")
            except ConnectionResetError:
                chunk = b""
            if not chunk:
                assert text is None, f"no {text!r} in:\n{self.last_words()[-3000:]}"
                break
            self.received += chunk
        return self.received.decode(errors="replace").replace("\r\n", "\n")

    def drain(self):
        """An unread serial port would hold the kernel up."""
        self.line.setblocking(False)
        try:
            while chunk := self.line.recv(65536):
                self.received += chunk
        except BlockingIOError:
            pass

    def type(self, text):
        self.line.sendall(text.encode())

    def press(self, *keys):
        """Keys by QEMU's names, such as "pgup" or "shift-a". Each goes down and up at once, so that
        no pause makes it repeat. A PS/2 keyboard holds four of them until the PC reads on."""
        for key in keys:
            parts = key.split("-")
            moves = [(part, True) for part in parts] + [(part, False) for part in parts[::-1]]
            self.move_keys(moves)

    def move_keys(self, moves):
        """Each move is a key, and whether it goes down."""
        self.ask("input-send-event", events=[
            {"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": key}}}
            for key, down in moves])

    def monitor_command(self, line):
        return self.ask("human-monitor-command", **{"command-line": line})

    def registers(self):
        found = re.findall(r"(\w+)=([0-9a-f]+)\b", self.monitor_command("info registers"))
        return {name: int(value, 16) for name, value in found}

    def memory(self, address, size):
        self.ask("pmemsave", val=address, size=size, filename="memory.bin")
        return (self.folder / "memory.bin").read_bytes()

    def picture(self):
        self.ask("screendump", filename="screen.ppm")
        with Image.open(self.folder / "screen.ppm") as image:
            return image.copy()

    def text_mode_rows(self):
        codes = self.memory(0xB8000, 80 * 25 * 2)[::2]
        text = codes.decode("cp437").translate(dict(enumerate(CONTROL_PICTURES)))
        return [text[i:i + 80].rstrip() for i in range(0, len(text), 80)]

    def screen(self):
        """The rows on the screen. In text mode, a cell whose pixels disagree reads as U+FFFD."""
        self.drain()
        image = self.picture()
        if image.size != (720, 400):
            return read_pixels(image) if image.width >= 640 and image.height >= 400 else []

        def checked(character, x, y):
            inked = len(image.crop((9 * x, 16 * y, 9 * x + 9, 16 * y + 16)).getcolors()) > 1
            return character if inked == (character not in " █") else "\ufffd"

        return ["".join(checked(c, x, y) for x, c in enumerate(row.ljust(80))).rstrip()
                for y, row in enumerate(self.text_mode_rows())]

    def wait_for_screen(self, text):
        return eventually(self.screen, lambda rows: any(text in row for row in rows)
                          and not any("\ufffd" in row for row in rows))

    def gdb(self, arch, *commands):
        """Runs GDB's commands on a PC that was started with GDB_SOCKET, and lets it go on."""
        eventually((self.folder / "gdb.socket").exists)
        # After `detach` the kernel could end QEMU while GDB is still talking to it.
        script = ["target remote gdb.socket", *commands, "delete", "disconnect"]
        (self.folder / "script.gdb").write_text("\n".join(script) + "\n")
        result = subprocess.run(["gdb", "-nx", "-batch", "-x", "script.gdb", kernel(arch)],
                                cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode == 0, result.stdout + result.stderr
        self.ask("cont")
        return result.stdout


@pytest.fixture(params=["i386", "x86_64"])
def arch(request):
    return request.param


@pytest.fixture
def start_pc(tmp_path_factory):
    """Makes a Pc, which is switched off after the test."""
    started = []

    def start(*args, image=None, **options):
        folder = tmp_path_factory.mktemp("pc")
        if image:
            (folder / "boot.iso").symlink_to(image)
        started.append(Pc(folder, *args, **options))
        return started[-1]

    yield start
    for pc in started:
        pc.close()


@pytest.fixture
def boot(start_pc, arch):
    """Boots the kernel as `qemu -kernel` does."""
    return lambda words="", options="", **more: start_pc(
        words, "-kernel", kernel(arch), "-append", options, arch=arch, **more)


@pytest.fixture
def plug_in(start_pc):
    """Boots an image. The hardware must hold one of the drives in image.py."""
    return lambda image, *hardware, **options: start_pc(*hardware, image=image, **options)
