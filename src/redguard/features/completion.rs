//! Keys, values and whole new sections.

use super::describe;
use super::hover::value_card;
use crate::ide::{Card, Completion, Kind, Snippet};
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::{Code, Form, Section, parse_line};
use crate::text::{Source, Span};

/// Where completion is asked for: in a COMBAT.INI, or in a patch to one.
pub struct Cursor<'a> {
    pub file: &'a Source,
    pub offset: usize,
    /// The section that the cursor's line belongs to.
    pub section: Option<&'a Section>,
    /// `=`, with the blanks that the file has around it.
    pub equals: &'a str,
}

impl Cursor<'_> {
    /// The text that a header would replace. Nothing unless one can be written here.
    pub fn room_for_header(&self) -> Option<Span> {
        let here = Span::at(self.offset);
        let is_begun =
            |section: &Section| section.entries().next().is_none() && section.id().is_none();
        match self.code()? {
            Code::Nothing => Some(here),
            Code::Header(header) if self.section.is_none_or(is_begun) => {
                Some(header.span.cover(here))
            }
            Code::Entry(entry) if entry.form == Form::NoEquals => Some(entry.key.cover(here)),
            _ => None,
        }
    }

    /// Nothing within a comment.
    fn code(&self) -> Option<Code> {
        let (code, comment) = parse_line(self.file.text(), self.file.line(self.offset));
        comment
            .is_none_or(|comment| comment.start >= self.offset)
            .then_some(code)
    }

    /// What editors match a header against. It has the bracket only if that is typed.
    pub fn header_filter(&self, span: Span, id: SectionId, words: &str) -> String {
        let bracket = if self.file[span].starts_with('[') {
            "["
        } else {
            ""
        };
        format!("{bracket}{id}] {words}")
    }
}

pub fn completions(combat: &Combat, cursor: &Cursor) -> Vec<Completion> {
    let mut items = within_section(combat, cursor).unwrap_or_default();
    if let Some(span) = cursor.room_for_header() {
        items.extend(new_sections(combat, cursor, span));
    }
    items
}

fn within_section(combat: &Combat, cursor: &Cursor) -> Option<Vec<Completion>> {
    let (section, file, here) = (cursor.section?, cursor.file, Span::at(cursor.offset));
    let entry = match cursor.code()? {
        Code::Nothing => return Some(keys(combat, section, here, "", cursor.equals)),
        Code::Header(_) => return None,
        Code::Entry(entry) => entry,
    };
    if entry.form == Form::NoEquals {
        return Some(keys(
            combat,
            section,
            entry.key.cover(here),
            "",
            cursor.equals,
        ));
    }
    let key = &file[entry.key];
    if cursor.offset <= entry.key.end {
        return Some(keys(combat, section, entry.key.cover(here), key, ""));
    }
    if !file[Span::new(entry.key.end, cursor.offset)].contains('=') {
        return None;
    }
    let mut fields = section.known_fields().iter();
    let field = fields.find(|field| field.key.eq_ignore_ascii_case(key))?;
    let span = if entry.value.is_empty() {
        here
    } else {
        entry.value.cover(here)
    };
    Some(values(combat, field, span, &file[span]))
}

/// `written` is the key of the entry that the cursor is in. Such an entry needs no `equals`.
fn keys(
    combat: &Combat,
    section: &Section,
    span: Span,
    written: &str,
    equals: &str,
) -> Vec<Completion> {
    // A patch also sets keys that its original has.
    let author = combat.author(section.header.span);
    let is_set = |field: &Field| {
        let entry = section.entry(field.key);
        entry.is_some_and(|entry| combat.author(entry.key) == author)
            && !field.key.eq_ignore_ascii_case(written)
    };
    let is_valid = |field: &Field| section.filled(TYPE).is_none() || field.fits(section.is_combo());
    let completion = |field: &Field| {
        let item = Completion::new(Kind::Key, field.key, span, format!("{}{equals}", field.key))
            .explained(field.need.name(), Card::default().note(field.about));
        if !equals.is_empty() && has_choices(combat, field) {
            item.followed_by_more()
        } else {
            item
        }
    };
    section
        .known_fields()
        .iter()
        .filter(|field| is_valid(field) && !is_set(field))
        .map(completion)
        .collect()
}

/// Whether [`values`] has anything to offer.
fn has_choices(combat: &Combat, field: &Field) -> bool {
    use ValueKind::*;
    match field.value {
        Choice(_) | Switch | StepCount | Animation(_) | Step => true,
        Label => combat.voice_lines().next().is_some(),
        Plain | Range | Angle | Ticks | Sound => false,
    }
}

/// Where a whole value stands already, all others are offered too, with that one first.
fn values(combat: &Combat, field: &Field, span: Span, typed: &str) -> Vec<Completion> {
    let is_label = field.value == ValueKind::Label;
    let mut items = if is_label && combat.subtitle(typed).is_none() {
        labels(combat, span, typed)
    } else {
        all_values(combat, field, span, typed)
    };
    let is_typed = |item: &Completion| item.insert.plain.eq_ignore_ascii_case(typed);
    if let Some(index) = items.iter().position(is_typed) {
        items[..=index].rotate_right(1);
        for item in &mut items {
            // Editors hide what doesn't match the text that is there.
            item.filter = Some(format!("{typed} {} {}", item.insert.plain, item.label));
        }
    }
    items
}

fn all_values(combat: &Combat, field: &Field, span: Span, typed: &str) -> Vec<Completion> {
    let number = |kind, name: String, value: i32, detail: String| {
        Completion::new(kind, &name, span, value.to_string())
            .explained(detail, value_card(combat, field, value))
            .found_by(by_name_or_number(typed, &name, value))
    };
    let named = |name: String, value: i32| number(Kind::Choice, name, value, value.to_string());
    match field.value {
        ValueKind::Choice(choices) => choices
            .iter()
            .zip(0..)
            .map(|(choice, value)| named(choice.name.into(), value))
            .collect(),
        ValueKind::Switch => vec![named("no".into(), 0), named("yes".into(), 1)],
        ValueKind::StepCount => (1..=STEPS.len() as i32)
            .map(|count| named(count.to_string(), count))
            .collect(),
        ValueKind::Animation(base) => {
            let mut groups: Vec<_> = animations::named_groups().map(|(group, _)| group).collect();
            groups.sort_by_key(|&group| (group < base, group));
            let name = |value| {
                animations::group(base, value).map_or("none".into(), animations::name_or_number)
            };
            groups
                .into_iter()
                .map(|group| named(name(group - base), group - base))
                .collect()
        }
        ValueKind::Step => {
            let moves = combat
                .numbered(Table::Attack)
                .into_iter()
                .filter(|(_, section)| !section.is_combo());
            let step = |(value, section)| {
                number(
                    Kind::Block,
                    Table::Attack.id(value).to_string(),
                    value,
                    describe::summary(combat, section),
                )
            };
            moves.map(step).collect()
        }
        ValueKind::Label => labels(combat, span, ""),
        _ => Vec::new(),
    }
}

/// Some editors match only the start of the filter text, so that follows what is being typed.
fn by_name_or_number(typed: &str, name: &str, value: i32) -> String {
    if typed.parse::<i32>().is_ok() {
        format!("{value} {name}")
    } else {
        format!("{name} {value}")
    }
}

/// The lines whose label or subtitle has every typed word.
fn labels(combat: &Combat, span: Span, typed: &str) -> Vec<Completion> {
    // Each item gets a copy of the typed words.
    const LONGEST_SEARCH: usize = 200;
    if typed.len() > LONGEST_SEARCH {
        return Vec::new();
    }
    let words: Vec<_> = typed.split_whitespace().map(str::to_lowercase).collect();
    let can_be_written = |label: &str| {
        label
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b';')
    };
    let completion = |(label, subtitle): (&String, &String)| {
        let line = format!("{label} {subtitle}");
        let lower = line.to_lowercase();
        (can_be_written(label) && words.iter().all(|word| lower.contains(word))).then(|| {
            Completion::new(Kind::Label, &line, span, label.clone())
                .explained("", Card::default().note(subtitle))
                .found_by(format!("{typed} {line}").trim_start().into())
        })
    };
    combat.voice_lines().filter_map(completion).collect()
}

/// The next free section of each kind, ready to fill in.
fn new_sections(combat: &Combat, cursor: &Cursor, span: Span) -> Vec<Completion> {
    if combat.is_fragment {
        return Vec::new();
    }
    let next = |table: Table| table.id(combat.next_free(table));
    let kinds = [
        (next(Table::Attack), "new attack", false),
        (next(Table::Attack), "new combo", true),
        (next(Table::Defend), "new defence", false),
        (next(Table::Taunt), "new taunt", false),
        (SectionId::Misc, "the original game's settings", false),
    ];
    let line_start = format!(
        "{}{}",
        cursor.file.line_end(),
        cursor.file.indent(span.start)
    );
    let completion = |(id, detail, is_combo): (SectionId, &str, bool)| {
        let mut snippet = Snippet::default();
        snippet.push(&format!("[{id}]"));
        let is_wanted = |field: &&Field| {
            field.is_in_new_sections() && field.fits(is_combo) && field.key != STEPS[2]
        };
        for field in id.fields().iter().filter(is_wanted) {
            snippet
                .push(&line_start)
                .push(field.key)
                .push(cursor.equals);
            if is_combo && field.key == TYPE {
                snippet.push(&COMBO_TYPE.to_string())
            } else {
                snippet.stop(field.usual)
            };
        }
        let docs = Card::new(snippet.plain.replace(&line_start, "\n"));
        let label = if is_combo {
            format!("[{id}] combo")
        } else {
            format!("[{id}]")
        };
        Completion::new(Kind::Block, label, span, snippet)
            .explained(detail, docs)
            .found_by(cursor.header_filter(span, id, detail))
    };
    kinds
        .into_iter()
        .filter(|(id, ..)| combat.section(*id).is_none())
        .map(completion)
        .collect()
}
