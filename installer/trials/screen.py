"""A virtual screen, and the program's window on it."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from installer.targets import run
from installer.trials.system import System, require

PATIENCE_SECONDS = 180
POLL_SECONDS = 0.02
COLOURS_OF_A_DRAWN_WINDOW = 300
GRAB = """
import sys
from PIL import ImageGrab
picture = ImageGrab.grab()
picture.save(sys.argv[1])
print(len(picture.getcolors(2**24)))
"""


def start_screen() -> None:
    """Its socket has no file, so it is private to this network namespace and reaches a chroot."""
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "unix", "-noreset"],
        stdout=subprocess.PIPE,
        text=True,
    )
    assert server.stdout
    os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"


def photograph_window(system: System, python: Path, picture: Path) -> float:
    """Gives the seconds until it showed. `python` has Pillow."""
    search = ["xdotool", "search", "--onlyvisible", "--name", "^mbdesk$"]
    start = time.perf_counter()
    program = subprocess.Popen(system.window_command(), cwd=system.home, stdin=subprocess.DEVNULL)

    def wait_for(what: str, happened: Callable[[], bool]) -> None:
        while not happened():
            require(time.perf_counter() - start < PATIENCE_SECONDS, f"{what} took too long")
            require(not program.poll(), "the program ended")
            time.sleep(POLL_SECONDS)

    def drawn() -> bool:
        return int(run(python, "-c", GRAB, picture)) > COLOURS_OF_A_DRAWN_WINDOW

    # xdotool also fails when another window vanishes as it looks, and is then asked again.
    wait_for(
        "opening the window", lambda: not subprocess.run(search, capture_output=True).returncode
    )
    seconds = time.perf_counter() - start
    time.sleep(3)  # The cases load after the window shows.
    wait_for("drawing the window", drawn)
    system.close_window(program)
    program.wait()
    return seconds
