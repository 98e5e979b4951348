//! The repository's programs that a tool's command can be seen to run.
//!
//! A data file is left out, or each edit of it would end the trust. In doubt a file counts as a program.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::text::path;
use crate::text::word::is_listed;

const EXTENSIONS: &str = "sh bash py js mjs cjs ts rb pl php jq ps1";
const SHELLS: &str = "sh bash dash zsh ksh";
/// Beside the shells, those that run the first file that they are given, whatever its name.
const INTERPRETERS: &str = ". source python node deno bun ruby perl php lua awk go java uv";
const MODULE_ENDINGS: &str = ".py /__main__.py .js /index.js /main.go";
/// One for each shell that is started by another.
const MAX_NESTING: usize = 4;

/// As the command names them, from `root`.
pub fn run_by(command: &[String], root: &Path) -> BTreeSet<String> {
    let mut search = Search { root, folders: vec![String::new()], found: BTreeSet::new() };
    search.command(command, MAX_NESTING);
    search.found
}

/// Whether a shell will work out some of its words, which may then name any program.
pub fn is_computed(command: &[String]) -> bool {
    let mut after_shell = command.iter().skip_while(|word| !is_listed(path::file_name(word), SHELLS));
    after_shell.any(|word| word.contains(['$', '`', '*', '?']))
}

struct Search<'a> {
    root: &'a Path,
    /// The root, and each folder that the command changes to.
    folders: Vec<String>,
    found: BTreeSet<String>,
}

impl Search<'_> {
    fn command(&mut self, words: &[String], nesting: usize) {
        let (mut awaits_script, mut before) = (false, None::<&str>);
        for word in words {
            let is_option =
                |letter| before.is_some_and(|it| it.starts_with('-') && !it.starts_with("--") && it.ends_with(letter));
            let is_value = before.is_some_and(|it| matches!(it, "cd" | "pushd") || it.starts_with('-'));
            self.enter(word.split_once('=').map_or(if is_value { word } else { "" }, |(_, value)| value));
            if let Some(module) = is_option('m').then_some(&**word).or(word.strip_prefix("-m")) {
                self.program(&module.replace('.', "/"), true);
            }
            if awaits_script || before.is_none() && word.contains('/') {
                self.program(word, awaits_script);
            }
            self.file(word, false);
            let name = path::file_name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' && word != ".");
            let names_task_file = word == "-f" && words.iter().any(|it| is_listed(path::file_name(it), "make just"));
            let is_passed_on =
                awaits_script && (word.starts_with('-') || word == "run" || self.root.join(word).is_dir() && is_value);
            awaits_script = is_listed(name, SHELLS) || is_listed(name, INTERPRETERS) || names_task_file || is_passed_on;
            before = Some(word);
            if nesting > 0 {
                self.script(word, nesting - 1);
            }
        }
    }

    /// A folder that is given to `cd`, to an option or to a variable may be where the next names start.
    fn enter(&mut self, folder: &str) {
        let entered =
            self.folders.iter().filter_map(|from| path::join(from, folder)).filter(|it| self.root.join(it).is_dir());
        let entered: Vec<_> = entered.filter(|it| !self.folders.contains(it)).collect();
        self.folders.extend(entered);
    }

    /// An interpreter may be given a module or a package in place of a file.
    fn program(&mut self, word: &str, is_interpreted: bool) {
        self.file(word, true);
        if is_interpreted && !word.is_empty() {
            MODULE_ENDINGS
                .split(' ')
                .for_each(|ending| self.file(&format!("{}{ending}", word.trim_end_matches('/')), true));
        }
    }

    /// Any argument may be a script, as that of `sh -c` is, or hold a path, as `--require=./a.js` does.
    fn script(&mut self, script: &str, nesting: usize) {
        let is_plain = |c: char| !c.is_whitespace() && !";&|()<>`'\"=,".contains(c);
        if script.chars().all(is_plain) {
            return;
        }
        for line in script.replace(['<', '>'], " ").split([';', '&', '|', '(', ')', '`', '\n']) {
            // Where quotes are left open, a word may still name a file.
            self.command(&shlex::split(line).filter(|words| words != &[script]).unwrap_or_default(), nesting);
            line.split(|c| !is_plain(c)).chain(line.split_whitespace()).for_each(|word| self.file(word, false));
        }
    }

    fn file(&mut self, word: &str, is_run: bool) {
        // `$PWD/a.sh`, and what is left of `$(pwd)/a.sh`, most likely start at the root.
        let relative = match Path::new(word).strip_prefix(self.root) {
            Ok(inside) => inside.to_str().unwrap_or_default(),
            Err(_) if word.starts_with(['$', '/']) => word.split_once('/').map_or("", |(_, rest)| rest),
            Err(_) => word,
        };
        for folder in &self.folders {
            let name = if folder.is_empty() { relative.to_owned() } else { format!("{folder}/{relative}") };
            let place = self.root.join(&name);
            let is_code = || {
                is_run
                    || name.contains(".skillweave/")
                    || is_listed(path::extension(&name), EXTENSIONS)
                    || has_shebang(&place)
            };
            if Path::new(&name).is_relative() && place.is_file() && is_code() {
                self.found.insert(name);
            }
        }
    }
}

fn has_shebang(file: &Path) -> bool {
    let mut start = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_found_however_a_shell_is_told_of_it_and_no_data_is() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("tools/cmd")).unwrap();
        for name in ["a.sh", "b c.sh", "plain", "d.py", "data.json", "cmd/main.go"] {
            std::fs::write(root.path().join("tools").join(name), "").unwrap();
        }
        let cases = [
            ("sh tools/a.sh; true", "tools/a.sh"),
            ("true&&(sh 'tools/a.sh')|cat>tools/data.json", "tools/a.sh"),
            ("echo $(sh \"tools/b c.sh\" tools/data.json)", "tools/b c.sh"),
            ("bash -c 'sh -c \"sh tools/a.sh;\"'", "tools/a.sh"),
            ("cd tools && sh a.sh", "tools/a.sh"),
            ("sh \"$PWD/tools/a.sh\"", "tools/a.sh"),
            ("sh \"$(pwd)/tools/a.sh\"", "tools/a.sh"),
            ("X=tools/a.sh; sh $X", "tools/a.sh"),
            ("sh -e <tools/plain", "tools/plain"),
            ("true; . tools/plain", "tools/plain"),
            ("true\n./tools/plain tools/data.json", "./tools/plain"),
            ("python3 -Bm tools.d", "tools/d.py"),
            ("PYTHONPATH=tools python3 -md", "tools/d.py"),
            ("uv run --directory tools d.py", "tools/d.py"),
            ("go run ./tools/cmd", "./tools/cmd/main.go"),
            ("go run tools/cmd/main.go tools/data.json", "tools/cmd/main.go"),
            ("make -f tools/plain; grep -f tools/data.json", "tools/plain"),
            ("python3.12 -m tools.d tools/data.json", "tools/d.py"),
        ];
        for (script, expected) in cases {
            let command = ["sh", "-c", script].map(str::to_owned);
            assert_eq!(Vec::from_iter(run_by(&command, root.path())), [expected], "{script}");
        }
    }
}
