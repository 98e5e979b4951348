//! Makefiles.

use rustc_hash::FxHashMap;

use super::Tasks;
use crate::languages::Kind;
use crate::text::{logical_lines, span_in};

pub fn read(tasks: &mut Tasks) {
    let words = |text| str::split_whitespace(text).filter(|&word| word != "\\");
    let mut variables = FxHashMap::<&str, Vec<&str>>::default();
    let mut is_in_define = false;
    for line in logical_lines(tasks.source).filter(|line| !line.starts_with('\t')) {
        let line = line.split('#').next().unwrap_or_default();
        let first = words(line).next().unwrap_or_default();
        is_in_define = first == "define" || is_in_define && first != "endef";
        let (left, right) = line.split_at(line.find([':', '=']).unwrap_or(line.len()));
        match first {
            _ if is_in_define => {}
            "include" | "-include" | "sinclude" => {
                words(line).skip(1).for_each(|path| _ = tasks.add(Kind::Include, path))
            }
            // A function that is called by itself may write rules.
            _ if line.contains("$(eval") => tasks.open(),
            "ifeq" | "ifneq" | "ifdef" | "ifndef" | "export" | "vpath" => {}
            _ if first.starts_with("$(error") || first.starts_with("$(info") || first.starts_with("$(warning") => {}
            _ if right.trim_start_matches(':').starts_with('=') => {
                let name = left.trim_end_matches(['+', '?', '!']).trim();
                variables.entry(name).or_default().extend(words(right.trim_start_matches([':', '='])));
            }
            ".DEFAULT" | ".DEFAULT:" => _ = tasks.add(Kind::Wildcard, &first[..".DEFAULT".len()]),
            _ if right.starts_with(':') => {
                words(left.trim_end_matches('&')).for_each(|it| target(tasks, it, &variables))
            }
            _ => {}
        }
    }
}

fn target(tasks: &mut Tasks, written: &str, variables: &FxHashMap<&str, Vec<&str>>) {
    let variable = written.strip_prefix('$').and_then(|name| variables.get(name.trim_matches(['(', ')', '{', '}'])));
    match variable.filter(|names| names.iter().all(|name| !name.contains('$'))) {
        Some(names) => names.iter().for_each(|name| tasks.add_task(name, span_in(tasks.source, name).start, '%')),
        // With a folder or an extension, it is a file and not a name that a doc would give.
        None if written.contains('$') && written.contains(['/', '.']) => {}
        None if written.contains('$') || written == "%" => _ = tasks.add(Kind::Wildcard, written),
        None => tasks.add_task(written, span_in(tasks.source, written).start, '%'),
    }
}
