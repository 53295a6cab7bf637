//! Values, and what an expression makes of them. What can't be decided is unknown, never guessed.

use std::convert::Infallible;

use smallvec::SmallVec;

use super::{Binary, Id, Name, Op, Unary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Unknown,
    Integer(i32),
    Text(&'a str),
    /// An instance or a function. To a script it is some number above 0.
    Symbol(Id),
    /// The instance whose body is running.
    This,
}

impl Value<'_> {
    pub fn integer(self) -> Option<i32> {
        match self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn truth(self) -> Option<bool> {
        match self {
            Self::Integer(value) => Some(value != 0),
            Self::Symbol(_) | Self::This => Some(true),
            Self::Unknown | Self::Text(_) => None,
        }
    }
}

impl From<Option<i32>> for Value<'_> {
    fn from(value: Option<i32>) -> Self {
        value.map_or(Self::Unknown, Self::Integer)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl Unary {
    fn apply<'a>(self, value: Value<'a>) -> Value<'a> {
        match self {
            Self::Plus => value,
            Self::Minus => value.integer().map(i32::wrapping_neg).into(),
            Self::Not => value
                .truth()
                .map_or(Value::Unknown, |truth| (!truth).into()),
            Self::Complement => value.integer().map(|value| !value).into(),
        }
    }
}

impl Binary {
    /// Nothing where the compiler has no answer either, as for a division by zero.
    pub fn on_integers(self, a: i32, b: i32) -> Option<i32> {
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

    fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual
        )
    }

    pub(super) fn apply<'a>(self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        use Value::{Integer, Symbol, This, Unknown};
        match (self, left, right) {
            (_, Integer(a), Integer(b)) => self.on_integers(a, b).into(),
            (Self::And, ..) => decided_by(false, left, right),
            (Self::Or, ..) => decided_by(true, left, right),
            (Self::Equal, Symbol(_) | This, Symbol(_) | This) => (left == right).into(),
            (Self::NotEqual, Symbol(_) | This, Symbol(_) | This) => (left != right).into(),
            // `armour > 0` and `armour != -1` hold for any symbol, so 1 can stand in.
            (_, Symbol(_) | This, Integer(b @ ..=0)) if self.is_comparison() => {
                self.on_integers(1, b).into()
            }
            (_, Integer(a @ ..=0), Symbol(_) | This) if self.is_comparison() => {
                self.on_integers(a, 1).into()
            }
            _ => Unknown,
        }
    }
}

/// `&&` is decided by one false side, and `||` by one true side, whatever the other is.
fn decided_by<'a>(deciding: bool, left: Value, right: Value) -> Value<'a> {
    let sides = [left.truth(), right.truth()];
    if sides.contains(&Some(deciding)) {
        deciding.into()
    } else if sides.contains(&None) {
        Value::Unknown
    } else {
        (!deciding).into()
    }
}

/// `resolve` gives the value of each node that isn't arithmetic, such as a name or a call, from its operands.
#[inline]
pub(super) fn evaluate<'a, E>(
    ops: &[Op],
    mut resolve: impl FnMut(&Op, &[Value<'a>]) -> Result<Value<'a>, E>,
) -> Result<Value<'a>, E> {
    // Nearly every expression is one of these, which need no stack.
    match ops {
        [Op::Integer(value)] => return Ok(Value::Integer(*value)),
        [name @ Op::Name(_)] => return resolve(name, &[]),
        _ => {}
    }
    let mut stack = SmallVec::<[Value; 8]>::new();
    for op in ops {
        let first_operand = stack.len().saturating_sub(op.operand_count());
        let value = match (op, &stack[first_operand..]) {
            (Op::Integer(value), _) => Value::Integer(*value),
            (Op::Unary(operator), &[value]) => operator.apply(value),
            (Op::Binary(operator), &[left, right]) => operator.apply(left, right),
            (_, operands) => resolve(op, operands)?,
        };
        stack.truncate(first_operand);
        stack.push(value);
    }
    Ok(stack.pop().unwrap_or(Value::Unknown))
}

/// The number that constants alone decide. `constant` gives a name's value at an index, which is 0 for a plain name.
#[inline]
pub fn evaluate_constant(ops: &[Op], constant: impl Fn(&Name, i32) -> Option<i32>) -> Option<i32> {
    let Ok(value) = evaluate::<Infallible>(ops, |op, operands| {
        Ok(match (op, operands) {
            (Op::Name(name), _) => constant(name, 0).into(),
            (Op::Element(name), &[Value::Integer(index)]) => constant(name, index).into(),
            _ => Value::Unknown,
        })
    });
    value.integer()
}
