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

fn bodies() -> impl Strategy<Value = [String; 3]> {
    let body = prop_oneof![
        8 => texts::assignments(),
        1 => texts::mangled(texts::assignments()),
        1 => Just("move[0] = Own;".to_owned()),
    ];
    prop::array::uniform3(body)
}

fn project(scripts: &[Arc<FightScript>], last_compilation: Arc<LastCompilation>) -> Project {
    Project::new(Inputs {
        scripts: scripts.to_vec(),
        last_compilation,
        ..Inputs::default()
    })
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
}

#[test]
fn typing_in_a_body_compiles_only_its_script_unless_another_inherits_from_it() {
    let bodies = |text: &str| [text, text, text].map(String::from);
    for (number, is_alone) in [(0, true), (1, true), (2, false), (3, false)] {
        let mut scripts = class_and_tactics(&vec![bodies("move[0] = MOVE_RUN;"); 4]);
        let last = Arc::<LastCompilation>::default();
        exercise::findings(&project(&scripts, last.clone()));
        scripts[number + 1] = tactic(number, &bodies("move[1] = MOVE_RUN;"));
        assert_eq!(project(&scripts, last).before_edit.is_some(), is_alone);
    }
}
