//! The engines' functions, which scripts call without declaring them. `externals.txt` is their one table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::ident::{Ident, key_of};

pub struct External {
    pub name: &'static str,
    /// Its name in upper case.
    pub key: SmolStr,
    pub ident: Ident,
    pub home: Home,
    pub result: Takes,
    pub parameters: Vec<Parameter>,
    /// Only those that a fight uses have this, and names for their parameters.
    pub does: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    BothGames,
    Gothic1,
    Gothic2,
    /// Union's zParserExtender. Its documents and its source disagree on some parameters, so those aren't checked.
    Union,
}

pub struct Parameter {
    pub takes: Takes,
    pub name: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    /// One of the language's types, with no more to it.
    Plain(&'static str),
    Npc,
    /// An instance of any class, as a number.
    Symbol,
    Item,
    /// An item that can be equipped.
    Gear,
    Armour,
    Model,
    /// The constants that start so.
    Constant(&'static str),
}

struct Table {
    all: Vec<External>,
    by_name: FxHashMap<Ident, usize>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let (mut all, mut home) = (Vec::new(), Home::BothGames);
    for line in include_str!("externals.txt").lines() {
        match line {
            "[gothic1]" => home = Home::Gothic1,
            "[gothic2]" => home = Home::Gothic2,
            "[union]" => home = Home::Union,
            _ if line.is_empty() || line.starts_with(['#', '[']) => {}
            _ => all.push(External::parse(line, home).expect("the table is well formed")),
        }
    }
    let idents = all.iter().map(|external| external.ident);
    let by_name = idents.zip(0..).collect();
    Table { all, by_name }
});

impl External {
    pub fn all() -> &'static [Self] {
        &TABLE.all
    }

    pub fn find(ident: Ident) -> Option<&'static Self> {
        Some(&TABLE.all[*TABLE.by_name.get(&ident)?])
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::find(Ident::of(name))
    }

    /// Whether one of them starts with the same word and `_`. `key` is in upper case.
    pub fn has_family_of(key: &str) -> bool {
        family_of(key).is_some_and(|it| Self::all().iter().any(|own| own.key.starts_with(it)))
    }

    fn parse(line: &'static str, home: Home) -> Option<Self> {
        let (result, rest) = line.split_once(' ')?;
        let (name, rest) = rest.split_once('(')?;
        let (parameters, rest) = rest.split_once(')')?;
        let parameters = parameters.split(", ").filter(|it| !it.is_empty());
        Some(Self {
            name,
            key: key_of(name),
            ident: Ident::of(name),
            home,
            result: Takes::parse(result),
            parameters: parameters.map(Parameter::parse).collect(),
            does: rest.strip_prefix(": "),
        })
    }

    /// "void EquipItem (instance npc, int item)".
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::label).collect();
        let (result, parameters) = (self.result.type_name(), parameters.join(", "));
        format!("{result} {} ({parameters})", self.name)
    }
}

/// The `NPC_` of `NPC_ISDEAD`.
pub(super) fn family_of(key: &str) -> Option<&str> {
    Some(&key[..=key.find('_')?])
}

impl Parameter {
    fn parse(text: &'static str) -> Self {
        let mut words = text.split(' ');
        Self {
            takes: Takes::parse(words.next().unwrap_or_default()),
            name: words.next(),
        }
    }

    pub fn label(&self) -> String {
        match self.name {
            Some(name) => format!("{} {name}", self.takes.type_name()),
            None => self.takes.type_name().into(),
        }
    }
}

impl Takes {
    fn parse(word: &'static str) -> Self {
        match word {
            "npc" => Self::Npc,
            "symbol" => Self::Symbol,
            "item" => Self::Item,
            "gear" => Self::Gear,
            "armour" => Self::Armour,
            "model" => Self::Model,
            _ if word.ends_with('_') => Self::Constant(word),
            _ => Self::Plain(word),
        }
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Plain(name) => name,
            Self::Npc => "instance",
            Self::Model => "string",
            _ => "int",
        }
    }

    /// Whether it is a number that stands for an instance.
    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Symbol | Self::Item | Self::Gear | Self::Armour)
    }
}
