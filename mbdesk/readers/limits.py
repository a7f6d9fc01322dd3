"""How much input is accepted. Each limit is well above what a laboratory brings."""

from mbdesk.domain.errors import InputError

MB = 2**20
FILE_BYTES = 16_384 * MB
WORKBOOK_BYTES = 1024 * MB
WORKBOOK_CELLS = 30_000_000
PACKING_RATIO = 200
LINE_CHARACTERS = 32 * MB
PREAMBLE_ROWS = 500_000
ROWS = 3_000_000
COLUMNS = 1_200_000
SAMPLES = 20_000
VALUES = 600_000_000
WELLS = 50_000
TEXT_CELLS = 5_000_000
FILES = 5000


def require(name: str, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(
            f"{name} is past mbdesk's limit of {limit:,} {what}. "
            "Check that it is the right file, or export fewer samples at a time."
        )


def require_unpacked(name: str, packed: int, unpacked: int, limit: int = FILE_BYTES) -> None:
    require(name, unpacked // MB, limit // MB, "MB when unpacked")
    if unpacked > 32 * MB:
        require(name, unpacked // max(packed, 1), PACKING_RATIO, "times its packed size")
