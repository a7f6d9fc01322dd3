"""Assembles the folder that each installer carries: Python, the libraries and mbdesk."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

from installer.downloads import describe, install_wheels, python_packages
from installer.targets import CHECKOUT, DIST, LINUX, PYTHON, WINDOWS, WORK, Target, emptied, run

# What the interpreter needs of each conda package.
RUNTIME_FILES = {
    "windows": r"pythonw?\.exe|python3\d*\.dll|(vcruntime|msvcp|vcomp)140\w*\.dll|(DLLs|Lib)/.*"
    r"|Library/bin/(?!api-ms|ucrtbase)[^/]*\.dll",
    "linux": rf"bin/python{PYTHON}|lib/python{PYTHON}/.*|lib/lib(?!python)[^/]*\.so\.[\d.]+",
    "macos": rf"bin/python{PYTHON}|lib/python{PYTHON}/.*|lib/lib(?!python)[^/]*\.dylib",
}
UNUSED_STANDARD_LIBRARY = (
    *("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "lib2to3", "pydoc_data", "venv"),
    *("config-3*", "curses", "site-packages"),
)
UNUSED_EXTENSIONS = re.compile(r"_tkinter|_curses|readline|_?test|_ctypes_test|xx|nis\.|_crypt\.")
UNUSED_IN_LIBRARIES = (
    *("bin", "**/tests", "pyqtgraph/examples", "numpy/_core/include", "reportlab/fonts/Dark*"),
    *("**/*.pyi", "**/*.pxd", "**/*.pyx", "**/*.lib", "**/*.a"),
)

QT_MODULES = "Core|Gui|Widgets|Svg|PrintSupport|OpenGL|OpenGLWidgets|DBus|XcbQpa"
QT_PLUGINS = (
    r"platforms/(lib)?q(windows|xcb|cocoa|offscreen)|styles/|printsupport/"
    r"|imageformats/(lib)?q(jpeg|ico|svg)|iconengines/|platformthemes/libqxdg"
    r"|platforminputcontexts/lib(compose|ibus)"
)
# Of PySide6, all else goes: QML, the tools, and the network module with them.
QT_FILES = re.compile(
    rf"[^/]*\.py|support/.*|Qt({QT_MODULES})\.(pyd|abi3\.so)|(lib)?pyside6\.abi3.*"
    rf"|(msvcp|vcruntime|concrt)[^/]*\.dll|Qt6({QT_MODULES})\.dll"
    rf"|Qt/lib/(libQt6({QT_MODULES})\.so.*|libicu.*|Qt({QT_MODULES})\.framework/.*)"
    rf"|(Qt/)?plugins/({QT_PLUGINS}).*"
)


def build_wheel() -> Path:
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", DIST, cwd=CHECKOUT)
    return max(DIST.glob("mbdesk-*.whl"), key=lambda wheel: wheel.stat().st_mtime)


def assemble(target: Target, wheel: Path) -> None:
    tree = emptied(target.tree)
    libraries = tree / target.site_packages
    _copy_python(target, tree)
    install_wheels(target, libraries)
    _prune(libraries)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(libraries)
    _copy_python_licences(target, libraries / "mbdesk" / "resources" / "runtime")
    _compile(tree / target.standard_library)


def _copy_python(target: Target, tree: Path) -> None:
    needed = re.compile(RUNTIME_FILES[target.name])
    for package in python_packages(target):
        for path in package.rglob("*"):
            name = path.relative_to(package).as_posix()
            extension = path.suffix in (".so", ".pyd")
            if not needed.fullmatch(name) or path.is_dir() or path.suffix in (".pyc", ".pdb"):
                continue
            if not (extension and UNUSED_EXTENSIONS.match(path.name)):
                # Windows looks for libraries beside the program.
                copy = tree / name.removeprefix("Library/bin/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy, follow_symlinks=target is WINDOWS)
    _remove(tree / target.standard_library, UNUSED_STANDARD_LIBRARY)


def _copy_python_licences(target: Target, folder: Path) -> None:
    folder.mkdir()
    for package in python_packages(target):
        files = sorted(path for path in package.glob("info/licenses/**/*") if path.is_file())
        texts = [path.read_text("utf-8", "replace") for path in files if path.suffix != ".RTF"]
        about = describe(package)
        notice = folder / f"LICENSE-{about['name']} {about['version']}.txt"
        notice.write_text("\n\n".join([about["license"], *texts]), "utf-8")


def _prune(libraries: Path) -> None:
    _remove(libraries, UNUSED_IN_LIBRARIES)
    qt = libraries / "PySide6"
    for path in sorted(qt.rglob("*"), reverse=True):
        if path.is_dir():
            if not any(path.iterdir()):
                path.rmdir()
        elif not QT_FILES.fullmatch(path.relative_to(qt).as_posix()):
            path.unlink()


def _remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _compile(folder: Path) -> None:
    """An installed folder may be read-only, and installers do not keep files' times."""
    compiler = WORK / "compiler"
    _copy_python(LINUX, emptied(compiler))
    run(
        *(compiler / "bin" / f"python{PYTHON}", "-I", "-m", "compileall", "-q", "-j0"),
        *("--invalidation-mode", "unchecked-hash", "-s", folder, folder),
    )
