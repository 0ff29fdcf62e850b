"""Writes the site's folder. All names but index.html hold a hash, so that no browser mixes two versions."""

import gzip
import io
import json
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from string import Template

from svmviz.errors import InputError
from svmviz.files import atomic
from svmviz.paths import resources
from svmviz.web.site import file_opener, publishing, runtime
from svmviz.web.site.catalogue import Index

RECORD = "svmviz-site.json"  # lists the files that were written, which alone are ever replaced or removed
_PACKAGE = Path(__file__).parents[2]
_DESKTOP_ONLY = {"ui", "cli", "api", "notebook", "estimators", "homework", "_manual", "_resources"}
_NOTICE = """This site holds svmviz and the following, each under its own licence.

Pyodide (Mozilla Public License 2.0), with Python (PSF License). Its source is that of the release
{pyodide} of the Pyodide project. The Python files are compiled, and some unused ones are left out.

{licences}"""

Files = dict[str, bytes]  # by their path, with /
Report = Callable[[float], object]


def _files_in(folder: Path, prefix: str = "") -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        atomic.write(folder / name, content)


def _tar(files: Files) -> bytes:
    with tarfile.open(
        fileobj=(file := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT, encoding="utf-8"
    ) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def _zip(files: Files) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def _gzip(content: bytes) -> bytes:
    return gzip.compress(content, 8, mtime=0)


def _package_sources() -> Files:
    paths = (path.relative_to(_PACKAGE) for path in sorted(_PACKAGE.rglob("*.py")))
    return {
        f"svmviz/{path.as_posix()}": (_PACKAGE / path).read_bytes()
        for path in paths
        if path.parts[0] not in _DESKTOP_ONLY
    }


def _pack_runtime(prepared: Path, made: Path) -> None:
    pyodide, libraries = prepared / "pyodide", _files_in(prepared / "sources" / "libraries")
    licences = (
        f"--- {name}\n{text.decode(errors='replace')}"
        for name, text in libraries.items()
        if "LICEN" in name.upper()
    )
    notice = _NOTICE.format(pyodide=runtime.PYODIDE.removesuffix(".tgz"), licences="\n".join(licences))
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    files = {
        "wasm.bin": _gzip((pyodide / "pyodide.asm.wasm").read_bytes()),
        "stdlib.bin": _gzip(_zip(_files_in(prepared / "sources" / "stdlib"))),
        "libraries.bin": runtime.zstd(
            _tar({name: text for name, text in libraries.items() if "LICEN" not in name.upper()})
        ),
        "loader.js": (pyodide / "pyodide.mjs").read_bytes(),  # not every host knows .mjs as JavaScript
        "module.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "lock.json": json.dumps(lock).encode(),
        "licences.txt": notice.encode(),
    }
    _write(files, made)


def _pack_package(prepared: Path, report: Report, made: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in _package_sources().items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(source)
        runtime.compile_sources(prepared / "pyodide", Path(scratch))
        package = _files_in(Path(scratch)) | _files_in(resources(), "svmviz/_resources/")
    (made / "svmviz.bin").write_bytes(runtime.zstd(_tar(package)))
    (made / "stills").mkdir()
    for index, link in enumerate(bundled := list(publishing.bundled_links())):
        report(index / len(bundled))
        (made / "stills" / publishing.still_name(link)).write_bytes(publishing.still(link))


def _earlier_files(folder: Path) -> list[str]:
    """Those of the site that is in the folder. A folder with anything else in it, and no site, is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for the site.")
    if not folder.parent.is_dir():
        raise OSError(f"Could not write {folder}: there is no folder {folder.parent}.")
    with suppress(OSError, ValueError, TypeError):
        names = [str(name) for name in json.loads((folder / RECORD).read_bytes())]
        return [name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())]
    if folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds other files, and no svmviz site. Choose a new or empty folder.")
    return []


def _site_files(published: Path, report: Report) -> Files:
    prepared = runtime.prepared()
    report(0.3)
    this_file = Path(__file__).read_bytes()
    version = runtime.digest([prepared.name.encode(), this_file])
    packed = _files_in(runtime.cached(f"packed-{version}", partial(_pack_runtime, prepared)))
    version = runtime.digest(
        [version.encode(), *_package_sources().values(), *_files_in(resources()).values()]
    )
    make = partial(_pack_package, prepared, lambda share: report(0.4 + 0.5 * share))
    package = runtime.cached(f"svmviz-{version}", make)
    stills = _files_in(package / "stills")
    for link in publishing.own_links(published):
        report(0.9)
        stills[publishing.still_name(link)] = publishing.still(link, published)

    files: Files = {"licences.txt": packed.pop("licences.txt")}

    def add(folder: str, content: bytes, suffix: str) -> str:
        name = f"{folder}/{runtime.digest([content])}{suffix}"
        files[name] = content
        return name

    lock = json.loads(packed.pop("lock.json"))
    packed["svmviz.bin"] = (package / "svmviz.bin").read_bytes()
    packed["published.bin"] = runtime.zstd(_tar(_files_in(published, "published/")))
    site = {
        "files": {
            Path(name).stem: {
                "name": add("python", content, f"-{name}"),
                "size": len(content) * name.endswith(".bin"),
            }
            for name, content in packed.items()
        },
        "lock": lock,
        "stills": {name: add("stills", content, ".bin") for name, content in stills.items()},
        "maxFileBytes": file_opener.MAX_BYTES,
    }
    scripts = [*(_PACKAGE / "web").glob("page.*s"), *runtime.STATIC.glob("*.js"), resources() / "icon.svg"]
    page = {path.name: path.read_bytes() for path in sorted(scripts)}
    folder = f"page/{runtime.digest(page.values())}"
    template = Template((runtime.STATIC / "index.html").read_text("utf-8"))
    index = template.substitute(folder=folder, site=json.dumps(site).replace("<", "\\u003c"))
    return (
        files
        | {f"{folder}/{name}": content for name, content in page.items()}
        | {"index.html": index.encode()}
    )


def build(paths: Sequence[Path], folder: Path, report: Report, tell: publishing.Tell) -> Index:
    """Publish these scenes, data files and lessons beside ours. Nothing is written until all is ready."""
    earlier = _earlier_files(folder)
    with tempfile.TemporaryDirectory() as published:
        index = publishing.collect(paths, Path(published), tell)
        files = _site_files(Path(published), report)
    _write({RECORD: json.dumps([*earlier, *files]).encode()} | files, folder)  # index.html comes last
    for name in set(earlier) - set(files):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write({RECORD: json.dumps(list(files)).encode()}, folder)
    return index
