//! No damaged doc, comment or config makes a reader panic, or point at what is not in its text.

use proptest::prelude::*;
use proptest::sample::select;

use super::garble::{garbled, seeded};
use crate::documents::ids::{IdSettings, ids};
use crate::documents::slug::Slugs;
use crate::documents::{Anchor, Document};
use crate::text::Text;

const MARKDOWN: &str = "+++\nslug = 'a'\n+++\n# A &amp; ![b](c) <i>d</i>[^1] {#e .f}\n{: #g }\n\n!!! note \"A\"\n\n    \
    === \"B\"\n\n        [a][b.c] [d][] [e](<f g> 'h') [i](j\\_k)\n\n--8<-- \"a.md:b\"\n{% include-markdown \"a\" %} \
    {{#include a:1:2}} {{< ref \"a\" >}} {!a!}\n<!--@include: a{1,}-->\n<<< @/a#b\n::: a.b\n::include{file=\"a\"}\n\n\
    (a)=\n\n````{note} a\n:name: b\n{ref}`a <b>`\n```{toctree}\na\n```\n````\n\n:::{py:class} A\n:::\n\n[^1]: a\n[d]: e\n";

const MDX: &str = "import A from './a.mdx';\n\n<Tabs a={(b) => b > 1}\n  c=\"d\">\n  <Tab title='A'>### B {/* #c */}\n    \
    - a\n      ```sh\n      b\n      ```\n    <h2 id=a>B <code>c</code></h2><img srcset=\"a 1x, b 2x\" />\n  </Tab>\n</Tabs>\n";

const RESTRUCTURED_TEXT: &str = "===\nA_\n===\n\n.. _`a: b`:\n.. _c: d\n.. |e| image:: f\n   :name: g\n\n- :py:func:`a <b.c>` \
    `d <e>`_ `f`_ _`g` ``h`` i_::\n\n    import a\n\n.. toctree::\n   :glob:\n\n   A <b>\n\n.. autoclass:: a.B\n\n   \
    .. method:: c(d)\n\n.. glossary::\n\n   a\n      b\n\n.. option:: -a, --b=C\n.. raw:: html\n\n   <a id=a>\n\n>>> a\n\n\
    +---+\n| a |\n+---+\n\n.. [#a] b\n.. skillweave: ignore\n";

const ASCIIDOC: &str = "= A\n:a: {b}c\n:imagesdir: d\n\n[#a.b]\n== B [[c]]\n\n* xref:a:b$c d.adoc#e[f] <<g,h>> `+i+` [#j]#k# \
    image:l[] https://m[n] +++<a id=o>+++ [[[p]]]\n\n[source,sh]\n.Title\n----\ninclude::a[tag=b]\nc\n----\n\n|===\n|a\n|===\
    \n////\na\n////\n[source]\na\n";

const PYTHON: &str = "class A(B):\n    r\"\"\"See :func:`a <b.c>`, [d][e.f] and g/h.py:1.\n\n    Args:\n        a (int): b\n\n    \
    Parameters\n    ---\n    c, d : e\n    :param f g: h\n    \"\"\"\n    def __init__(self, a):\n        '''Args:\n          b: c'''\n";

const C_LIKE: &str = "/**\n * {@link A#b(c) d} [`e::f`] [g](h::i) @see J#k\n * @param {a} [b=1] c\n * @param[in] $d\n */\n\
    @A(b)\nfn c<D>(e = (f) => g) {}\n/// <param name=\"a\"> <see cref=\"T:A.B\"/>\n/// # Arguments\n/// * `a` b\n/// [a]: b::c\n\
    fn a(b) {}\n// The Oven [Kiln.Fire] a/b.md\nfunc (a *B) C() {}\n";

const SAMPLES: &[(&str, &str)] = &[
    ("a.md", MARKDOWN),
    ("a.mdx", MDX),
    ("a.rst", RESTRUCTURED_TEXT),
    ("a.adoc", ASCIIDOC),
    ("a.py", PYTHON),
    ("a.rs", C_LIKE),
    ("a.go", C_LIKE),
    ("mkdocs.yml", "nav:\n  # a\n  - A: a.md\n  - &b 'B': [\"c\\u00e9.md\", !ENV d]\n  - *b\n"),
    ("sidebars.js", "const a = { b: ['c', { id: `d`, e }, ...f('g')], h() {} }; export default a\n"),
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_format((path, body) in select(SAMPLES).prop_flat_map(|(path, body)| (Just(path), garbled(body, 25)))) {
        let document = Document::of_file(Text::new(path, body));
        let spans = document.blocks.iter().map(|block| &block.span).chain(document.tokens.iter().map(|token| &token.span));
        for span in spans.cloned().chain(document.anchors.iter().map(|anchor| anchor.at..anchor.at)) {
            prop_assert!(document.text.body.get(span.clone()).is_some(), "{span:?}");
        }
        let anchors: Vec<&Anchor> = document.anchors.iter().inspect(|anchor| drop(anchor.keys())).collect();
        for rule in [Slugs::AsciiDoc, Slugs::Pymdown, Slugs::VitePress, Slugs::Docutils] {
            prop_assert!(ids(&anchors, rule, &IdSettings::default()).iter().all(|(id, _)| !id.is_empty()));
        }
    }
}
