"""Build the sample sites with their real generators and rewrite each expected.txt.

Usage: python3 build.py [--keep FOLDER] [NAME ...]

The generators must be on PATH. The first line of an expected.txt gives the version.

    PyPI         mkdocs pymdown-extensions mkdocs-redirects sphinx myst-parser
    npm          vitepress; antora; astro @astrojs/starlight;
                 @docusaurus/core @docusaurus/preset-classic react react-dom
                 (a folder for each group, its node_modules/.bin on PATH; Node.js 22)
    Debian       asciidoctor jekyll ruby-jekyll-redirect-from ruby-jekyll-relative-links
    conda-forge  mdbook hugo

A site is built in a copy, where each source file gets a last paragraph that
identifies it. The last such mark in a page tells which file the page came from.
Assets are found by their content.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

HERE = Path(__file__).resolve().parent
SOURCES = {".md", ".mdx", ".rst", ".adoc"}
ASSETS = {".svg", ".txt"}
# Ids that a theme puts inside the article.
CHROME = re.compile(
    r"__blog-post-container|header|content|preamble|toc|toctitle|footnotes|footer(-text)?"
)


class Generator(NamedTuple):
    program: str
    arguments: str
    article: str  # The tag, role or class of the element around a page's content.
    version: str = "--version"


MKDOCS = Generator("mkdocs", "build -d _out", "main")
SITES = {
    "antora": Generator("antora", "--to-dir _out antora-playbook.yml", "main"),
    "asciidoctor": Generator("asciidoctor", "-R . -D _out **/*.adoc", "body"),
    "docusaurus": Generator("docusaurus", "build --out-dir _out", "article"),
    "hugo": Generator("hugo", "-d _out", "main", "version"),
    "jekyll": Generator("jekyll", "build -d _out", "main"),
    "mdbook": Generator("mdbook", "build -d _out", "main"),
    "mkdocs": MKDOCS,
    "mkdocs-unicode": MKDOCS,
    "sphinx": Generator("sphinx-build", "-b html docs _out", "main"),
    "starlight": Generator("astro", "build --outDir _out", "sl-markdown-content"),
    "vitepress": Generator("vitepress", "build docs --outDir _out", "vp-doc"),
}
PACKAGES = {"starlight": "@astrojs/starlight", "vitepress": "vitepress"}


class Page(HTMLParser):
    """The ids and the source marks in a built page's article."""

    def __init__(self, html: str, article: str) -> None:
        super().__init__()
        self.article = article
        self.tag = ""
        self.depth = 0
        self.redirect = False
        self.ids: list[str] = []
        self.marks: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {key: value or "" for key, value in attrs}
        self.redirect |= values.get("http-equiv", "").lower() == "refresh"
        kinds = [tag, values.get("role"), *values.get("class", "").split()]
        if not self.depth and self.article in kinds:
            self.tag = tag
        elif not self.depth:
            return
        self.depth += tag == self.tag
        for key in ("id", "name") if tag == "a" else ("id",):
            if key in values and not CHROME.fullmatch(values[key]):
                self.ids.append(values[key])

    def handle_endtag(self, tag: str) -> None:
        if self.depth and tag == self.tag:
            self.depth -= 1

    def handle_data(self, data: str) -> None:
        if self.depth:
            self.marks += re.findall(r"kilnsource(\d+)", data)


def run(folder: Path, *command: str) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)


def files(folder: Path) -> list[Path]:
    return sorted(p.relative_to(folder) for p in folder.rglob("*") if p.is_file())


def build(name: str, copy: Path) -> list[str]:
    generator = SITES[name]
    shutil.copytree(HERE / name, copy, ignore=shutil.ignore_patterns("expected.txt"))
    inputs = files(copy)
    for number, path in enumerate(inputs):
        if path.suffix in SOURCES and path.name != "SUMMARY.md":
            with (copy / path).open("a", encoding="utf-8") as source:
                source.write(f"\nkilnsource{number}\n\n")

    program = shutil.which(generator.program)
    if not program:
        raise SystemExit(f"{generator.program} is not on PATH")
    modules = Path(program).parent.parent
    if name == "antora":  # Antora reads only Git repositories.
        author = ["-c", "user.name=Kiln", "-c", "user.email=kiln@example.com"]
        run(copy, "git", "init", "--quiet")
        run(copy, "git", *author, "commit", "--allow-empty", "--message=Start")
    elif modules.name == "node_modules":
        (copy / "node_modules").symlink_to(modules)
    print(run(copy, program, *generator.arguments.split()))

    if name in PACKAGES:
        about = (modules / PACKAGES[name] / "package.json").read_text("utf-8")
    else:
        about = run(copy, program, generator.version)
    version = re.findall(r"\d+\.\d+\.\d+", about)[0]

    out = copy / "_out"
    pages, others = [], []
    for path in files(out):
        route = quote(f"/{path.as_posix()}")
        content = (out / path).read_bytes()
        if path.suffix == ".html" and path.name != "print.html":
            page = Page(content.decode(), generator.article)
            if page.redirect:
                others.append(f"redirect {route}")
            elif page.marks:
                origin = inputs[int(page.marks[-1])]
                pages.append(f"page {quote(origin.as_posix())} {route}")
                pages += [f"  #{anchor}" for anchor in page.ids]
        others += [
            f"asset {quote(asset.as_posix())} {route}"
            for asset in inputs
            if asset.suffix in ASSETS and (copy / asset).read_bytes() == content
        ]
    return [f"# {name.split('-')[0]} {version}", *pages, *sorted(others)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rewrite the sites' expected.txt.")
    parser.add_argument("--keep", type=Path, help="build in this folder and keep it")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SITES))
    options = parser.parse_args()
    if unknown := set(options.names) - set(SITES):
        parser.error(f"no such site: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names or SITES:
            lines = build(name, Path(options.keep or scratch) / name)
            (HERE / name / "expected.txt").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
