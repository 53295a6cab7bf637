//! Which files of the crate use which, read from their text.

use std::collections::{BTreeMap, BTreeSet};

/// A module by its path from the crate's root.
type Module = Vec<String>;

#[derive(Default)]
struct File {
    /// The path that each name is imported from, and whether it is passed on.
    imports: Vec<(Module, bool)>,
    /// Each word of its code, outside imports.
    words: BTreeSet<String>,
    /// Paths within that code, such as `super::a::b`.
    paths: Vec<Module>,
    defined: BTreeSet<String>,
}

pub struct Crate(BTreeMap<Module, File>);

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// `a::{b, c::{self, d}}` as `a::b`, `a::c` and `a::c::d`.
fn expand(tree: &str) -> Vec<Module> {
    let (mut paths, mut starts) = (Vec::new(), vec![Module::new()]);
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let steps = piece[..piece.len() - 1].split(" as ").next().unwrap();
        let mut path = starts.last().unwrap().clone();
        let steps = steps
            .split("::")
            .map(str::trim)
            .filter(|step| !step.is_empty());
        path.extend(steps.map(String::from));
        if piece.ends_with('{') {
            starts.push(path);
            continue;
        }
        if path != *starts.last().unwrap() {
            paths.push(path);
        }
        if piece.ends_with('}') {
            starts.pop();
        }
    }
    paths
}

impl File {
    fn read(text: &str) -> Self {
        // A file's own tests import the file itself.
        let text = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let (mut file, mut import) = (Self::default(), None::<(String, bool)>);
        for line in text
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("//"))
        {
            let start = line.split_once("use ").filter(|(before, _)| {
                before.is_empty() || (before.starts_with("pub") && !before.contains(" fn "))
            });
            match (&mut import, start) {
                (Some((tree, _)), _) => *tree += line,
                (None, Some((before, tree))) => import = Some((tree.into(), !before.is_empty())),
                (None, None) => file.read_code(line),
            }
            if let Some((tree, is_public)) = import.take_if(|(tree, _)| tree.ends_with(';')) {
                file.imports
                    .extend(expand(&tree).into_iter().map(|path| (path, is_public)));
            }
        }
        file
    }

    fn read_code(&mut self, line: &str) {
        let outside_strings: Vec<_> = line.split('"').step_by(2).collect();
        let code = outside_strings.join(" ");
        let mut last = "";
        for path in code.split(|letter| !is_in_name(letter) && letter != ':') {
            let steps: Module = path
                .split(':')
                .filter(|step| !step.is_empty())
                .map(String::from)
                .collect();
            let Some(first) = steps.first() else { continue };
            if ["fn", "struct", "enum", "trait", "type", "const", "static"].contains(&last) {
                self.defined.insert(first.clone());
            }
            if last != "mod" {
                self.words.insert(first.clone());
            }
            if path.contains("::") {
                self.paths.push(steps);
            }
            last = path;
        }
    }
}

impl Crate {
    /// Each file's path below `src`, and its text.
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let read = |(path, text): (String, String)| {
            let steps = path.trim_end_matches(".rs").split('/');
            let module = steps.filter(|step| !["mod", "lib"].contains(step));
            (module.map(String::from).collect(), File::read(&text))
        };
        Self(files.into_iter().map(read).collect())
    }

    /// The files that define what a path in `from` names. What is only passed on is followed.
    fn resolve(&self, from: &Module, path: &[String], found: &mut BTreeSet<Module>) {
        let mut module = from.clone();
        for (index, step) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(step)].concat();
            match step.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return self.resolve_imported(from, path, found),
                name => return self.resolve_name(from, &module, name, found),
            }
        }
    }

    /// For a path that starts with an imported module, or else lies outside the crate.
    fn resolve_imported(&self, from: &Module, path: &[String], found: &mut BTreeSet<Module>) {
        for (import, _) in &self.0[from].imports {
            let name = import.iter().rfind(|step| *step != "self");
            if name == path.first() && import[0] != path[0] {
                return self.resolve(from, &[import, &path[1..]].concat(), found);
            }
        }
    }

    fn resolve_name(
        &self,
        from: &Module,
        module: &Module,
        name: &str,
        found: &mut BTreeSet<Module>,
    ) {
        let file = &self.0[module];
        if file.defined.contains(name) || (name == "*" && !file.defined.is_empty()) {
            found.insert(module.clone());
        }
        for (import, is_public) in &file.imports {
            let (last, start) = import.split_last().unwrap();
            // Only the modules within see a private import.
            let is_seen = *is_public || (from.starts_with(module) && name != "*");
            let is_it = is_seen && (last == name || name == "*");
            if is_it {
                self.resolve(module, import, found);
            } else if last == "*" && *is_public {
                self.resolve(module, &[start, &[name.into()]].concat(), found);
            }
        }
    }

    fn used_by(&self, module: &Module) -> BTreeSet<Module> {
        let (file, mut found) = (&self.0[module], BTreeSet::new());
        for (import, is_public) in &file.imports {
            if !is_public || file.words.contains(import.last().unwrap()) {
                self.resolve(module, import, &mut found);
            }
        }
        for path in &file.paths {
            self.resolve(module, path, &mut found);
        }
        found.remove(module);
        found
    }

    /// Each file with those that it uses, by names like `gothic::engine::draw`.
    pub fn uses(&self) -> BTreeMap<String, BTreeSet<String>> {
        let names = |module| {
            self.used_by(module)
                .iter()
                .map(|used| used.join("::"))
                .collect()
        };
        self.0
            .keys()
            .map(|module| (module.join("::"), names(module)))
            .collect()
    }
}
