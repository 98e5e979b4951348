//! Paths as git writes them: relative to the root, with `/`, and `""` for the root itself.

pub fn parent(path: &str) -> &str {
    &path[..last(b'/', path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last(b'/', path).map_or(0, |at| at + 1)..]
}

/// What follows the last dot of the file's name, or `""`. A leading dot starts no extension.
pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).filter(|&at| at > 0).map_or("", |at| &name[at + 1..])
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).filter(|&at| at > 0).map_or(name, |at| &name[..at])
}

/// On texts as short as paths this is several times as fast as `rfind`, and it runs on every path of the tree.
fn last(sign: u8, text: &str) -> Option<usize> {
    text.bytes().rposition(|byte| byte == sign)
}

/// The folders that hold `path`, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// The path itself, and then its [`ancestors`].
pub fn with_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(ancestors(path))
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `suffix` is the whole of `path` or its last components.
pub fn ends_with(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// `relative` as seen from `folder`, with `.` and `..` resolved. `None` where it climbs out of the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let (path, climbs_out) = resolved(folder, relative);
    (!climbs_out).then_some(path)
}

/// The same, but a `..` at the root stays there, as it does in an address.
pub fn join_within(folder: &str, relative: &str) -> String {
    resolved(folder, relative).0
}

/// The path, and whether a `..` had nothing to leave.
fn resolved(folder: &str, relative: &str) -> (String, bool) {
    let (mut parts, mut climbs_out) = (Vec::new(), false);
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => climbs_out |= parts.pop().is_none(),
            _ => parts.push(part),
        }
    }
    (parts.join("/"), climbs_out)
}

/// The way from `folder` to `path`.
pub fn relative_to(folder: &str, path: &str) -> String {
    let shared = with_ancestors(folder).find(|above| is_within(path, above)).unwrap_or_default();
    let climbs = folder[shared.len()..].split('/').filter(|part| !part.is_empty()).count();
    "../".repeat(climbs) + path[shared.len()..].trim_start_matches('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("docs/api", "../../src/./a.rs").as_deref(), Some("src/a.rs"));
        assert_eq!(join("docs", "../../etc/passwd"), None);
        assert_eq!(join_within("docs", "../../etc/passwd"), "etc/passwd");
    }

    #[test]
    fn the_way_between_paths_climbs_only_as_far_as_it_must() {
        assert_eq!(relative_to("docs/api", "docs/guide/a.md"), "../guide/a.md");
        assert_eq!(relative_to("", "src/a.rs"), "src/a.rs");
        assert_eq!(relative_to("docs", "docs2/a.md"), "../docs2/a.md");
    }

    #[test]
    fn a_dotfile_has_no_extension() {
        assert_eq!((extension("a/.env"), extension("a.d/b.tar.gz"), stem("a/b.rs")), ("", "gz", "b"));
    }
}
