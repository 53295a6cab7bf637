//! Objects beside the running one, and what Ikarus does with pointers and arrays.

use super::externals::Externals;
use super::object::{Object, Read, Slots};
use super::routine::{Binding, Routine};
use super::run::{Frame, Machine, Run};
use crate::daedalus::{Cause, Id, Ident, Name, Named, Op, Value};

const BYTES_OF_A_WORD: i32 = 4;
const WORDS_OF_A_STRING: usize = 5;

impl<'a, E: Externals<'a>> Machine<'a, E> {
    /// The running object as it is now.
    pub fn this(&mut self) -> &mut Object<'a, E::SideEffect> {
        &mut self.memory.course.object
    }

    pub fn fields_of_other(&self, other: u8) -> &[Value<'a>] {
        &self.memory.course.others[usize::from(other)]
    }

    /// All that the runs of the last [`Self::odds`] have looked at, in order and each once.
    pub fn reads(&mut self) -> Vec<Read> {
        let mut reads = std::mem::take(&mut self.reads);
        reads.sort_unstable();
        reads.dedup();
        reads
    }

    /// What an instance's name stands for, in a run with others.
    pub(super) fn among_others(&mut self, id: Id) -> Value<'a> {
        self.reads.push(Read::Identity(id));
        match self.others.iter().position(|&(_, it)| it == Some(id)) {
            _ if self.instance == Some(id) => Value::This,
            Some(other) => Value::pointer(other as u8),
            None => Value::Symbol(id),
        }
    }

    /// One without a class is plain memory, where a field lies as the class of `owner` has it.
    pub(super) fn field_of_other(
        &mut self,
        routine: &Routine<'a>,
        other: u8,
        owner: Option<Name>,
        field: Ident,
    ) -> Option<Slots> {
        let class = &self.others[usize::from(other)].0;
        if class.size > 0 {
            return class.by_name.get(&field).copied();
        }
        let program = self.routines.program;
        let class = routine.scope.find(owner?)?.members(program)?;
        let Named::Field(_, at) = Named::member(program, class, field)? else {
            return None;
        };
        let layout = self.routines.class(class).ok()?;
        let fields = program
            .tree(class.script)
            .locals(program.declaration(class));
        let earlier = fields.iter().zip(&layout.slots).take(at);
        let words = earlier.map(|(field, slots)| match field.has_type("string") {
            true => slots.count * WORDS_OF_A_STRING,
            false => slots.count,
        });
        let slots = Slots {
            start: words.sum(),
            count: layout.slots[at].count,
        };
        (slots.range().end <= self.fields_of_other(other).len()).then_some(slots)
    }

    /// The functions of Ikarus that can be followed. `key` is the name of the one that the node `call` calls.
    pub(super) fn call_ikarus(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        call: usize,
        key: &str,
        arguments: &[Value<'a>],
    ) -> Run<Option<Value<'a>>> {
        let unknown = frame.routine.unknown(Cause::InGame, call);
        match (key, arguments) {
            ("MEM_READINT", &[Value::Pointer { to, offset }]) => {
                let is_memory = self.others[usize::from(to)].0.size == 0;
                let word = usize::try_from(offset / BYTES_OF_A_WORD).ok();
                let word = word.filter(|_| is_memory && offset % BYTES_OF_A_WORD == 0);
                let value = word.and_then(|at| self.fields_of_other(to).get(at));
                Ok(value.map(|value| value.read_at(unknown)))
            }
            ("MEM_READSTATARR" | "MEM_READSTATSTRINGARR", &[_, index]) => {
                let array = self.array(frame, call);
                Ok(array.map(|(name, array)| self.read(frame, name, array, index)))
            }
            ("MEM_WRITESTATARR" | "MEM_WRITESTATSTRINGARR", &[_, index, value]) => {
                let Some((name, array)) = self.array(frame, call) else {
                    return Ok(None);
                };
                self.write(frame, name, array, index, value)?;
                Ok(Some(Value::Unknown(unknown)))
            }
            _ => Ok(None),
        }
    }

    /// The one that a call's first argument names.
    fn array(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        call: usize,
    ) -> Option<(Name, Binding<'a>)> {
        let (routine, tree) = (frame.routine, frame.routine.scope.tree);
        let array = *tree.operands(call).first()?;
        let name = tree.name(array.last)?;
        let binding = match tree.op(array.last) {
            Op::Name(_) => self.binding(routine, name),
            Op::Field(_) => {
                let owner = tree.name(array.first)?;
                let whose = self.owner(frame, owner);
                self.member(routine, whose, Some(owner), name)
            }
            _ => return None,
        };
        (!matches!(binding, Binding::MaybeField(..))).then_some((name, binding))
    }
}
