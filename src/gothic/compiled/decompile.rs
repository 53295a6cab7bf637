//! Writes the constants, the Fight-AI class and its instances as Daedalus again.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::table::{Bytes, Kind, Symbol, Table};
use crate::daedalus::is_name;
use crate::gothic::schema::CLASS;

/// A name is written once for each use, so an endless one would let a small file fill the memory.
const LONGEST_NAME: usize = 64;
/// How often the code may be gone through. Instances can share a body, but no compiler lets many share a long one.
const MOST_PASSES: usize = 8;
/// In bytes.
const SHORTEST_STATEMENT: usize = 11;

/// The only instructions that real Fight AI has.
const ASSIGN: u8 = 9;
const RETURN: u8 = 60;
const CALL: u8 = 61;
const PUSH_INTEGER: u8 = 64;
const PUSH_SYMBOL: u8 = 65;
const PUSH_ELEMENT: u8 = 245;

/// A call makes the moves of its body unknown, as it does in any script.
const UNKNOWN_CODE: &str = "    MORE_THAN_ASSIGNMENTS();\n";

struct Decompiler<'a> {
    table: &'a Table<'a>,
    class: usize,
    /// The prototypes that are written so far, by the address of their body.
    prototypes: FxHashMap<usize, &'a str>,
    steps_left: usize,
    text: String,
}

enum Operand<'a> {
    Value(String),
    Field(&'a str, u8),
}

pub fn decompile(table: &Table) -> Result<String, &'static str> {
    let is_class = |symbol: &Symbol| {
        matches!(symbol.kind, Kind::Class) && symbol.name.eq_ignore_ascii_case(CLASS.as_bytes())
    };
    let mut decompiler = Decompiler {
        table,
        class: table
            .symbols
            .iter()
            .position(is_class)
            .ok_or("it doesn't have the class C_FightAI")?,
        prototypes: FxHashMap::default(),
        steps_left: (table.code.len() / SHORTEST_STATEMENT + table.symbols.len()) * MOST_PASSES,
        text: String::new(),
    };
    decompiler.constants();
    decompiler.class();
    for symbol in &table.symbols {
        crate::cancel::stop_if_cancelled();
        decompiler.instance(symbol);
        if decompiler.steps_left == 0 {
            return Err("it is damaged");
        }
    }
    Ok(decompiler.text)
}

/// Nothing for a name that no script could have, such as one of the compiler's own.
fn usable(name: &[u8]) -> Option<&str> {
    let name = str::from_utf8(name).ok()?;
    (name.len() <= LONGEST_NAME && name.is_ascii() && is_name(name)).then_some(name)
}

fn element(values: &[u8], index: u8) -> Option<i32> {
    Bytes(values.get(usize::from(index) * 4..)?).signed()
}

impl<'a> Decompiler<'a> {
    fn constants(&mut self) {
        for symbol in &self.table.symbols {
            if let (Some(name), Kind::IntegerConstant(values)) = (usable(symbol.name), &symbol.kind)
                && let (4, Some(value)) = (values.len(), element(values, 0))
            {
                _ = writeln!(self.text, "const int {name} = {value};");
            }
        }
    }

    fn class(&mut self) {
        _ = writeln!(self.text, "\nclass {CLASS}\n{{");
        for symbol in &self.table.symbols {
            if let (Some(name), Kind::Member { elements, .. }) =
                (self.field_name(symbol), &symbol.kind)
            {
                _ = writeln!(self.text, "    var int {name}[{elements}];");
            }
        }
        self.text += "};\n";
    }

    fn field_name(&self, symbol: &Symbol<'a>) -> Option<&'a str> {
        let is_field = matches!(
            symbol.kind,
            Kind::Member {
                is_integer: true,
                ..
            }
        ) && symbol.parent == Some(self.class);
        if !is_field {
            return None;
        }
        usable(symbol.name.get(CLASS.len() + 1..)?)
    }

    fn instance(&mut self, symbol: &Symbol<'a>) {
        let (keyword, address) = match symbol.kind {
            Kind::Prototype(address) => ("prototype", address),
            Kind::Instance(address) => ("instance", address),
            _ => return,
        };
        let grandparent = symbol
            .parent
            .and_then(|parent| self.table.symbols.get(parent)?.parent);
        let Some(name) = usable(symbol.name) else {
            return;
        };
        if symbol.parent != Some(self.class) && grandparent != Some(self.class) {
            return;
        }
        let mut code = Bytes(self.table.code.get(address..).unwrap_or_default());
        let parent = self.called_prototype(&mut code).unwrap_or(CLASS);
        _ = writeln!(self.text, "\n{keyword} {name} ({parent})\n{{");
        if self.statements(code).is_none() {
            self.text += UNKNOWN_CODE;
        }
        self.text += "};\n";
        if let Kind::Prototype(_) = symbol.kind {
            self.prototypes.insert(address, name);
        }
    }

    /// A body starts by calling that of its prototype.
    fn called_prototype(&self, code: &mut Bytes) -> Option<&'a str> {
        let mut rest = Bytes(code.0.strip_prefix(&[CALL])?);
        let name = self.prototypes.get(&rest.unsigned()?)?;
        code.0 = rest.0;
        Some(name)
    }

    /// Nothing if the body does more than assign constants.
    fn statements(&mut self, mut code: Bytes) -> Option<()> {
        loop {
            self.steps_left = self.steps_left.checked_sub(1)?;
            if code.0.first() == Some(&RETURN) {
                return Some(());
            }
            match (
                self.operand(&mut code)?,
                self.operand(&mut code)?,
                code.byte()?,
            ) {
                (Operand::Value(value), Operand::Field(field, index), ASSIGN) => {
                    _ = writeln!(
                        self.text,
                        "    {}[{index}] = {value};",
                        field.to_lowercase()
                    );
                }
                _ => return None,
            }
        }
    }

    fn operand(&self, code: &mut Bytes) -> Option<Operand<'a>> {
        let (symbol, index) = match code.byte()? {
            PUSH_INTEGER => return Some(Operand::Value(code.signed()?.to_string())),
            PUSH_SYMBOL => (code.unsigned()?, 0),
            PUSH_ELEMENT => (code.unsigned()?, code.byte()?),
            _ => return None,
        };
        let symbol = self.table.symbols.get(symbol)?;
        let Kind::IntegerConstant(values) = symbol.kind else {
            return Some(Operand::Field(self.field_name(symbol)?, index));
        };
        let value = element(values, index)?;
        Some(Operand::Value(match usable(symbol.name) {
            Some(name) if values.len() == 4 => name.into(),
            _ => value.to_string(),
        }))
    }
}
