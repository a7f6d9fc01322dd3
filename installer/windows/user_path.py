"""Run by the installer: `add` or `remove` the mbdesk command's folder in the user's PATH.

NSIS cuts strings at 1024 characters, so editing PATH there could destroy a long one.
"""

import sys
import winreg
from pathlib import Path

folder = str(Path(__file__).parent / "bin")
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        value, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        value, kind = "", winreg.REG_EXPAND_SZ
    entries = [entry for entry in value.split(";") if entry and entry.lower() != folder.lower()]
    if sys.argv[1] == "add":
        entries.append(folder)
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
