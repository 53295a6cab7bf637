//! A Fight project that is compiled edit by edit equals one that is compiled afresh.

use std::sync::Arc;

use proptest::prelude::*;

use super::{exercise, seeded, texts};
use crate::gothic::engine::LastCompilation;
use crate::gothic::schema::SLOTS;
use crate::gothic::views::show;
use crate::gothic::{FightScript, Inputs, Project};
use crate::text::Source;

const CLASS: &str = "const int MAX_FIGHTAI = 9; const int MOVE_RUN = 1; const int MOVE_ATTACK = 6;
    const int MOVE_WAIT = 14; class C_FightAI { var int move[6]; };";

/// The heads of each script's declarations. Among them are prototypes, a shared body, slips and a repeat.
const HEADS: [[&str; 3]; 7] = [
    [
        "instance FA_MY_W_FOCUS_1 (C_FightAI)",
        "instance FA_MY_G_FOCUS_1 (C_FightAI)",
        "instance FA_MY_W_RUNTO_1 (C_FightAI)",
    ],
    [
        "prototype Own (C_FightAI)",
        "instance FA_MY_W_FOCUS_2 (Own)",
        "instance FA_MY_G_FOCUS_2, FA_MY_W_RUNTO_2 (Own)",
    ],
    [
        "prototype Shared (C_FightAI)",
        "instance FA_MY_W_FOCUS_3 (Shared)",
        "instance FA_MY_G_FOCUS_3 (C_FightAI)",
    ],
    [
        "instance FA_MY_W_FOCUS_4 (Shared)",
        "instance FA_MY_G_FOCUS_4 (C_FightAI)",
        "instance FA_MY_W_RUNTO_4 (C_FightAl)",
    ],
    [
        "instance FA_MY_W_FOKUS_5 (C_FightAI)",
        "instance FA_MY_G_FOCUS_5 (C_FightAI)",
        "instance FA_MY_W_RUNTO_5 (C_FightAI)",
    ],
    [
        "instance FA_MY_W_FOCUZ_5 (C_FightAI)",
        "instance FA_MY_G_FOCUS_6 (C_FightAI)",
        "instance FA_MY_W_FOCUS_1 (C_FightAI)",
    ],
    [
        "prototype Late (C_FightAI)",
        "instance FA_MY_W_FOCUS_7 (Late)",
        "instance FA_MY_G_FOCUS_7 (Late)",
    ],
];

fn script(number: usize, text: String) -> Arc<FightScript> {
    let file = Source::new(format!("FAI_{number}.d"), text);
    Arc::new(FightScript::parse(file))
}

fn tactic(number: usize, bodies: &[String; 3]) -> Arc<FightScript> {
    let mut text = String::new();
    for (head, body) in HEADS[number].iter().zip(bodies) {
        text += &format!("{head}\n{{{body}\n}};\n");
    }
    script(number, text)
}

/// Free names, taken ones, slips, one that a body uses, and those that mean something to the engine.
const NEW_NAMES: [&str; 11] = [
    "FA_MY_W_FOCUS_1",
    "fa_my_g_focus_1",
    "FA_MY_W_FOCUS_5",
    "FA_MY_W_STRAFE_1",
    "FA_MY_W_FOCUS_8",
    "FA_MY_W_FOCUS_11",
    "FA_MY_W_FOKUS_1",
    "FA_USED",
    "Own",
    "MOVE_WAIT_LONGER",
    "MAX_FIGHTAI",
];

/// The script with one declaration renamed. Any `place` will do.
fn renamed(old: &FightScript, place: usize, name: &str) -> Arc<FightScript> {
    let mut text = old.file.text().to_string();
    if let Some(index) = place.checked_rem(old.declarations.len()) {
        let span = old.declarations[index].name.span;
        text.replace_range(span.start..span.end, name);
    }
    let file = Source::new(old.file.path.clone(), text);
    Arc::new(FightScript::parse(file))
}

fn bodies() -> impl Strategy<Value = [String; 3]> {
    let body = prop_oneof![
        8 => texts::assignments(),
        1 => texts::mangled(texts::assignments()),
        1 => Just("move[0] = Own;".to_owned()),
        1 => Just("move[0] = FA_USED;".to_owned()),
    ];
    prop::array::uniform3(body)
}

fn inputs(scripts: &[Arc<FightScript>], last_compilation: Arc<LastCompilation>) -> Inputs {
    Inputs {
        scripts: scripts.to_vec(),
        last_compilation,
        ..Inputs::default()
    }
}

fn project(scripts: &[Arc<FightScript>], last_compilation: Arc<LastCompilation>) -> Project {
    Project::new(inputs(scripts, last_compilation))
}

/// All that a user can see of it, and where each slot's move comes from.
fn shown(project: &Project) -> String {
    let mut shown = format!("{:#?}", exercise::findings(project));
    shown += &show::json(project, project.content.npcs(), None);
    for instance in project.instances() {
        for slot in 0..SLOTS {
            let origin = project.origin(instance, slot);
            shown += &format!("{:?}\n", origin.map(|(owner, set)| (owner, set.span)));
        }
        for (_, write) in project.writes(instance) {
            shown += &format!("{:?} {:?}\n", write.slot, write.value);
        }
    }
    shown
}

fn class_and_tactics(bodies: &[[String; 3]]) -> Vec<Arc<FightScript>> {
    let mut scripts = vec![script(HEADS.len(), CLASS.into())];
    for (number, bodies) in bodies.iter().enumerate() {
        scripts.push(tactic(number, bodies));
    }
    scripts
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_project_that_is_typed_in_equals_a_fresh_one(
        start in prop::collection::vec(bodies(), HEADS.len()),
        edits in prop::collection::vec((0..HEADS.len(), bodies(), any::<bool>()), 1..10),
    ) {
        let mut scripts = class_and_tactics(&start);
        let last = Arc::<LastCompilation>::default();
        let mut earlier = project(&scripts, last.clone());
        for (number, bodies, is_looked_at) in edits {
            let before = is_looked_at.then(|| shown(&earlier));
            scripts[number + 1] = tactic(number, &bodies);
            let typed = project(&scripts, last.clone());
            if let Some(before) = before {
                prop_assert_eq!(shown(&typed), shown(&project(&scripts, Arc::default())));
                // A slow request may still be at work on it.
                prop_assert_eq!(shown(&earlier), before);
            }
            earlier = typed;
        }
    }

    #[test]
    fn a_project_whose_names_are_typed_in_equals_a_fresh_one(
        start in prop::collection::vec(bodies(), 1..=HEADS.len()),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..12_usize, prop::sample::select(&NEW_NAMES[..])),
            1..20,
        ),
        is_patch in any::<bool>(),
    ) {
        let mut scripts = class_and_tactics(&start);
        let last = Arc::<LastCompilation>::default();
        for (which, place, name) in edits {
            let edited = which.index(start.len()) + 1;
            scripts[edited] = renamed(&scripts[edited], place, name);
            let [typed, fresh] = [last.clone(), Arc::default()].map(|last_compilation| {
                Project::new(Inputs { is_patch, ..inputs(&scripts, last_compilation) })
            });
            prop_assert_eq!(shown(&typed), shown(&fresh));
        }
    }
}

#[test]
fn typing_in_a_body_compiles_only_its_script_unless_another_inherits_from_it() {
    let bodies = |text: &str| [text, text, text].map(String::from);
    for (number, is_alone) in [(0, true), (1, true), (2, false), (3, false)] {
        let mut scripts = class_and_tactics(&vec![bodies("move[0] = MOVE_RUN;"); 4]);
        let last = Arc::<LastCompilation>::default();
        exercise::findings(&project(&scripts, last.clone()));
        scripts[number + 1] = tactic(number, &bodies("move[1] = MOVE_RUN;"));
        assert_eq!(project(&scripts, last).last_edit.is_some(), is_alone);
    }
}

#[test]
fn typing_in_a_name_compiles_only_its_script_unless_the_name_is_taken() {
    let bodies = ["move[0] = MOVE_RUN;"; 3].map(String::from);
    for (name, is_alone) in [("FA_MY_W_FOCUS_11", true), ("FA_MY_W_FOCUS_2", false)] {
        let mut scripts = class_and_tactics(&[bodies.clone(), bodies.clone()]);
        let last = Arc::<LastCompilation>::default();
        exercise::findings(&project(&scripts, last.clone()));
        scripts[1] = renamed(&scripts[1], 0, name);
        assert_eq!(project(&scripts, last).last_edit.is_some(), is_alone);
    }
}
