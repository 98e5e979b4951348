//! Justfiles.

use super::Tasks;
use crate::languages::Kind;
use crate::languages::attributes::strings;
use crate::text::logical_lines;

pub fn read(tasks: &mut Tasks) {
    for line in logical_lines(tasks.source) {
        let mut words = line.trim_start_matches('@').split([' ', ':', '\r', '\n']);
        let is_recipe = line.find(':').is_some_and(|at| !line[at..].starts_with(":="));
        let path = strings(line).first().copied();
        match (words.next().unwrap_or_default(), words.next().filter(|name| !name.is_empty())) {
            ("import" | "import?", Some(_)) if !is_recipe => {
                path.into_iter().for_each(|path| _ = tasks.add(Kind::Include, path))
            }
            ("mod" | "mod?", Some(name)) if !is_recipe => {
                // By itself, a module's name runs its first recipe.
                tasks.add(Kind::Task, name);
                tasks.add(Kind::Include, path.unwrap_or(name)).owner = Some(name.to_owned());
            }
            ("alias", Some(name)) if !is_recipe => _ = tasks.add(Kind::Task, name),
            ("set", Some("fallback")) if !line.contains("false") => tasks.open(),
            (name, _) if is_recipe && name.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                _ = tasks.add(Kind::Task, name)
            }
            _ => {}
        }
    }
}
