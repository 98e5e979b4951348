//! Finds files and folders by their last name, with or without its extension.

use crate::text::path::{extension, stem};
use crate::text::word::Key;

/// Each name's key, the position of a path that holds it, and where in that path it ends.
#[derive(Default)]
pub struct Names(Vec<(Key, u32, u32)>);

impl Names {
    /// `paths` must be sorted, so that each folder is listed once.
    pub fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut names = Vec::new();
        let mut previous = "";
        for (position, path) in paths.enumerate() {
            let shared = path.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
            let mut start = 0;
            for end in memchr::memchr_iter(b'/', path.as_bytes()).chain([path.len()]) {
                if end >= shared {
                    names.push((Key::of(&path[start..end]), position as u32, end as u32));
                }
                start = end + 1;
            }
            // A module or a page is named without its extension.
            names.extend(
                (!extension(path).is_empty()).then(|| (Key::of(stem(path)), position as u32, path.len() as u32)),
            );
            previous = path;
        }
        names.sort_unstable();
        Self(names)
    }

    /// The position of each path that holds `name`, and the length of the part that ends with it.
    pub fn find(&self, name: &str) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        let key = Key::of(name);
        let from = self.0.partition_point(|&(found, ..)| found < key);
        let matching = self.0[from..].iter().take_while(move |&&(found, ..)| found == key);
        matching.map(|&(_, position, end)| (position as usize, end as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_found_once_however_many_files_it_has() {
        let paths = ["a/pay.rs", "a/pay/x.rs", "a/pay/y.rs", "b/Pay"];
        let names = Names::of(paths.into_iter());
        let found: Vec<_> = names.find("pay").map(|(position, length)| &paths[position][..length]).collect();
        assert_eq!(found, ["a/pay.rs", "a/pay", "b/Pay"]);
    }
}
