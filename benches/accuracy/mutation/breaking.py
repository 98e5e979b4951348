"""Changes that make a doc false. Each function gives every one of its kind that a tree allows."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from .edit import Mutation, renamed, split_out
from .tree import DOC, FIELDS, ITEMS, Tag, Tree, has_several_words

DECLARES_A_FLAG = (
    r"""(?:add_argument|[oO]ption|addoption)\(\s*(?:["']-\w["'],\s*)?["'`](?:-\w, *)?--([a-z]+(?:-[a-z]+)+)["'` ]"""
)
DECLARES_A_FLAG += r"""|(?:[fF]lags?(?:\(\))?\.\w+\((?:&[\w.]+, )?|\blong(?: = |\())"([a-z]+(?:-[a-z]+)+)\""""
CLAP_FIELD = r"#\[(?:arg|clap)\((?:[^\]]*, *|\s*)long\s*[,)][^\]]*\]\s*(?:pub\S* )?([a-z]+(?:_[a-z]+)+):"
READS_A_VARIABLE = r"""(?:[gG]etenv\(|environ(?:\.get\(|\[)|LookupEnv\(|"""
READS_A_VARIABLE += r"""env::var(?:_os)?\(|process\.env\.|ENV\[)["']?([A-Z]+_[A-Z_]+)"""
LINK = re.compile(r"\]\(([\w./-]*)(?:#([a-z]+(?:-[a-z]+)*))?\)")


def cited_items(tree: Tree) -> list[Tag]:
    return [tag for tag in tree.declared_once(ITEMS) if tag.name in tree.cited]


def everywhere(tree: Tree, name: str, doc: str) -> Mutation:
    return Mutation(name, doc, partial(tree.replaced, name, renamed(name)))


def rename_declaration(tree: Tree) -> Iterator[Mutation]:
    return (everywhere(tree, tag.name, tree.cited[tag.name]) for tag in cited_items(tree))


def remove_declaration(tree: Tree) -> Iterator[Mutation]:
    """Its callers go over to something else."""

    def files(tag: Tag) -> dict[str, str]:
        above, _, below = split_out(tree, tag)
        return tree.replaced(tag.name, "substitute", {tag.path: above + below})

    return (Mutation(tag.name, tree.cited[tag.name], partial(files, tag)) for tag in cited_items(tree))


def move_method(tree: Tree) -> Iterator[Mutation]:
    """It goes to a new type, where a doc writes it after its old one."""

    def files(tag: Tag) -> dict[str, str]:
        above, method, below = split_out(tree, tag)
        wrapped = {
            "py": f"class Elsewhere:\n{method}",
            "go": f"type Elsewhere struct{{}}\n\n{method.replace(tag.owner, 'Elsewhere', 1)}",
            "rs": f"pub struct Elsewhere;\n\nimpl Elsewhere {{\n{method}}}\n",
            "rb": f"class Elsewhere\n{method}end\n",
        }
        moved = wrapped.get(tag.path.rpartition(".")[2], f"class Elsewhere {{\n{method}}}\n")
        return {tag.path: f"{above}{below}\n\n{moved}"}

    qualified = {
        pair: code.doc for code in tree.code for pair in re.findall(r"\b([A-Z]\w+)(?:\.|::|#)(\w+)", code.text)
    }
    for (owner, name), doc in sorted(qualified.items()):
        # With an overload or an inherited one, the type would keep the name.
        tags = tree.tags.get(name, [])
        if len(tags) == 1 and tags[0].owner == owner and tags[0].kind in ("method", "func", "singletonMethod"):
            yield Mutation(name, doc, partial(files, tags[0]))


def rename_parameter(tree: Tree) -> Iterator[Mutation]:
    """Of a Python function that a doc calls with this keyword."""

    def files(tag: Tag, keyword: str) -> dict[str, str]:
        above, function, below = split_out(tree, tag)
        return {tag.path: above + re.sub(rf"(?<![\w.]){keyword}\b", renamed(keyword), function) + below}

    calls = ((code.doc, call) for code in tree.code for call in re.findall(r"(\w+)\(([^()]*)", code.text))
    passed = {(name, keyword): doc for doc, (name, given) in calls for keyword in re.findall(r"(\w+)=(?!=)", given)}
    for (name, keyword), doc in sorted(passed.items()):
        tags = tree.tags.get(name, [])
        if len(tags) == 1 and tags[0].path.endswith(".py") and tags[0].kind in ("function", "method", "class"):
            signature = re.search(
                rf"def (?:{name}|__init__)\((.*?)\)( ->.*?)?:\n", split_out(tree, tags[0])[1], re.DOTALL
            )
            if signature and re.search(rf"(^|,)\s*{keyword}\s*([:=,]|$)", signature[1]):
                yield Mutation(keyword, doc, partial(files, tags[0], keyword))


def rename_flag(tree: Tree) -> Iterator[Mutation]:
    source = "\n".join(tree.texts[path] for path in tree.product)
    spelt = {"".join(names): "".join(names) for names in re.findall(DECLARES_A_FLAG, source)}
    derived = {field.replace("_", "-"): field for field in re.findall(CLAP_FIELD, source)}
    cited = {flag: code.doc for code in tree.code for flag in re.findall(r"(?<![\w-])--([\w-]+)", code.text)}

    def files(flag: str, name: str) -> dict[str, str]:
        return tree.replaced(flag, renamed(flag), tree.replaced(name, renamed(name)) if name != flag else None)

    for flag, name in sorted((derived | spelt).items()):
        if flag in cited:
            yield Mutation(f"--{flag}", cited[flag], partial(files, flag, name))


def rename_key(tree: Tree) -> Iterator[Mutation]:
    """A key in a block of data, which one field of one type stands behind."""
    blocks = (code for code in tree.code if code.language in ("json", "jsonc", "yaml", "yml", "toml"))
    keys = {
        key: code.doc for code in blocks for key in re.findall(r"""^\s*"?(\w+)"?\s*[:=]""", code.text, re.MULTILINE)
    }
    fields = {tag.name for tag in tree.declared_once(FIELDS) if tag.owner}
    tagged = re.findall(r"""(?:yaml|toml|mapstructure):"(\w+)""", "\n".join(tree.texts[path] for path in tree.product))
    fields |= {key for key in tagged if tagged.count(key) == 1 and has_several_words(key)}
    return (everywhere(tree, key, doc) for key, doc in sorted(keys.items()) if key in fields)


def rename_variable(tree: Tree) -> Iterator[Mutation]:
    read = {name for path in tree.product for name in re.findall(READS_A_VARIABLE, tree.texts[path])}
    return (everywhere(tree, name, tree.cited[name]) for name in sorted(read) if name in tree.cited)


def links(tree: Tree) -> Iterator[tuple[str, str, str]]:
    """Each doc, with a file that it links to and the anchor there."""
    for doc in tree.docs:
        prose = re.sub(r"```.*?```|<!--.*?-->", "", tree.texts[doc], flags=re.DOTALL)
        for target, anchor in LINK.findall(prose):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(doc), target)) if target else doc
            if path in tree.texts:
                yield doc, path, anchor


def move_file(tree: Tree) -> Iterator[Mutation]:
    def files(path: str) -> dict[str, str | None]:
        return {path: None, f"elsewhere/moved-{posixpath.basename(path)}": tree.texts[path]}

    named = {word: code.doc for code in tree.code for word in code.text.split() if "/" in word and word in tree.texts}
    linked = {path: doc for doc, path, _ in links(tree) if path != doc}
    for path, doc in sorted((linked | named).items()):
        yield Mutation(posixpath.basename(path), doc, partial(files, path))


def rename_heading(tree: Tree) -> Iterator[Mutation]:
    def files(path: str, heading: re.Match[str]) -> dict[str, str]:
        text = tree.texts[path]
        return {path: f"{text[: heading.end()]} in depth{text[heading.end() :]}"}

    for (path, anchor), doc in sorted({(path, anchor): doc for doc, path, anchor in links(tree) if anchor}.items()):
        headings = list(
            re.finditer(rf"^#+ {anchor.replace('-', ' ')}$", tree.texts[path], re.MULTILINE | re.IGNORECASE)
        )
        is_set_by_hand = re.search(rf"""(=["']|\{{ *#){anchor}\b""", tree.texts[path])
        if DOC.search(path) and len(headings) == 1 and not is_set_by_hand:
            yield Mutation(f"#{anchor}", doc, partial(files, path, headings[0]))


KINDS = {
    "Rename a declaration": rename_declaration,
    "Remove a declaration": remove_declaration,
    "Move a method to another type": move_method,
    "Rename a parameter": rename_parameter,
    "Rename a flag": rename_flag,
    "Rename a key": rename_key,
    "Rename an environment variable": rename_variable,
    "Move a file": move_file,
    "Rename a heading": rename_heading,
}
