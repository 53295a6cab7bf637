//! Which section the engine finds under each name: the first that has it.

use super::schema::{SectionId, Table};
use super::syntax::Section;

#[derive(Default)]
pub struct Index {
    misc: Option<usize>,
    /// For each table, its numbers in order, each with its section's position in the file.
    tables: [Vec<(i32, usize)>; 3],
    /// Where each section starts whose name an earlier one has, in order.
    repeats: Vec<usize>,
}

impl Index {
    /// Sorted lists, not a hash map: this runs on every keystroke, and most files are in order already.
    pub fn of(sections: &[Section]) -> Self {
        let mut index = Self::default();
        for (position, section) in sections.iter().enumerate() {
            match section.id() {
                Some(SectionId::Numbered(table, number)) => {
                    index.tables[table as usize].push((number, position));
                }
                Some(SectionId::Misc) if index.misc.is_none() => index.misc = Some(position),
                Some(SectionId::Misc) => index.repeats.push(section.span.start),
                None => {}
            }
        }
        for table in &mut index.tables {
            table.sort_unstable();
            for pair in table.windows(2) {
                let ((earlier, _), (number, position)) = (pair[0], pair[1]);
                if number == earlier {
                    index.repeats.push(sections[position].span.start);
                }
            }
            table.dedup_by_key(|&mut (number, _)| number);
        }
        index.repeats.sort_unstable();
        index
    }

    pub fn position(&self, id: SectionId) -> Option<usize> {
        let SectionId::Numbered(table, number) = id else {
            return self.misc;
        };
        let table = self.table(table);
        // Without a gap before it, a number is its own place in the list.
        if let Some(&(found, position)) = table.get(usize::try_from(number).ok()?)
            && found == number
        {
            return Some(position);
        }
        let at = table.binary_search_by_key(&number, |&(number, _)| number);
        Some(table[at.ok()?].1)
    }

    pub fn table(&self, table: Table) -> &[(i32, usize)] {
        &self.tables[table as usize]
    }

    pub fn is_repeat(&self, section: &Section) -> bool {
        self.repeats.binary_search(&section.span.start).is_ok()
    }
}
