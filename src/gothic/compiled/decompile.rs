//! Writes all declarations of a `.DAT` file as one script, in their order.

use super::body;
use super::bytes::Bytes;
use super::table::{Kind, Role, Symbol, Table};
use super::writer::Writer;
use crate::cancel::stop_if_cancelled;

/// Bytes of text for one of the file. Real scripts come to about one.
const MOST_GROWTH: usize = 4;
/// Instances can share a body, which is then written for each. Real scripts do that seldom, and with short ones.
const SPARE_BYTES: usize = 1 << 20;

struct Declarations<'a> {
    table: &'a Table<'a>,
    writer: Writer<'a>,
    unknown_code: &'a str,
}

/// Nothing for a file that would give far more text than a real one.
/// `unknown_code` is the statement that stands for a body which can't be turned back.
pub fn decompile(table: &Table, file_bytes: usize, unknown_code: &str) -> Option<String> {
    let bodies = table
        .symbols
        .iter()
        .filter_map(|symbol| table.body_of(symbol));
    let code_bytes: u64 = bodies.map(|body| body.len() as u64).sum();
    if code_bytes > (table.code.len() + SPARE_BYTES) as u64 {
        return None;
    }
    let mut declarations = Declarations {
        table,
        writer: Writer::new(table, file_bytes * MOST_GROWTH + SPARE_BYTES),
        unknown_code,
    };
    for (index, symbol) in table.symbols.iter().enumerate() {
        stop_if_cancelled();
        let is_global = !symbol.name.is_empty() && !symbol.name.contains('.');
        if is_global && matches!(symbol.role, Role::Constant | Role::Variable) {
            declarations.global(index);
        }
    }
    let writer = declarations.writer;
    (!writer.is_full()).then(|| writer.finish())
}

impl Declarations<'_> {
    fn global(&mut self, index: usize) {
        self.writer.current = index;
        let symbol = &self.table.symbols[index];
        match (symbol.kind, symbol.role) {
            (Kind::Void, _) => return,
            (Kind::Class, _) => self.class(index),
            (Kind::Function, Role::Constant) => self.function(index),
            (Kind::Prototype, _) => self.instance("prototype", index),
            (Kind::Instance, Role::Constant) => self.instance("instance", index),
            _ => self.storage(index),
        }
        self.writer.put(";\n");
    }

    fn class(&mut self, index: usize) {
        self.writer.put("\nclass ");
        self.writer.name(index);
        self.writer.put("\n{\n");
        self.locals(self.table.parts_of(index));
        self.writer.put("}");
    }

    fn function(&mut self, index: usize) {
        let symbol = &self.table.symbols[index];
        self.writer.put("\nfunc ");
        self.writer.put(type_name(symbol.result));
        self.writer.put(" ");
        self.writer.name(index);
        self.writer.put("(");
        let mut parts = self.table.parts_of(index);
        for parameter in parts.by_ref().take(symbol.count) {
            if parameter > index + 1 {
                self.writer.put(", ");
            }
            self.storage(parameter);
        }
        self.writer.put(")");
        self.body(index, parts);
    }

    fn instance(&mut self, keyword: &str, index: usize) {
        self.writer.put(&format!("\n{keyword} "));
        self.writer.name(index);
        self.writer.put(" (");
        let symbol = &self.table.symbols[index];
        let body = self.table.body_of(symbol).unwrap_or_default();
        let parent = body::called_prototype(self.table, &body).or_else(|| self.class_of(symbol));
        self.parent(parent);
        self.writer.put(")");
        self.body(index, self.table.parts_of(index));
    }

    /// Its parent, or that of its prototype.
    fn class_of(&self, symbol: &Symbol) -> Option<usize> {
        let parent = self.table.symbols.get(symbol.parent?)?;
        if parent.kind == Kind::Prototype {
            parent.parent
        } else {
            symbol.parent
        }
    }

    fn parent(&mut self, parent: Option<usize>) {
        let is_named = |&index: &usize| {
            self.table
                .symbols
                .get(index)
                .is_some_and(|symbol| !symbol.name.is_empty())
        };
        match parent.filter(is_named) {
            Some(parent) => self.writer.name(parent),
            None => self.writer.put("UNKNOWN_CLASS"),
        }
    }

    fn body(&mut self, index: usize, locals: impl Iterator<Item = usize>) {
        self.writer.put("\n{\n");
        self.locals(locals);
        match body::statements(self.table, index) {
            Some(statements) => self.writer.statements(&statements, 1),
            None => self.writer.put(&format!("\t{};\n", self.unknown_code)),
        }
        self.writer.put("}");
    }

    fn locals(&mut self, locals: impl Iterator<Item = usize>) {
        for local in locals {
            self.writer.put("\t");
            self.storage(local);
            self.writer.put(";\n");
        }
    }

    /// A constant, a variable, a parameter or a member.
    fn storage(&mut self, index: usize) {
        let symbol = &self.table.symbols[index];
        let has_values = has_known_values(symbol);
        self.writer.put(if has_values { "const " } else { "var " });
        match symbol.kind {
            Kind::Instance if symbol.parent.is_some() => self.parent(self.class_of(symbol)),
            kind => self.writer.put(type_name(kind)),
        }
        self.writer.put(" ");
        self.writer.name(index);
        if symbol.is_array() {
            self.writer.put(&format!("[{}]", symbol.count));
        }
        if has_values {
            self.writer.put(" = ");
            self.values(index);
        }
    }

    fn values(&mut self, index: usize) {
        let symbol = &self.table.symbols[index];
        let mut rest = Bytes(symbol.value);
        if symbol.is_array() {
            self.writer.put("{");
        }
        for element in 0..symbol.count {
            if element > 0 {
                self.writer.put(", ");
            }
            match symbol.kind {
                Kind::String if symbol.is_array() => {
                    self.writer.string(rest.line().unwrap_or_default())
                }
                Kind::String => self.writer.string(symbol.value),
                _ => self
                    .writer
                    .number(rest.signed().unwrap_or(0), (index, element)),
            }
        }
        if symbol.is_array() {
            self.writer.put("}");
        }
    }
}

fn has_known_values(symbol: &Symbol) -> bool {
    if symbol.role != Role::Constant || symbol.count == 0 {
        return false;
    }
    match symbol.kind {
        Kind::Integer | Kind::Float => true,
        // With a line break in one of several strings, there is no telling where it ends.
        Kind::String => {
            !symbol.is_array() || memchr::memchr_iter(b'\n', symbol.value).count() == symbol.count
        }
        _ => false,
    }
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Void => "void",
        Kind::Float => "float",
        Kind::Integer => "int",
        Kind::String => "string",
        Kind::Function => "func",
        // The file doesn't say of which class a function's result is.
        Kind::Class | Kind::Prototype | Kind::Instance => "C_INSTANCE",
    }
}
