//! One address for all the ways in which git and the package managers spell a repository.

/// `host/owner/name`, in lower case.
pub fn address(written: &str) -> Option<String> {
    let written = written.to_lowercase();
    let written = written.trim_start_matches("git+").trim_start_matches("github:");
    let url = gix::url::parse(written).ok()?;
    let path = url.path.to_string();
    let parts = url.host().into_iter().chain(path.trim_end_matches('/').trim_end_matches(".git").split('/'));
    Some(match parts.filter(|part| !part.is_empty()).collect::<Vec<_>>()[..] {
        // npm takes a bare `owner/name` to be on GitHub.
        [owner, name] if url.host().is_none() => format!("github.com/{owner}/{name}"),
        ["github.com", owner, name, ..] => format!("github.com/{owner}/{name}"),
        ref parts => parts.join("/"),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_repository_gives_one_address() {
        for url in [
            "git@github.com:Acme/shop.git",
            "git+https://github.com/acme/shop/",
            "ssh://git@github.com:22/acme/shop",
            "github.com/acme/shop/v2",
            "acme/shop",
        ] {
            assert_eq!(super::address(url).unwrap(), "github.com/acme/shop", "{url}");
        }
    }
}
