/// A hover or a completion's docs. Both parts are plain text, so users' words can't become markup.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// The answer, with its columns aligned.
    pub answer: String,
    /// Paragraphs below it.
    pub notes: Vec<String>,
}

impl Card {
    pub fn new(answer: impl Into<String>) -> Self {
        Self {
            answer: answer.into(),
            notes: Vec::new(),
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn plain(&self) -> String {
        let parts = std::iter::once(&self.answer)
            .chain(&self.notes)
            .filter(|part| !part.is_empty());
        parts.map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }

    pub fn markdown(&self) -> String {
        let longest_run = self
            .answer
            .split(|c| c != '`')
            .map(str::len)
            .max()
            .unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let mut parts = Vec::new();
        if !self.answer.is_empty() {
            parts.push(format!("{fence}text\n{}\n{fence}", self.answer));
        }
        parts.extend(self.notes.iter().map(|note| escape_markdown(note)));
        parts.join("\n\n")
    }
}

/// Makes `text` one line of literal Markdown. Escapes no more than it must, since terminal editors show the backslashes.
pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '@' => true,
            '#' | '-' | '+' | '=' => at == 0,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            // A bare address would become a link.
            ':' => after.starts_with("//"),
            // After a number, either would start a list.
            '.' | ')' if is_number(before) && after.starts_with(' ') => true,
            '.' => before.ends_with("www"),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn is_number(text: &str) -> bool {
    let digits = text.trim_start();
    (1..10).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_leave_the_fence_or_become_markup() {
        let card = Card::new("a\n```\n# b").note("![x](http://h) <b>_i_ anim_attack_1\n# c");
        assert_eq!(
            card.markdown(),
            "````text\na\n```\n# b\n````\n\n!\\[x\\](http\\://h) \\<b\\>\\_i\\_ anim_attack_1 # c"
        );
    }
}
