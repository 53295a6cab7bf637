//! The symbols and the code of a `.DAT` file. No well-kept crate reads it.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;

use super::bytes::Bytes;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::is_name;

/// The compiler starts its own names with this byte, such as that of a string literal.
const MADE_UP: u8 = 0xff;

/// A name is looked at for each use, so an endless one would let a small file take very long.
const LONGEST_NAME: usize = 256;

/// The symbol that `NULL` is compiled to.
pub const NULL: usize = 0;

pub struct Table<'a> {
    pub symbols: Vec<Symbol<'a>>,
    pub code: &'a [u8],
    pub encoding: &'static Encoding,
    /// The function or prototype whose body starts at an address.
    pub routines: FxHashMap<usize, usize>,
    /// Of all bodies, sorted.
    addresses: Vec<usize>,
}

pub struct Symbol<'a> {
    /// In upper case; a member's or a local's is `OWNER.NAME`. Empty if no script could have it.
    pub name: Cow<'a, str>,
    pub kind: Kind,
    pub role: Role,
    /// An array's elements, or a function's parameters.
    pub count: usize,
    /// Of a function.
    pub result: Kind,
    /// Four bytes for each number, a line for each string, or a body's address.
    pub value: &'a [u8],
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Void,
    Float,
    Integer,
    String,
    Class,
    Function,
    Prototype,
    Instance,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Variable,
    /// Also a function or an instance that has a body.
    Constant,
    /// A string that stands in the code.
    Literal,
    Member,
    /// A function of the engine.
    External,
}

impl Kind {
    fn from_number(number: usize) -> Self {
        match number {
            1 => Self::Float,
            2 => Self::Integer,
            3 => Self::String,
            4 => Self::Class,
            5 => Self::Function,
            6 => Self::Prototype,
            7 => Self::Instance,
            _ => Self::Void,
        }
    }
}

impl<'a> Table<'a> {
    /// Nothing for a file that is cut off, or of another kind.
    pub fn read(bytes: &'a [u8], encoding: &'static Encoding) -> Option<Self> {
        let mut bytes = Bytes(bytes);
        let _version = bytes.byte()?;
        let count = bytes.unsigned()?;
        let _sorted_indices = bytes.take(count.checked_mul(4)?)?;
        let (mut symbols, mut addresses) = (Vec::new(), Vec::new());
        let mut routines = FxHashMap::default();
        for index in 0..count {
            stop_if_cancelled();
            let symbol = Symbol::read(&mut bytes, count, encoding)?;
            if let Some(address) = symbol.address() {
                addresses.push(address);
                if symbol.kind != Kind::Instance {
                    routines.insert(address, index);
                }
            }
            symbols.push(symbol);
        }
        addresses.sort_unstable();
        let length = bytes.unsigned()?;
        Some(Self {
            symbols,
            code: bytes.take(length)?,
            encoding,
            routines,
            addresses,
        })
    }

    /// Where a symbol's body lies in the code: up to the next one.
    pub fn body_of(&self, symbol: &Symbol) -> Option<Range<usize>> {
        let start = symbol.address()?;
        let next = self.addresses.partition_point(|&other| other <= start);
        let end = self.addresses.get(next).copied().unwrap_or(usize::MAX);
        Some(start.min(self.code.len())..end.min(self.code.len()))
    }

    /// The symbols after a class, a function or an instance that belong to it.
    pub fn parts_of(&self, owner: usize) -> Range<usize> {
        let name = &self.symbols[owner].name;
        let is_part = |symbol: &&Symbol| symbol.name_within(name).is_some();
        let count = self.symbols[owner + 1..].iter().take_while(is_part).count();
        owner + 1..owner + 1 + count
    }

    pub fn has(&self, kind: Kind, name: &str) -> bool {
        let is_it = |symbol: &Symbol| symbol.kind == kind && symbol.name.eq_ignore_ascii_case(name);
        self.symbols.iter().any(is_it)
    }
}

impl<'a> Symbol<'a> {
    fn read(bytes: &mut Bytes<'a>, symbols: usize, encoding: &'static Encoding) -> Option<Self> {
        const IS_CONSTANT: usize = 1 << 16;
        const HAS_RESULT: usize = 2 << 16;
        const IS_MEMBER: usize = 4 << 16;
        const IS_EXTERNAL: usize = 8 << 16;

        let has_name = bytes.unsigned()? != 0;
        let name = if has_name { bytes.line()? } else { &[] };
        let result = Kind::from_number(bytes.unsigned()?);
        let properties = bytes.unsigned()?;
        let _place_in_source = bytes.take(5 * 4)?;
        let has = |flag: usize| properties & flag != 0;
        let count = properties & 0xfff;
        let kind = Kind::from_number(properties >> 12 & 0xf);
        let role = if has(IS_MEMBER) {
            Role::Member
        } else if has(IS_EXTERNAL) {
            Role::External
        } else if !has(IS_CONSTANT) {
            Role::Variable
        } else if kind == Kind::String && name.starts_with(&[MADE_UP]) {
            Role::Literal
        } else {
            Role::Constant
        };
        let value = match kind {
            _ if role == Role::Member => &[],
            Kind::Void => &[],
            Kind::Integer | Kind::Float => bytes.take(count * 4)?,
            Kind::String => strings(bytes, count, symbols)?,
            Kind::Class | Kind::Function | Kind::Prototype | Kind::Instance => bytes.take(4)?,
        };
        Some(Self {
            name: usable_name(name, encoding).unwrap_or_default(),
            kind,
            role,
            count,
            result: if has(HAS_RESULT) { result } else { Kind::Void },
            value,
            parent: usize::try_from(bytes.signed()?).ok(),
        })
    }

    fn address(&self) -> Option<usize> {
        match (self.kind, self.role) {
            (Kind::Prototype, _) | (Kind::Function | Kind::Instance, Role::Constant) => {
                Bytes(self.value).unsigned()
            }
            _ => None,
        }
    }

    pub fn is_array(&self) -> bool {
        self.count > 1 && self.address().is_none() && self.role != Role::External
    }

    /// What follows `OWNER.` in its name.
    pub fn name_within(&self, owner: &str) -> Option<&str> {
        self.name.strip_prefix(owner)?.strip_prefix('.')
    }
}

/// A string may hold line breaks, so the last one runs up to where the symbol's parent can be read.
fn strings<'a>(bytes: &mut Bytes<'a>, count: usize, symbols: usize) -> Option<&'a [u8]> {
    let all = bytes.0;
    for _ in 0..count {
        bytes.line()?;
    }
    while count > 0 && !(-1..symbols as i64).contains(&bytes.clone().signed()?.into()) {
        bytes.line()?;
    }
    Some(&all[..all.len() - bytes.0.len()])
}

fn usable_name<'a>(name: &'a [u8], encoding: &'static Encoding) -> Option<Cow<'a, str>> {
    if name.starts_with(&[MADE_UP]) || name.len() > LONGEST_NAME {
        return None;
    }
    let mut name = encoding.decode_without_bom_handling(name).0;
    // That is what the compiler makes of an `ä` when it turns a name to upper case.
    if name.contains('å') {
        name = name.replace('å', "ä").into();
    }
    let is_usable = name.splitn(2, '.').all(is_name);
    is_usable.then_some(name)
}
