//! Values, and what an expression makes of them. What can't be decided is unknown, never guessed.

use smallvec::SmallVec;

use super::id::Id;
use super::syntax::{Binary, Expr, Op, Script, Unary};
use super::unknown::Unknown;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Unknown(Unknown),
    Integer(i32),
    Text(&'a str),
    /// An instance or a function. To a script it is some number above 0.
    Symbol(Id),
    /// The instance whose body is running.
    This,
    /// Another object of the run, or a place so many bytes into it.
    Pointer {
        to: u8,
        offset: i32,
    },
    /// One of the run's rolls, with a number added.
    Roll {
        roll: usize,
        plus: i32,
    },
}

impl Value<'_> {
    pub const IN_GAME: Self = Self::Unknown(Unknown::IN_GAME);

    pub const fn pointer(to: u8) -> Self {
        Self::Pointer { to, offset: 0 }
    }

    /// With a place, if it is [`Self::IN_GAME`].
    pub(super) fn read_at(self, place: Unknown) -> Self {
        match self {
            Self::Unknown(Unknown::IN_GAME) => Self::Unknown(place),
            _ => self,
        }
    }

    pub(super) fn is_roll(&self) -> bool {
        matches!(self, Self::Roll { .. })
    }

    pub fn integer(self) -> Option<i32> {
        match self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn truth(self) -> Option<bool> {
        match self {
            Self::Integer(value) => Some(value != 0),
            Self::Symbol(_) | Self::This | Self::Pointer { .. } => Some(true),
            Self::Unknown(_) | Self::Text(_) | Self::Roll { .. } => None,
        }
    }

    pub fn unknown(self) -> Option<Unknown> {
        match self {
            Self::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl Unary {
    pub(super) fn apply<'a>(self, value: Value<'a>) -> Option<Value<'a>> {
        Some(match self {
            Self::Plus => value,
            Self::Minus => Value::Integer(value.integer()?.wrapping_neg()),
            Self::Not => (!value.truth()?).into(),
            Self::Complement => Value::Integer(!value.integer()?),
        })
    }
}

impl Binary {
    /// Nothing where the compiler has no answer either, as for a division by zero.
    fn on_integers(self, a: i32, b: i32) -> Option<i32> {
        Some(match self {
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::ShiftLeft => a.checked_shl(b.try_into().ok()?)?,
            Self::ShiftRight => a.checked_shr(b.try_into().ok()?)?,
            Self::Less => (a < b).into(),
            Self::Greater => (a > b).into(),
            Self::LessOrEqual => (a <= b).into(),
            Self::GreaterOrEqual => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        })
    }

    pub(super) fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual
        )
    }

    pub(super) fn apply<'a>(self, left: Value<'a>, right: Value<'a>) -> Option<Value<'a>> {
        use Value::{Integer, Pointer, Symbol, This};
        let number = match (self, left, right) {
            (_, Integer(a), Integer(b)) => self.on_integers(a, b)?,
            (Self::And, ..) => decided_by(false, left, right)?.into(),
            (Self::Or, ..) => decided_by(true, left, right)?.into(),
            (Self::Equal, Symbol(_) | This | Pointer { .. }, Symbol(_) | This | Pointer { .. }) => {
                (left == right).into()
            }
            (
                Self::NotEqual,
                Symbol(_) | This | Pointer { .. },
                Symbol(_) | This | Pointer { .. },
            ) => (left != right).into(),
            (Self::Add | Self::Subtract, Pointer { to, offset }, Integer(by)) => {
                let offset = self.on_integers(offset, by)?;
                return Some(Pointer { to, offset });
            }
            // `armour > 0` and `armour != -1` hold for any symbol, so 1 can stand in.
            (_, Symbol(_) | This | Pointer { .. }, Integer(b @ ..=0)) if self.is_comparison() => {
                self.on_integers(1, b)?
            }
            (_, Integer(a @ ..=0), Symbol(_) | This | Pointer { .. }) if self.is_comparison() => {
                self.on_integers(a, 1)?
            }
            _ => return None,
        };
        Some(Integer(number))
    }
}

/// `&&` is decided by one false side, and `||` by one true side, whatever the other is.
fn decided_by(deciding: bool, left: Value, right: Value) -> Option<bool> {
    let sides = [left.truth(), right.truth()];
    if sides.contains(&Some(deciding)) {
        Some(deciding)
    } else if sides.contains(&None) {
        None
    } else {
        Some(!deciding)
    }
}

/// What an operation gives that has no answer: unknown for the same reason as an operand, or else for `otherwise`.
pub(super) fn undecided<'a>(operands: &[Value], otherwise: Unknown) -> Value<'a> {
    let inherited = operands.iter().find_map(|operand| operand.unknown());
    Value::Unknown(inherited.unwrap_or(otherwise))
}

/// `resolve` gives the value of each name, each call and all arithmetic with a roll, from its operands.
/// `no_number` stands for arithmetic without an answer.
#[inline]
pub(super) fn evaluate<'a, E>(
    tree: &'a Script,
    expr: Expr,
    no_number: Unknown,
    mut resolve: impl FnMut(usize, &[Value<'a>]) -> Result<Value<'a>, E>,
) -> Result<Value<'a>, E> {
    // Nearly every expression is one of these, which need no stack.
    match tree.op(expr.last) {
        Op::Integer(value) => return Ok(Value::Integer(value)),
        Op::Name(_) => return resolve(expr.last, &[]),
        _ => {}
    }
    let mut stack = SmallVec::<[Value; 8]>::new();
    for node in expr.nodes() {
        let op = tree.op(node);
        let first_operand = stack.len().saturating_sub(op.operand_count());
        let operands = &stack[first_operand..];
        let value = match (op, operands) {
            (Op::Integer(value), _) => Some(Value::Integer(value)),
            (Op::Text, _) => {
                let Span { start, end } = tree.span(node);
                Some(Value::Text(&tree.file[Span::new(start + 1, end - 1)]))
            }
            (Op::Unary(operator), &[value]) if !value.is_roll() => operator.apply(value),
            (Op::Binary(operator), &[left, right]) if !left.is_roll() && !right.is_roll() => {
                operator.apply(left, right)
            }
            (Op::Float | Op::Empty, _) => None,
            _ => Some(resolve(node, operands)?),
        };
        let value = value.unwrap_or_else(|| undecided(operands, no_number));
        stack.truncate(first_operand);
        stack.push(value);
    }
    Ok(stack.pop().unwrap_or(Value::Unknown(no_number)))
}

/// `otherwise` stands for an element past the end.
pub(super) fn element<'a>(elements: &[Value<'a>], index: Value, otherwise: Unknown) -> Value<'a> {
    let position = index.integer().and_then(|at| usize::try_from(at).ok());
    match position.and_then(|at| elements.get(at)) {
        Some(&value) => value,
        None => undecided(&[index], otherwise),
    }
}
