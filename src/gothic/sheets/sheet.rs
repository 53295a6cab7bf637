//! Rows, and how they read on a card, in an inlay hint and as JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::fact::{Fact, NAME_WIDTH};
use crate::daedalus::Program;
use crate::gothic::npcs::Known;
use crate::ide::words::{short_list, visible};
use crate::text::Place;

const UNKNOWN: &str = "unknown";

pub const AS_WRITTEN_NOTE: &str = "A function that wasn't found may still change what the body sets. \
    Set `game-dir` in combat-ls.toml, and the game's scripts bring the rest.";

/// The row that says whether a group such as `weapon` is there at all.
pub(super) const NAME_KEY: &str = "name";

pub struct Sheet {
    /// In its declaration.
    pub name: Place,
    /// Those of one group stand together.
    pub rows: Vec<Row>,
    remarks: Vec<(Line, String)>,
    /// Why something is unknown that is shown with it.
    other_reasons: Vec<String>,
}

pub struct Row {
    /// In JSON, the object that it stands in. Empty for the sheet's own.
    pub group: &'static str,
    pub key: &'static str,
    pub label: Cow<'static, str>,
    /// With its leading space, if it has one.
    pub unit: &'static str,
    /// An error says why it is unknown.
    pub value: Result<Fact, String>,
    /// For an unknown value, what the body sets before it calls a function that wasn't found.
    pub as_written: Option<Fact>,
    pub(super) stronger: Stronger,
    pub(super) compared: Compared,
    /// JSON leaves it out if it is [`Fact::None`].
    is_optional: bool,
    on_card: Option<(Line, Phrase)>,
    /// With `{}` for the value.
    in_hint: Option<Cow<'static, str>>,
}

/// Which way makes an NPC, an item or a spell stronger.
#[derive(Clone, Copy)]
pub(super) enum Stronger {
    Neither,
    Higher,
    Lower,
    /// Higher, but a negative number is immunity and so the highest.
    Protection,
}

/// When `diff` names a row that differs. The fields are written as in [`Row::field`].
#[derive(Clone, Copy)]
pub(super) enum Compared {
    Always,
    /// One side may simply lack the files or the weapon for it.
    IfKnown,
    /// If known, and unless that field goes up or down by as much.
    UnlessMovesWith(&'static str),
    /// If known, and unless one of the fields differs that it follows from.
    UnlessFollowsFrom(&'static [&'static str]),
    /// It repeats rows of other sheets, and is named there.
    Elsewhere,
}

/// The lines of a card, in their order.
#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Title,
    Melee,
    Weapon,
    Bow,
    Values,
    Protection,
    Needs,
    Bonus,
    Wears,
    Carries,
    Range,
    Placed,
    Users,
    Carriers,
}

impl Line {
    fn opening(self) -> &'static str {
        match self {
            Self::Protection => "protection: ",
            Self::Needs => "needs ",
            Self::Bonus => "gives the hero ",
            _ => "",
        }
    }
}

enum Phrase {
    /// With `{}` for the value.
    Around(Cow<'static, str>),
    Whole(String),
}

impl Row {
    /// "strength", "protection.edge", or "weapon" for the weapon's name.
    pub fn field(&self) -> Cow<'static, str> {
        match (self.group, self.key) {
            ("", field) | (field, NAME_KEY) => field.into(),
            (group, key) => format!("{group}.{key}").into(),
        }
    }

    pub(super) fn group(&mut self, group: &'static str) -> &mut Self {
        self.group = group;
        self
    }

    pub(super) fn unit(&mut self, unit: &'static str) -> &mut Self {
        self.unit = unit;
        self
    }

    pub(super) fn stronger(&mut self, stronger: Stronger) -> &mut Self {
        self.stronger = stronger;
        self
    }

    pub(super) fn compared(&mut self, compared: Compared) -> &mut Self {
        self.compared = compared;
        self
    }

    pub(super) fn optional(&mut self) -> &mut Self {
        self.is_optional = true;
        self
    }

    /// `{}` stands for the value. A row with nothing to say is left off the card.
    pub(super) fn on(&mut self, line: Line, phrase: impl Into<Cow<'static, str>>) -> &mut Self {
        self.on_card = Some((line, Phrase::Around(phrase.into())));
        self
    }

    /// Puts words on the card in place of the value, if there are any.
    pub(super) fn worded(&mut self, line: Line, words: Option<String>) -> &mut Self {
        self.on_card = words.map(|words| (line, Phrase::Whole(words)));
        self
    }

    pub(super) fn hinted(&mut self, phrase: impl Into<Cow<'static, str>>) -> &mut Self {
        self.in_hint = Some(phrase.into());
        self
    }

    /// "160 cm", or "unknown".
    pub fn words(&self) -> String {
        match &self.value {
            Ok(fact) if fact.is_nothing() => fact.words(),
            Ok(fact) => fact.words() + self.unit,
            Err(_) => UNKNOWN.into(),
        }
    }

    fn fill(&self, phrase: &str) -> Option<String> {
        match &self.value {
            Ok(fact) if fact.is_nothing() => None,
            Err(_) if !phrase.ends_with("{}") => Some(format!("{} {UNKNOWN}", self.label)),
            _ => Some(phrase.replacen("{}", &self.words(), 1)),
        }
    }

    fn is_on(&self, line: Line) -> bool {
        self.on_card.as_ref().is_some_and(|(on, _)| *on == line)
    }

    fn is_left_out_of_json(&self) -> bool {
        self.is_optional && self.value == Ok(Fact::None)
    }
}

/// A sheet that rows are being added to.
pub(super) struct Draft<'a> {
    pub sheet: Sheet,
    /// The one that was run, and that reasons point into.
    pub program: &'a dyn Program,
}

impl<'a> Draft<'a> {
    pub fn new(name: &Place, program: &'a dyn Program) -> Self {
        let sheet = Sheet {
            name: name.clone(),
            rows: Vec::with_capacity(64),
            remarks: Vec::new(),
            other_reasons: Vec::new(),
        };
        Self { sheet, program }
    }

    pub fn add(
        &mut self,
        key: &'static str,
        label: impl Into<Cow<'static, str>>,
        value: Known<impl Into<Fact>>,
    ) -> &mut Row {
        let value = value.map(Into::into).map_err(|why| why.words(self.program));
        self.add_explained(key, label, value)
    }

    pub fn add_explained(
        &mut self,
        key: &'static str,
        label: impl Into<Cow<'static, str>>,
        value: Result<Fact, String>,
    ) -> &mut Row {
        let rows = &mut self.sheet.rows;
        rows.push(Row {
            group: "",
            key,
            label: label.into(),
            unit: "",
            value,
            as_written: None,
            stronger: Stronger::Neither,
            compared: Compared::Always,
            is_optional: false,
            on_card: None,
            in_hint: None,
        });
        rows.last_mut().expect("it was just added")
    }

    /// Ends a line of the card with words for a value that has its row elsewhere.
    pub fn add_to_line(&mut self, line: Line, words: &str) {
        self.sheet.remarks.push((line, words.into()));
    }

    pub fn set_as_written(&mut self, field: &str, value: Option<impl Into<Fact>>) {
        if let Some(row) = self.sheet.rows.iter_mut().find(|row| row.field() == field) {
            row.as_written = value.map(Into::into);
        }
    }

    pub fn take_off_card(&mut self, line: Line) {
        for row in self.sheet.rows.iter_mut().filter(|row| row.is_on(line)) {
            row.on_card = None;
        }
    }
}

impl Sheet {
    /// By [`Row::field`].
    pub fn row(&self, field: &str) -> Option<&Row> {
        let (group, key) = field.split_once('.').unwrap_or(("", field));
        let is_it = |row: &&Row| [(group, key), (field, NAME_KEY)].contains(&(row.group, row.key));
        self.rows.iter().find(is_it)
    }

    /// For a table: a row's value in words.
    pub fn words(&self, field: &str) -> String {
        self.row(field).map(Row::words).unwrap_or_default()
    }

    fn display_name(&self) -> Option<&str> {
        match &self.row("display_name")?.value {
            Ok(Fact::Text(name)) => Some(name),
            _ => None,
        }
    }

    /// The name that players see, or else the one in the scripts.
    pub fn known_as(&self) -> &str {
        self.display_name().unwrap_or(self.name.text())
    }

    pub fn full_name(&self) -> String {
        full_name(self.known_as(), self.name.text())
    }

    /// Nothing if no row has anything to say there.
    pub fn line(&self, line: Line) -> Option<String> {
        let mut phrases = Vec::new();
        let mut is_all_unknown = true;
        for row in self.rows.iter().filter(|row| row.is_on(line)) {
            let phrase = match &row.on_card {
                Some((_, Phrase::Around(phrase))) => row.fill(phrase),
                Some((_, Phrase::Whole(words))) => Some(words.clone()),
                None => None,
            };
            is_all_unknown &= row.value.is_err();
            phrases.extend(phrase);
        }
        if phrases.is_empty() {
            return None;
        }
        let remarks = self.remarks.iter().filter(|(on, _)| *on == line);
        phrases.extend(remarks.map(|(_, words)| words.clone()));
        if is_all_unknown && line == Line::Protection {
            phrases = vec![UNKNOWN.into()];
        }
        Some(line.opening().to_owned() + &phrases.join(", "))
    }

    /// The values that are known and new since `before`, for an inlay hint.
    pub fn hint(&self, before: &Self) -> String {
        let mut phrases = Vec::new();
        let mut has_opened = false;
        for (row, earlier) in self.rows.iter().zip(&before.rows) {
            if let (Some(phrase), Ok(_)) = (&row.in_hint, &row.value)
                && row.value != earlier.value
                && let Some(mut words) = row.fill(phrase)
            {
                if row.is_on(Line::Protection) && !std::mem::replace(&mut has_opened, true) {
                    words.insert_str(0, Line::Protection.opening());
                }
                phrases.push(words);
            }
        }
        phrases.join(", ")
    }

    /// Each reason once, with the rows that it makes unknown.
    pub fn unknowns(&self) -> Vec<(&str, Vec<&Row>)> {
        let mut unknowns: Vec<(&str, Vec<_>)> = Vec::new();
        for row in &self.rows {
            let Err(reason) = &row.value else { continue };
            match unknowns.iter_mut().find(|(known, _)| known == reason) {
                Some((_, rows)) => rows.push(row),
                None => unknowns.push((reason, vec![row])),
            }
        }
        unknowns
    }

    /// "Unknown level and strength: depends on `Hlp_Random` (Loot.d, line 3)."
    pub fn unknown_notes(&self) -> Vec<String> {
        let note = |(reason, rows): (&str, Vec<&Row>)| {
            // The others only follow from these.
            let is_main = |row: &&&Row| matches!(row.compared, Compared::Always);
            let mut labels: Vec<_> = rows.iter().filter(is_main).map(|row| &row.label).collect();
            if labels.is_empty() {
                labels.push(&rows[0].label);
            }
            format!(
                "Unknown {}: {}.",
                short_list(labels),
                reason.trim_end_matches('.')
            )
        };
        self.unknowns().into_iter().map(note).collect()
    }

    fn rows_as_written(&self) -> impl Iterator<Item = (&Row, &Fact)> {
        let rows = self.rows.iter();
        rows.filter_map(|row| Some((row, row.as_written.as_ref()?)))
    }

    /// "name Boss, level 50".
    pub fn as_written(&self) -> Option<String> {
        let rows = self.rows_as_written();
        let values = Vec::from_iter(rows.map(|(row, it)| format!("{} {}", row.label, it.words())));
        (!values.is_empty()).then(|| values.join(", "))
    }

    /// For where there is no card.
    pub fn as_written_note(&self) -> Option<String> {
        let values = self.as_written()?;
        Some(format!(
            "As written in its body: {values}. {AS_WRITTEN_NOTE}"
        ))
    }

    pub fn note_unknown(&mut self, reason: String) {
        self.other_reasons.push(reason);
    }

    /// Adds its name, its rows and the reasons for those that are `null` to a JSON object.
    pub fn serialize_entries<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(NAME_KEY, self.name.text())?;
        for rows in self.rows.chunk_by(|a, b| a.group == b.group) {
            match rows[0].group {
                "" => serialize_rows(rows, map)?,
                group => map.serialize_entry(group, &Group::new(rows))?,
            }
        }
        let as_written = self.rows_as_written().map(|(row, it)| (row.field(), it));
        let as_written = BTreeMap::from_iter(as_written);
        if !as_written.is_empty() {
            map.serialize_entry("as_written", &as_written)?;
        }
        let mut reasons: Vec<_> = self.unknowns().into_iter().map(|(why, _)| why).collect();
        for reason in &self.other_reasons {
            if !reasons.contains(&reason.as_str()) {
                reasons.push(reason);
            }
        }
        map.serialize_entry("unknown_because", &reasons)
    }
}

/// "Lee (SLD_800_Lee)", or just "Wolf" where both names are one.
pub fn full_name(shown: &str, in_scripts: &str) -> String {
    let name = visible(in_scripts, NAME_WIDTH);
    if shown.eq_ignore_ascii_case(in_scripts) {
        return name;
    }
    format!("{} ({name})", visible(shown, NAME_WIDTH))
}

fn serialize_rows<M: SerializeMap>(rows: &[Row], map: &mut M) -> Result<(), M::Error> {
    for row in rows.iter().filter(|row| !row.is_left_out_of_json()) {
        map.serialize_entry(row.key, &row.value.as_ref().ok())?;
    }
    Ok(())
}

struct Group<'a>(&'a [Row]);

impl<'a> Group<'a> {
    /// Nothing for one without a name, such as the weapon of an NPC that has none.
    fn new(rows: &'a [Row]) -> Option<Self> {
        let is_nameless = rows[0].key == NAME_KEY && !matches!(rows[0].value, Ok(Fact::Name(_)));
        (!is_nameless).then_some(Self(rows))
    }
}

impl Serialize for Group<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_rows(self.0, &mut map)?;
        map.end()
    }
}
