//! What a rule is, and the rules that hold for any file.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Hint,
    /// The game does other than the text says.
    Warning,
    /// The game loses or rejects something.
    Error,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Hint, Self::Warning, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A rule and its page, which `explain` prints and `docs/rules.md` collects.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    /// What the game does about it, in Markdown.
    pub why: &'static str,
    /// The quick fix and whether it is safe, if there is one.
    pub fix: Option<&'static str>,
    pub example: Example,
}

/// Files, by path, that together show a rule's mistake.
pub type Example = &'static [(&'static str, &'static str)];

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub static RULES: [&Rule; 4] = [
    &UNREADABLE_FILE,
    &INVALID_SETTING,
    &UNUSED_SUPPRESSION,
    &TOO_MANY_FINDINGS,
];

pub static UNREADABLE_FILE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Error,
    summary: "A file is saved as UTF-16, is damaged, or is past a limit.",
    why: "Neither game reads UTF-16, which Notepad calls \"Unicode\": save the file as ANSI instead. \
          The rule also names a file that is past a limit of combat-ls or can't be opened. \
          For a damaged file in Redguard's game folder it is a warning, and only the checks that need that file stop.",
    fix: None,
    example: &[
        ("COMBAT.INI", "[misc]\n"),
        ("ENGLISH.RTX", "a download that broke off\n"),
    ],
};

pub static INVALID_SETTING: Rule = Rule {
    name: "invalid-setting",
    severity: Severity::Error,
    summary: "combat-ls.toml has an unknown key or value.",
    why: "In an editor that setting is skipped and the others hold. The command line stops with status 2.",
    fix: None,
    example: &[("combat-ls.toml", "engine = \"open-gothic\"\n")],
};

pub static UNUSED_SUPPRESSION: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Hint,
    summary: "An `allow` comment silences nothing, or names no rule.",
    why: "Left in place, it would hide the next real mistake there.",
    fix: Some(
        "Remove the comment, if it holds nothing else, or correct the rule's name (editor only).",
    ),
    example: &[(
        "COMBAT.INI",
        "[taunt00]\ntype=0 ; combat-ls: allow(unknown-value)\n",
    )],
};

pub static TOO_MANY_FINDINGS: Rule = Rule {
    name: "too-many-findings",
    severity: Severity::Hint,
    summary: "A file has more than 1,000 findings.",
    why: "The most severe 1,000 are shown, and this one counts the rest.",
    fix: None,
    example: &[],
};
