//! The report's tables as an Excel workbook. Unlike a CSV file, it opens the same in every language.

use std::path::Path;

use rust_xlsxwriter::{Color, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use crate::ide::words::{list, visible};
use crate::text::Place;

/// Excel takes no more than 32,767 in a cell, and counts some twice.
const MOST_CHARACTERS: usize = 16_000;
/// In characters.
const NARROWEST: usize = 8;
const WIDEST: usize = 40;
/// For notes, and for paths, whose end matters most.
const VERY_WIDE: usize = 110;
/// What the button of a column's filter covers.
const BUTTON_WIDTH: usize = 3;
/// In points.
const LINE_HEIGHT: f64 = 15.0;
const HEAD_LINES: f64 = 3.0;
pub const FILE_HEAD: &str = "File";

/// Gives a file's name as the user should see it.
pub type NameOf<'a> = &'a dyn Fn(&Path) -> String;

#[derive(Clone)]
pub enum Cell {
    /// There is no such thing.
    Empty,
    Number(f64),
    /// It is shown with two decimals.
    Mean(f64),
    /// From 0 to 1. It is shown in percent.
    Share(f64),
    Text(String),
    /// It stays empty, and the reason stands in the row's last column.
    Unknown(String),
}

impl From<i32> for Cell {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<usize> for Cell {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        if flag { "yes" } else { "no" }.into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

struct Column {
    head: String,
    cells: Vec<Cell>,
}

/// One sheet of the workbook.
pub struct Table {
    name: &'static str,
    columns: Vec<Column>,
}

/// A table that columns are being added to. It has a row for each of `subjects`.
pub struct Rows<'a, T> {
    subjects: &'a [T],
    table: Table,
}

impl<'a, T> Rows<'a, T> {
    pub fn new(name: &'static str, subjects: &'a [T]) -> Self {
        let columns = Vec::new();
        Self {
            subjects,
            table: Table { name, columns },
        }
    }

    pub fn column<C: Into<Cell>>(&mut self, head: impl Into<String>, cell: impl Fn(&'a T) -> C) {
        self.table.columns.push(Column {
            head: head.into(),
            cells: self.subjects.iter().map(|it| cell(it).into()).collect(),
        });
    }

    pub fn file_and_line(&mut self, name_of: NameOf, place: impl Fn(&'a T) -> Option<Place>) {
        self.column(FILE_HEAD, |it| place(it).map(|at| name_of(&at.file.path)));
        self.column("Line", |it| place(it).as_ref().and_then(Place::shown_line));
    }

    pub fn finish(self) -> Table {
        self.finish_with(|_| None)
    }

    /// `remark` follows the reasons of a row.
    pub fn finish_with(mut self, remark: impl Fn(&'a T) -> Option<String>) -> Table {
        let mut cells = Vec::new();
        for (row, subject) in self.subjects.iter().enumerate() {
            let mut sentences = self.table.reasons(row);
            sentences.extend(remark(subject));
            cells.push(without_marks(&sentences.join(" ")).into());
        }
        let head = "Unknown, and why".into();
        self.table.columns.push(Column { head, cells });
        self.table
    }
}

impl Table {
    /// Each once, after the heads of the cells that it leaves empty.
    fn reasons(&self, row: usize) -> Vec<String> {
        let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
        for column in &self.columns {
            let Cell::Unknown(why) = &column.cells[row] else {
                continue;
            };
            match reasons.iter_mut().find(|(known, _)| known == why) {
                Some((_, heads)) => heads.push(&column.head),
                None => reasons.push((why, vec![&column.head])),
            }
        }
        let sentence =
            |(why, heads): (&str, _)| format!("{}: {}.", list(heads), why.trim_end_matches('.'));
        reasons.into_iter().map(sentence).collect()
    }

    fn write(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        let head_format = Format::new()
            .set_bold()
            .set_text_wrap()
            .set_align(FormatAlign::Top)
            .set_background_color(Color::RGB(0xDFE2E6));
        let [mean, share] = ["0.00", "0%"].map(|code| Format::new().set_num_format(code));
        sheet.set_name(self.name)?;
        for (column, x) in self.columns.iter().zip(0..) {
            sheet.write_string_with_format(0, x, fit_for_cell(&column.head), &head_format)?;
            sheet.set_column_width(x, column.width() as f64)?;
            for (cell, y) in column.cells.iter().zip(1..) {
                match cell {
                    Cell::Empty | Cell::Unknown(_) => continue,
                    Cell::Number(number) => sheet.write_number(y, x, *number)?,
                    Cell::Mean(number) => sheet.write_number_with_format(y, x, *number, &mean)?,
                    Cell::Share(number) => sheet.write_number_with_format(y, x, *number, &share)?,
                    Cell::Text(text) => sheet.write_string(y, x, fit_for_cell(text))?,
                };
            }
        }
        let (rows, columns) = (self.columns[0].cells.len(), self.columns.len());
        sheet.set_row_height(0, HEAD_LINES * LINE_HEIGHT)?;
        sheet.set_freeze_panes(1, 1)?;
        sheet.autofilter(0, 0, rows as u32, columns as u16 - 1)?;
        Ok(())
    }
}

impl Column {
    /// The head may take three lines.
    fn width(&self) -> usize {
        let length = |text: &str| text.chars().count();
        let longest_word = self.head.split(' ').map(length).max().unwrap_or(0);
        let mut width = longest_word.max(length(&self.head) / 2) + BUTTON_WIDTH;
        for cell in &self.cells {
            if let Cell::Text(text) = cell {
                width = width.max(length(text) + 2);
            }
        }
        let most = if self.head == FILE_HEAD {
            VERY_WIDE
        } else {
            WIDEST
        };
        width.clamp(NARROWEST, most)
    }
}

/// Our messages mark code with backticks, which a cell has no use for.
fn without_marks(sentence: &str) -> String {
    sentence.replace('`', "")
}

fn fit_for_cell(text: &str) -> String {
    let shown = visible(text, MOST_CHARACTERS);
    shown.chars().take(MOST_CHARACTERS + 1).collect()
}

pub struct Book {
    pub tables: Vec<Table>,
    /// They hold for all tables, and get the last sheet.
    pub notes: Vec<String>,
}

/// The bytes of its file.
pub fn workbook(Book { tables, notes }: &Book) -> Result<Vec<u8>, String> {
    let write = || {
        let mut workbook = Workbook::new();
        for table in tables {
            table.write(workbook.add_worksheet())?;
        }
        let sheet = workbook.add_worksheet().set_name("Notes")?;
        sheet.set_column_width(0, VERY_WIDE as f64)?;
        let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
        for (note, y) in notes.iter().zip(0..) {
            let text = fit_for_cell(&without_marks(note));
            let lines = text.chars().count().div_ceil(VERY_WIDE).max(1);
            sheet.set_row_height(y, lines as f64 * LINE_HEIGHT)?;
            sheet.write_string_with_format(y, 0, text, &wrapped)?;
        }
        workbook.save_to_buffer()
    };
    write().map_err(|error| format!("the workbook can't be made: {error}"))
}
