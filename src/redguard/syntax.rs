//! Text to sections and entries. Never fails, and keeps omitted, empty and zero apart.

use std::sync::Arc;

use smallvec::SmallVec;

use super::schema::{Field, Key, SWITCH_WORDS, SectionId, Table, ValueKind};
use crate::ide::words::closest;
use crate::text::{Source, Span, lines};

#[derive(Debug)]
pub struct Ini {
    pub file: Arc<Source>,
    /// In file order.
    pub sections: Vec<Section>,
    /// Lines above the first header that are not comments.
    pub orphans: Vec<Span>,
    pub comments: Vec<Span>,
}

#[derive(Debug)]
pub struct Section {
    pub header: Header,
    /// From the header to the end of the last entry.
    pub span: Span,
    /// The section that the header names, or seems meant to.
    pub meant: Option<SectionId>,
    pub spelling: Spelling,
    /// The first entry for each known key, which is the one that the engine reads.
    /// Most sections are taunts, whose three need no allocation.
    pub fields: SmallVec<[Entry; 3]>,
    /// Repeats, unknown keys and lines without `=`.
    pub strays: Vec<Entry>,
    /// A bit for each row of the known fields: whether it has an entry, and whether that has a value.
    seen_rows: u64,
    filled_rows: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Exact,
    Misnumbered,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// With the brackets.
    pub span: Span,
    pub name: Span,
    pub is_closed: bool,
    /// What follows the closing bracket, comment aside.
    pub rest: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Without `=`, the whole line.
    pub key: Span,
    pub value: Span,
    pub field: Option<&'static Field>,
    /// What the engine loads.
    pub number: i32,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    NoEquals,
    Empty,
    Number,
    /// Anything but a 32-bit decimal or a switch word.
    Text,
}

pub enum Code {
    Nothing,
    Header(Header),
    Entry(Entry),
}

impl Ini {
    pub fn parse(file: Arc<Source>) -> Self {
        let (mut sections, mut orphans, mut comments) = (Vec::new(), Vec::new(), Vec::new());
        let text = file.text();
        for line in lines(text) {
            let (code, comment) = parse_line(text, line);
            comments.extend(comment);
            match (code, sections.last_mut()) {
                (Code::Nothing, _) => {}
                (Code::Header(header), _) => sections.push(Section::new(text, header)),
                (Code::Entry(entry), None) => orphans.push(entry.span()),
                (Code::Entry(entry), Some(section)) => section.push(text, entry),
            }
        }
        Self {
            file,
            sections,
            orphans,
            comments,
        }
    }

    /// The section whose header is the last one at or before `offset`.
    pub fn section_at(&self, offset: usize) -> Option<&Section> {
        self.sections[..self
            .sections
            .partition_point(|section| section.span.start <= offset)]
            .last()
    }
}

impl Section {
    fn new(text: &str, header: Header) -> Self {
        let (meant, spelling) = identify(&text[header.name]);
        let fields = SmallVec::with_capacity(meant.map_or(0, |id| id.fields().len()));
        Self {
            header,
            span: header.span,
            meant,
            spelling,
            fields,
            strays: Vec::new(),
            seen_rows: 0,
            filled_rows: 0,
        }
    }

    fn push(&mut self, text: &str, mut entry: Entry) {
        self.span.end = entry.value.end;
        let (key, known) = (&text.as_bytes()[entry.key.range()], self.known_fields());
        let is_key = |field: &Field| key == field.key.as_bytes();
        let row = known.iter().position(is_key);
        let row = row.or_else(|| {
            known
                .iter()
                .position(|field| key.eq_ignore_ascii_case(field.key.as_bytes()))
        });
        let row = match row {
            Some(row) if entry.form != Form::NoEquals => row,
            _ => return self.strays.push(entry),
        };
        entry.field = Some(&known[row]);
        if self.seen_rows & 1 << row != 0 {
            return self.strays.push(entry);
        }
        self.seen_rows |= 1 << row;
        self.filled_rows |= u64::from(entry.form != Form::Empty) << row;
        self.fields.push(entry);
    }

    /// The name under which the engine can find this section.
    pub fn id(&self) -> Option<SectionId> {
        if self.spelling == Spelling::Exact && self.header.is_closed {
            self.meant
        } else {
            None
        }
    }

    pub fn known_fields(&self) -> &'static [Field] {
        self.meant.map_or(&[], SectionId::fields)
    }

    /// The known fields that are omitted or empty.
    pub fn unfilled_fields(&self) -> impl Iterator<Item = &'static Field> {
        let rows = self.known_fields().iter().enumerate();
        rows.filter(|(row, _)| self.filled_rows & 1 << row == 0)
            .map(|(_, field)| field)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.fields.iter().chain(&self.strays)
    }

    pub fn entry(&self, key: Key) -> Option<&Entry> {
        self.fields.iter().find(|entry| entry.is(key))
    }

    /// The entry, unless it is omitted or empty.
    pub fn filled(&self, key: Key) -> Option<&Entry> {
        self.entry(key).filter(|entry| entry.form != Form::Empty)
    }

    /// The entry, if it holds a well-formed number.
    pub fn valid(&self, key: Key) -> Option<&Entry> {
        self.entry(key).filter(|entry| entry.form == Form::Number)
    }

    /// What the engine loads for a key.
    pub fn number(&self, key: Key) -> i32 {
        self.entry(key).map_or(0, |entry| entry.number)
    }
}

impl Entry {
    pub fn span(&self) -> Span {
        self.key.cover(self.value)
    }

    /// Whether it is a combo's step, with a number.
    pub fn names_an_attack(&self) -> bool {
        self.form == Form::Number
            && self
                .field
                .is_some_and(|field| field.value == ValueKind::Step)
    }

    pub fn is(&self, key: Key) -> bool {
        self.field.is_some_and(|field| field.key == key)
    }
}

/// A line's code and its comment.
pub fn parse_line(text: &str, line: Span) -> (Code, Option<Span>) {
    let line = line.trim(text);
    let bytes = &text.as_bytes()[line.range()];
    if let [] | [b';' | b'#', ..] | [b'/', b'/', ..] = bytes {
        return (Code::Nothing, (!line.is_empty()).then_some(line));
    }
    let find = |byte: u8, within: Span| {
        text.as_bytes()[within.range()]
            .iter()
            .position(|&found| found == byte)
            .map(|at| within.start + at)
    };
    let comment = memchr::memchr(b';', bytes).map(|at| Span::new(line.start + at, line.end));
    let code = comment.map_or(line, |comment| {
        Span::new(line.start, comment.start).trim(text)
    });
    if bytes[0] == b'[' {
        let close = find(b']', code);
        let span = Span::new(code.start, close.map_or(code.end, |at| at + 1));
        let name = Span::new(code.start + 1, close.unwrap_or(code.end)).trim(text);
        let rest = Span::new(span.end, code.end).trim(text);
        return (
            Code::Header(Header {
                span,
                name,
                is_closed: close.is_some(),
                rest,
            }),
            comment,
        );
    }
    let entry = match find(b'=', code) {
        Some(equals) => {
            let value = Span::new(equals + 1, code.end).trim(text);
            let (number, form) = parse_number(&text[value]);
            Entry {
                key: Span::new(code.start, equals).trim(text),
                value,
                field: None,
                number,
                form,
            }
        }
        None => Entry {
            key: code,
            value: Span::at(code.end),
            field: None,
            number: 0,
            form: Form::NoEquals,
        },
    };
    (Code::Entry(entry), comment)
}

/// Nothing unless the line is `key = value`.
pub fn entry_at(text: &str, line: Span) -> Option<Entry> {
    match parse_line(text, line).0 {
        Code::Entry(entry) if entry.form != Form::NoEquals => Some(entry),
        _ => None,
    }
}

fn parse_number(value: &str) -> (i32, Form) {
    if let Ok(number) = value.parse() {
        return (number, Form::Number);
    }
    if let Some(&(_, number)) = SWITCH_WORDS
        .iter()
        .find(|(word, _)| word.eq_ignore_ascii_case(value))
    {
        return (number, Form::Number);
    }
    let digits = value
        .strip_prefix(['-', '+'])
        .unwrap_or(value)
        .bytes()
        .take_while(u8::is_ascii_digit);
    let leading = digits.fold(0i32, |number, digit| {
        number
            .wrapping_mul(10)
            .wrapping_add(i32::from(digit - b'0'))
    });
    let number = if value.starts_with('-') {
        leading.wrapping_neg()
    } else {
        leading
    };
    (
        number,
        if value.is_empty() {
            Form::Empty
        } else {
            Form::Text
        },
    )
}

/// The section that a header's name is, or is a slip for.
pub fn identify(name: &str) -> (Option<SectionId>, Spelling) {
    if name.eq_ignore_ascii_case("misc") {
        return (Some(SectionId::Misc), Spelling::Exact);
    }
    let (word, digits) =
        name.split_at(name.len() - name.bytes().rev().take_while(u8::is_ascii_digit).count());
    let Ok(number) = digits.parse() else {
        return (
            closest(name, ["misc"]).map(|_| SectionId::Misc),
            Spelling::Unknown,
        );
    };
    let named = |word: &str| {
        Table::ALL
            .into_iter()
            .find(|table| table.prefix().eq_ignore_ascii_case(word))
    };
    if let Some(table) = named(word) {
        let is_exact = digits.len() == 2 || (digits.len() > 2 && !digits.starts_with('0'));
        return (
            Some(table.id(number)),
            if is_exact {
                Spelling::Exact
            } else {
                Spelling::Misnumbered
            },
        );
    }
    let table = closest(word, Table::ALL.map(Table::prefix)).and_then(named);
    (table.map(|table| table.id(number)), Spelling::Unknown)
}
