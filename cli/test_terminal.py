"""Runs a command on a terminal of its own."""

import os
import pty
import re
import signal
import subprocess


class Screen:
    """Follows the cursor movements that a live display uses."""

    def __init__(self, written):
        self.written = written
        self.lines, row, column = [""], 0, 0
        for escape, count, order, letter in re.findall(r"(\x1b\[([\d;]*)(\w))|(.)", written, re.DOTALL):
            if order == "A":
                row -= int(count)
            elif order in ("J", "K"):
                self.lines[row] = self.lines[row][:column]
                if order == "J":
                    del self.lines[row + 1 :]
            elif letter == "\r":
                column = 0
            elif letter == "\n":
                row += 1
                self.lines += [""] * (row + 1 - len(self.lines))
            elif not escape:
                self.lines[row] = self.lines[row][:column].ljust(column) + letter + self.lines[row][column + 1 :]
                column += 1

    @property
    def left(self):
        return "\n".join(self.lines).strip()


def on_terminal(command, interrupt_at=None, **environment):
    """The exit code, and the screen that stderr went to. Once what it wrote matches `interrupt_at`, it gets Ctrl-C."""
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", **environment}
    written = b""
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        try:
            while chunk := os.read(ours, 4096):
                written += chunk
                if interrupt_at and re.search(interrupt_at, written.decode(errors="replace")):
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
        except OSError:
            pass  # The other end has closed.
    os.close(ours)
    return process.returncode, Screen(written.decode())
