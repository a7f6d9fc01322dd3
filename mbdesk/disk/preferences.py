"""Small JSON files in the user's data folder, one for each subject."""

from typing import TypeVar

import msgspec

from mbdesk.disk.locations import home
from mbdesk.disk.writing import replace_file
from mbdesk.domain.errors import StorageError

T = TypeVar("T")


def load_preference(name: str, shape: type[T], default: T) -> T:
    path = home() / "settings" / f"{name}.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (FileNotFoundError, NotADirectoryError):
        return default
    except (OSError, msgspec.DecodeError) as error:
        raise StorageError(
            f"The settings in {path} cannot be read ({error}). Restore or delete that file."
        ) from error


def save_preference(name: str, value: object) -> None:
    content = msgspec.json.format(msgspec.json.encode(value))
    replace_file(home() / "settings" / f"{name}.json", content)
