"""Writes the tree into the WiX source, and builds the .msi from it with wixl."""

from hashlib import sha256
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from installer.targets import WINDOWS, WORK, run

WIX = "http://schemas.microsoft.com/wix/2006/wi"

# Debian 12's wixl has no Environment element, so the PATH entry goes in as rows.
PATH_ROWS = (
    "CREATE TABLE `Environment` (`Environment` CHAR(72) NOT NULL, `Name` CHAR(255) NOT NULL, "
    "`Value` CHAR(255), `Component_` CHAR(72) NOT NULL PRIMARY KEY `Environment`)",
    "INSERT INTO `Environment` (`Environment`, `Name`, `Value`, `Component_`) "
    "VALUES ('Path', '=-*PATH', '[~];[INSTALLDIR]bin', 'Entries')",
    "INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) "
    "VALUES ('RemoveEnvironmentStrings', 3300)",
    "INSERT INTO `InstallExecuteSequence` (`Action`, `Sequence`) "
    "VALUES ('WriteEnvironmentStrings', 5200)",
)


def build_msi(version: str, msi: Path) -> None:
    ElementTree.register_namespace("", WIX)
    source = ElementTree.parse(Path(__file__).with_name("mbdesk.wxs"))
    (top,) = source.findall(".//*[@Id='INSTALLDIR']")
    (feature,) = source.findall(".//{*}Feature")
    _add_folder(WINDOWS.tree, top, feature, version)
    written = WORK / "windows" / "mbdesk.wxs"
    source.write(written, "utf-8", xml_declaration=True)
    values = ("-D", f"Version={version}", "-D", "Tree=tree")
    run("wixl", "--arch", "x64", *values, "-o", msi, written, cwd=written.parent)
    run("msibuild", msi, *(word for row in PATH_ROWS for word in ("-q", row)))


def _add_folder(folder: Path, directory: Element, feature: Element, version: str) -> None:
    """One component for each folder: one for each file would take minutes to install.

    An upgrade removes the old version first, so no component has to outlive its version.
    """
    paths = sorted(folder.iterdir())
    if files := [path for path in paths if path.is_file()]:
        name = _id("c", folder)
        guid = str(uuid5(NAMESPACE_OID, f"mbdesk {version} {name}")).upper()
        component = SubElement(directory, f"{{{WIX}}}Component", Id=name, Guid=guid, Win64="yes")
        SubElement(feature, f"{{{WIX}}}ComponentRef", Id=name)
        for path in files:
            place = str(path.relative_to(WINDOWS.tree.parent))
            SubElement(component, f"{{{WIX}}}File", Id=_id("f", path), Name=path.name, Source=place)
        component[0].set("KeyPath", "yes")
    for path in paths:
        if path.is_dir():
            inner = SubElement(directory, f"{{{WIX}}}Directory", Id=_id("d", path), Name=path.name)
            _add_folder(path, inner, feature, version)


def _id(kind: str, path: Path) -> str:
    return kind + sha256(bytes(path.relative_to(WINDOWS.tree))).hexdigest()[:16]
