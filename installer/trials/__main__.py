"""Tries the installers that are in dist/. Run it through installer/try.sh."""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from installer.build import PACKAGERS
from installer.targets import DIST, LINUX, WINDOWS, WORK, Target, emptied
from installer.trials.debian import Debian, clean_root
from installer.trials.scenario import ONLY_IN_EARLIER, Trial
from installer.trials.screen import start_screen
from installer.trials.system import require
from installer.trials.wine import WineExe, WineMsi
from mbdesk import __version__

SYSTEMS = {"deb": (Debian, LINUX), "exe": (WineExe, WINDOWS), "msi": (WineMsi, WINDOWS)}
EARLIER = WORK / "earlier"
# No network, private mounts, and whatever the trial starts ends with it.
ISOLATED = ("unshare", "--net", "--pid", "--mount-proc", "--fork", "--kill-child")


def package_earlier_version(target: Target) -> None:
    """Something to upgrade from: this build under a lower number, with one more file."""
    marker = target.tree / ONLY_IN_EARLIER
    marker.write_text("An upgrade must remove this.\n")
    try:
        PACKAGERS[target.name]("0.0.1", EARLIER, True)
    finally:
        marker.unlink()


def prepare(kinds: list[str]) -> None:
    emptied(EARLIER)
    for target in {SYSTEMS[kind][1] for kind in kinds}:
        package_earlier_version(target)
    if "deb" in kinds:
        clean_root()


def try_offline(options: Namespace) -> None:
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    require(not routes, "the network is not cut off")
    # Wine hands these on, and they would redirect the data folder and the window.
    for name in [name for name in os.environ if name.startswith(("MBDESK_HOME", "QT_"))]:
        del os.environ[name]
    start_screen()
    for kind in options.only:
        (earlier,), (current,) = EARLIER.glob(f"*.{kind}"), DIST.glob(f"*{__version__}*.{kind}")
        Trial(SYSTEMS[kind][0](), earlier, current, options.cohorts, options.python).run()


def main() -> None:
    parser = ArgumentParser(prog="installer/try.sh", description=__doc__)
    parser.add_argument("python", type=Path, help="a Python that can run the checkout")
    parser.add_argument("cohorts", nargs="+", type=Path, help="files to classify")
    parser.add_argument("--only", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--prepared", action="store_true", help="set when the network is cut")
    options = parser.parse_args()
    if options.prepared:
        try_offline(options)
    else:
        prepare(options.only)
        again = (sys.executable, "-m", "installer.trials", "--prepared", *sys.argv[1:])
        # The shell stands first, to collect the processes that Wine leaves without a parent.
        if subprocess.call([*ISOLATED, "bash", "-c", '"$@"; exit', "init", *again]):
            sys.exit(f"The systems are left in {WORK / 'trial'}.")
        for folder in (EARLIER, WORK / "trial"):
            shutil.rmtree(folder)


main()
