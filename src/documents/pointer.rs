//! What a deliberate reference points to.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pointer {
    /// An address, as a browser reads it.
    Url,
    /// A file that the page takes in.
    Include(Include),
    /// The source of a page or an image, from the doc's folder or the site's: Sphinx's `toctree`, Hugo's `ref`.
    Source,
    /// An entry of a site's navigation, in its config.
    Navigation,
    /// What an AsciiDoc macro names, which under Antora is a resource id.
    Resource(Resource),
    /// A label that any doc of the site may set.
    Label,
    /// A link's label, which the same doc gives a target. Some markup is only a link if it has one.
    Definition { is_sure: bool },
    /// The name of something in the API. A directive needs it whatever the sentence around it says.
    Object { is_needed: bool },
    /// A parameter that a comment documents. Its value is the function's name.
    Parameter { is_in_signature: bool, takes_others: bool },
    /// The first word of a Go comment. Its value is the name that is declared below.
    Subject,
    /// A path in a comment.
    Path,
}

/// Whose syntax an include is in. It means nothing to another generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Include {
    /// `--8<--` and `{! !}`, from the folders that MkDocs' config gives.
    Snippet,
    /// `{% include %}` and its kin.
    Template,
    /// `{{#include}}`.
    MdBook,
    /// `<!--@include: -->` and `<<<`.
    VitePress,
    /// `::include{file=}` and `<!-- include: -->`, which some plugin reads.
    Directive,
    /// MDX's `import`.
    Module,
    /// `include` and `literalinclude`.
    Sphinx,
    AsciiDoc,
}

/// The family that an AsciiDoc macro looks in, unless its target names one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Page,
    Image,
}
