//! No file under src/ imports itself through others. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// The segments of a path. That of a module leaves out `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: String,
    /// What each name that a `use` brings in stands for.
    imported: BTreeMap<String, Segments>,
    /// The modules of each `use module::*`.
    globs: Vec<Segments>,
    defined: BTreeSet<String>,
    /// Those in a `use` and those written inline.
    paths: Vec<Segments>,
}

/// Words and punctuation, without comments and literals.
fn tokenize(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let (comment, raw) = (r"//[^\n]*|/\*.*?\*/", r###"b?r##".*?"##|b?r#".*?"#|b?r"[^"]*""###);
        let quoted = r#""(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'"#;
        Regex::new(&format!(r"(?s){comment}|{raw}|{quoted}|[[:word:]]+|::|\S")).unwrap()
    });
    let is_code = |token: &&str| !(token.starts_with("//") || token.starts_with("/*") || token.contains(['"', '\'']));
    TOKEN.find_iter(text).map(|found| found.as_str()).filter(is_code).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn after_item<'a>(tokens: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let last = tokens.iter().position(|&token| {
        depth += i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"));
        depth < 0 || (depth == 0 && matches!(token, ";" | "}"))
    });
    &tokens[last.expect("an item that does not end") + 1..]
}

impl Module {
    /// Takes the tokens between `use` and its semicolon.
    fn add_use(&mut self, tokens: &[&str]) {
        let (mut prefixes, mut path, mut name) = (Vec::new(), Segments::new(), None);
        let mut tokens = tokens.iter().copied().chain([","]);
        while let Some(token) = tokens.next() {
            match token {
                "::" => {}
                "{" => prefixes.push(path.clone()),
                "*" => {
                    self.globs.push(path.clone());
                    self.paths.push(path.clone());
                }
                "as" => name = tokens.next().map(str::to_owned),
                "," | "}" => {
                    if let Some(name) = name.take() {
                        self.imported.insert(name, path.clone());
                        self.paths.push(path);
                    }
                    if token == "}" {
                        prefixes.pop();
                    }
                    path = prefixes.last().cloned().unwrap_or_default();
                }
                "self" if !path.is_empty() => name = path.last().cloned(),
                _ => {
                    path.push(token.to_owned());
                    name = Some(token.to_owned());
                }
            }
        }
    }
}

/// Reads the module at `place`, and those that it declares.
fn load(place: Segments, read: &dyn Fn(&str) -> Option<String>, modules: &mut BTreeMap<Segments, Module>) {
    let stem = if place.is_empty() { "lib".to_owned() } else { place.join("/") };
    let found =
        [format!("{stem}.rs"), format!("{stem}/mod.rs")].into_iter().find_map(|file| Some((read(&file)?, file)));
    let (text, file) = found.unwrap_or_else(|| panic!("the module {stem} has no file"));
    let (tokens, mut module) = (tokenize(&text), Module { file, ..Module::default() });
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        rest = match rest {
            ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => after_item(item),
            ["mod", name, ";", after @ ..] => {
                load([&place[..], &[name.to_string()]].concat(), read, modules);
                after
            }
            ["mod", name, "{", ..] => panic!("{}: cannot follow paths in the inline module {name}", module.file),
            ["use", tree @ ..] if tree[0] != "<" => {
                let (tree, after) = tree.split_at(tree.iter().position(|&token| token == ";").unwrap());
                module.add_use(tree);
                after
            }
            // The second form is a type that a macro declares, as in `conditions!(GroupCondition { .. })`.
            ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..]
            | ["!", "(" | "{", name, "{", ..] => {
                module.defined.insert(name.to_string());
                &rest[1..]
            }
            [first, "::", ..] if is_word(first) => {
                let mut path = vec![first.to_string()];
                rest = &rest[1..];
                while let ["::", segment, after @ ..] = rest
                    && is_word(segment)
                {
                    path.push(segment.to_string());
                    rest = after;
                }
                module.paths.push(path);
                rest
            }
            _ => &rest[1..],
        };
    }
    modules.insert(place, module);
}

/// The module that defines what `path` names in the module `from`. What is not in this crate gives `from`.
fn resolve(modules: &BTreeMap<Segments, Module>, from: &[String], path: &[String]) -> Segments {
    let mut place = from.to_vec();
    for (index, segment) in path.iter().enumerate() {
        let child = [&place[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => place.clear(),
            "super" => drop(place.pop()),
            "self" => {}
            _ if modules.contains_key(&child) => place = child,
            _ => match modules[&place].imported.get(segment) {
                // A macro is exported by `use name;`, which leads no further.
                Some(target) if target[0] != *segment => {
                    return resolve(modules, &place, &[target, &path[index + 1..]].concat());
                }
                _ if index == 0 || modules[&place].defined.contains(segment) => break,
                _ => {
                    let mut globbed = modules[&place].globs.iter().map(|glob| resolve(modules, &place, glob));
                    return globbed.find(|other| modules[other].defined.contains(segment)).unwrap_or(place);
                }
            },
        }
    }
    place
}

/// Each set of files that import one another, as the imports that stay inside it.
fn circles(read: &dyn Fn(&str) -> Option<String>) -> Vec<String> {
    let mut modules = BTreeMap::new();
    load(Vec::new(), read, &mut modules);
    let mut imports = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (place, module) in &modules {
        let files = module.paths.iter().map(|path| &*modules[&resolve(&modules, place, path)].file);
        imports.insert(&module.file, files.filter(|&file| file != module.file).collect());
    }
    let reaches = |from: &str, to: &str| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
        while let Some(file) = waiting.pop() {
            waiting.extend(imports[file].iter().filter(|&&next| seen.insert(next)));
        }
        seen.contains(to)
    };
    let mut circles = BTreeMap::<&str, Vec<String>>::new();
    for (&file, targets) in &imports {
        for target in targets.iter().filter(|target| reaches(target, file)) {
            let first = imports.keys().find(|other| reaches(file, other) && reaches(other, file)).unwrap();
            circles.entry(first).or_default().push(format!("{file} -> {target}"));
        }
    }
    circles.into_values().map(|imports| imports.join(", ")).collect()
}

#[test]
fn no_files_import_each_other() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let circles = circles(&|file| fs::read_to_string(source.join(file)).ok());
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}

/// In a crate where m/b.rs imports m/a.rs through a re-export, and m/a.rs has this text.
fn circles_with(text: &str) -> Vec<String> {
    let files = BTreeMap::from([
        ("lib.rs", "mod m;"),
        (
            "m/mod.rs",
            "mod a; mod b; mod c; #[cfg(test)] mod tests; pub use a::A; pub use b::*; pub use c::{C as Renamed};",
        ),
        ("m/a.rs", text),
        ("m/b.rs", "use super::A; pub struct B;"),
        ("m/c.rs", "use super::b::B;"),
    ]);
    circles(&|file| files.get(file).map(|text| text.to_string()))
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for text in [
        "use super::b::B;",
        "use crate::m::{b::{self, B}};",
        "use super::b::*;",
        "use super::B;",
        "fn f() { super::b::g::<u8>('\"', \"//\") }",
        "#[cfg(test)] mod tests { fn f() {} } use super::b;",
    ] {
        assert_eq!(circles_with(text), ["m/a.rs -> m/b.rs, m/b.rs -> m/a.rs"], "{text}");
    }
    assert_eq!(circles_with("use super::Renamed;"), ["m/a.rs -> m/c.rs, m/b.rs -> m/a.rs, m/c.rs -> m/b.rs"]);
    assert!(circles_with("use super::defined_in_mod_rs;")[0].starts_with("m/a.rs -> m/mod.rs"));
}

#[test]
fn comments_strings_tests_and_other_crates_make_no_circle() {
    for text in [
        "/// See [`super::b::B`].",
        "const TEXT: &str = \"super::b::B\";",
        "#[cfg(test)] mod tests { use crate::m::b::B; }",
        "use other::b; fn f() { b::g() }",
    ] {
        assert_eq!(circles_with(text), [""; 0], "{text}");
    }
}
