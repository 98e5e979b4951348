//! One entry a language.

use super::Family::{Data, Program, Shell, Support, Tasks};
use super::lexer::Syntax::{self, CLike, Dashes, Go, Plain, Python, Rust, Script};
use super::walk::Visitor;
use super::{
    Ecosystem, Family, Language, Reader, c, csharp, go, java, javascript, kotlin, php, python, ruby, rust, shell,
};

pub static LANGUAGES: &[Language] = &[
    entry("rust", Program, Rust, &["rs"])
        .of(Ecosystem::Rust)
        .grammar(|| tree_sitter_rust::LANGUAGE.into(), rust::visit),
    entry("python", Program, Python, &["py", "pyi"])
        .of(Ecosystem::Python)
        .aliases(&["python3", "pycon"])
        .grammar(|| tree_sitter_python::LANGUAGE.into(), python::visit),
    entry("typescript", Program, CLike, &["ts", "mts", "cts"])
        .of(Ecosystem::JavaScript)
        .grammar(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), javascript::visit),
    entry("tsx", Program, CLike, &["tsx"])
        .of(Ecosystem::JavaScript)
        .grammar(|| tree_sitter_typescript::LANGUAGE_TSX.into(), javascript::visit),
    entry("javascript", Program, CLike, &["js", "jsx", "mjs", "cjs"])
        .of(Ecosystem::JavaScript)
        .grammar(|| tree_sitter_javascript::LANGUAGE.into(), javascript::visit),
    entry("go", Program, Go, &["go"])
        .of(Ecosystem::Go)
        .aliases(&["golang"])
        .grammar(|| tree_sitter_go::LANGUAGE.into(), go::visit),
    entry("java", Program, CLike, &["java"])
        .of(Ecosystem::Java)
        .grammar(|| tree_sitter_java::LANGUAGE.into(), java::visit),
    entry("kotlin", Program, CLike, &["kt", "kts"])
        .of(Ecosystem::Java)
        .grammar(|| tree_sitter_kotlin_ng::LANGUAGE.into(), kotlin::visit),
    entry("c", Program, CLike, &["c"]).grammar(|| tree_sitter_c::LANGUAGE.into(), c::visit),
    // A `.h` may be either language, and the C++ grammar reads nearly all of C.
    entry("c++", Program, CLike, &["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"])
        .grammar(|| tree_sitter_cpp::LANGUAGE.into(), c::visit),
    entry("csharp", Program, CLike, &["cs"])
        .of(Ecosystem::DotNet)
        .aliases(&["c#"])
        .grammar(|| tree_sitter_c_sharp::LANGUAGE.into(), csharp::visit),
    entry("ruby", Program, Script, &["rb", "rake", "gemspec"])
        .file_names(&["Gemfile", "Rakefile"])
        .grammar(|| tree_sitter_ruby::LANGUAGE.into(), ruby::visit),
    entry("php", Program, CLike, &["php"]).grammar(|| tree_sitter_php::LANGUAGE_PHP.into(), php::visit),
    entry("shell", Shell, Script, &["sh", "bash", "zsh"])
        .aliases(&["console", "terminal", "shellsession"])
        .grammar(|| tree_sitter_bash::LANGUAGE.into(), shell::visit),
    entry("fish", Shell, Script, &["fish"]),
    entry("script", Shell, Script, &[]),
    entry("powershell", Program, Script, &["ps1"]),
    entry("cython", Program, Python, &["pyx"]).of(Ecosystem::Python),
    entry("component", Program, CLike, &["vue", "svelte", "astro"]).of(Ecosystem::JavaScript),
    entry("swift", Program, CLike, &["swift"]),
    entry("objective-c", Program, CLike, &["mm"]),
    entry("scala", Program, CLike, &["scala"]).of(Ecosystem::Java),
    entry("groovy", Program, CLike, &["groovy"]).of(Ecosystem::Java),
    entry("dart", Program, CLike, &["dart"]),
    entry("zig", Program, CLike, &["zig"]),
    entry("elixir", Program, Script, &["ex", "exs"]),
    entry("perl", Program, Script, &["pl"]),
    entry("julia", Program, Script, &["jl"]),
    entry("lua", Program, Dashes, &["lua"]),
    entry("haskell", Program, Dashes, &["hs"]),
    entry("ocaml", Program, Plain, &["ml"]),
    entry("clojure", Program, Plain, &["clj"]),
    entry("erlang", Program, Plain, &["erl"]),
    entry("schema", Support, CLike, &["proto", "gradle"]),
    entry("build", Support, Script, &["cmake", "nix", "tf", "graphql"]).file_names(&["Dockerfile", "CMakeLists.txt"]),
    entry("markup", Support, Plain, &["html", "css", "scss", "xml", "tmpl", "tpl", "j2", "bat"]),
    entry("sql", Support, Dashes, &["sql"]),
    entry("json", Data, Plain, &["json"]),
    entry("json5", Data, Plain, &["jsonc", "json5"]),
    entry("yaml", Data, Script, &["yaml", "yml"]),
    entry("toml", Data, Script, &["toml"]),
    entry("ini", Data, Script, &["ini", "cfg", "conf", "properties"]),
    entry("dotenv", Data, Script, &[]).aliases(&["env"]).file_names(&[".env", ".env.example", ".env.sample"]),
    entry("npm", Tasks, Plain, &[]).file_names(&["package.json"]),
    entry("make", Tasks, Script, &["mk"]).file_names(&["Makefile", "makefile", "GNUmakefile"]),
    entry("just", Tasks, Script, &["just"]).file_names(&["justfile", "Justfile", ".justfile"]),
    entry("task", Tasks, Script, &[]).file_names(&["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"]),
];

const fn entry(name: &'static str, family: Family, syntax: Syntax, extensions: &'static [&'static str]) -> Language {
    Language {
        name,
        family,
        syntax,
        ecosystem: Ecosystem::Other,
        extensions,
        file_names: &[],
        aliases: &[],
        reader: Reader::Words,
    }
}

impl Language {
    const fn of(self, ecosystem: Ecosystem) -> Self {
        Self { ecosystem, ..self }
    }

    const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn file_names(self, file_names: &'static [&'static str]) -> Self {
        Self { file_names, ..self }
    }

    const fn grammar(self, grammar: fn() -> tree_sitter::Language, visitor: Visitor) -> Self {
        Self { reader: Reader::Grammar(grammar, visitor), ..self }
    }
}
