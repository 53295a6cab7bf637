//! `[damage]` in the settings.

use crate::daedalus::{DeclarationKind, Id, Program, is_name};
use crate::gothic::content::Content;
use crate::ide::words::{closest, count, did_you_mean, quote};
use crate::text::Place;

const ORIGINAL: &str = "original";

#[derive(Clone)]
pub enum DamageSetting {
    /// The engine's formula, whatever the scripts hook.
    Original,
    Call(DamageCall),
}

#[derive(Clone)]
pub struct DamageCall {
    /// The setting's value.
    pub place: Place,
    pub function: String,
    pub arguments: Vec<Argument>,
    /// It runs when the engine has taken its hit off, and not in place of that.
    pub is_after: bool,
}

#[derive(Clone, Copy)]
pub enum Argument {
    Attacker,
    Victim,
    Damage,
    Descriptor,
    Critical,
    Number(i32),
}

const WORDS: [(&str, Argument); 5] = [
    ("attacker", Argument::Attacker),
    ("victim", Argument::Victim),
    ("damage", Argument::Damage),
    ("descriptor", Argument::Descriptor),
    ("critical", Argument::Critical),
];

impl DamageSetting {
    /// From the value of `instead`, or of `after`. An error is a sentence for the user.
    pub fn read(text: &str, place: Place, is_after: bool) -> Result<Self, String> {
        let text = text.trim().trim_end_matches(';');
        if text.eq_ignore_ascii_case(ORIGINAL) && !is_after {
            return Ok(Self::Original);
        }
        let call = text.strip_suffix(')').and_then(|it| it.split_once('('));
        let Some((function, arguments)) = call.filter(|(name, _)| is_name(name.trim())) else {
            let or = if is_after { "" } else { ", or \"original\"" };
            let meant = closest(text, [ORIGINAL]).filter(|_| !is_after);
            return Err(format!(
                "Write a call, like \"MyDamage(victim, attacker, damage)\"{or}.{}",
                did_you_mean(meant)
            ));
        };
        let arguments = arguments.trim().split_terminator(',').map(Argument::read);
        Ok(Self::Call(DamageCall {
            place,
            function: function.trim().into(),
            arguments: arguments.collect::<Result<_, _>>()?,
            is_after,
        }))
    }
}

impl Argument {
    fn read(word: &str) -> Result<Self, String> {
        let (word, names) = (word.trim(), WORDS.map(|(name, _)| name));
        if let Some((_, known)) = WORDS.into_iter().find(|it| it.0.eq_ignore_ascii_case(word)) {
            return Ok(known);
        }
        word.parse().map(Self::Number).map_err(|_| {
            let advice = match closest(word, names) {
                None => format!(" Use {} or a number.", names.join(", ")),
                meant => did_you_mean(meant),
            };
            format!("{} can't be given to a function.{advice}", quote(word))
        })
    }
}

impl DamageCall {
    /// An error is a sentence for the user.
    pub fn find(&self, content: &Content) -> Result<Id, String> {
        let name = quote(&self.function);
        let found = content.find(&self.function);
        let is_function = |id: &Id| content.declaration(*id).kind == DeclarationKind::Function;
        let Some(id) = found.filter(is_function) else {
            let meant = closest(&self.function, content.names_of(DeclarationKind::Function));
            return Err(format!(
                "No script declares a function {name}.{}",
                did_you_mean(meant)
            ));
        };
        let wanted = content
            .tree(id.script)
            .parameters(content.declaration(id))
            .len();
        if wanted != self.arguments.len() {
            let (takes, given) = (count(wanted, "argument"), self.arguments.len());
            return Err(format!("{name} takes {takes}, but is given {given}."));
        }
        Ok(id)
    }
}
