//! Synthetic Gothic projects of any size, for the tests and the benchmark.

use std::fmt::Write;

pub const FIGHT_D: &str = "\
const int MOVE_RUN = 1;
const int MOVE_RUNBACK = 2;
const int MOVE_JUMPBACK = 3;
const int MOVE_TURN = 4;
const int MOVE_STRAFE = 5;
const int MOVE_ATTACK = 6;
const int MOVE_TURNTOHIT = 15;
const int MOVE_PARADE = 17;
const int MOVE_WAIT = 19;
const int MOVE_WAIT_LONGER = 23;
const int MAX_MOVE = 6;
const int MAX_FIGHTAI = 50;
class C_FightAI { var int move[MAX_MOVE]; };
";

const SITUATIONS: &str = "ENEMY_PREHIT ENEMY_STORMPREHIT MY_W_COMBO MY_W_RUNTO MY_W_STRAFE MY_W_FOCUS MY_W_NOFOCUS \
    MY_G_COMBO MY_G_RUNTO MY_G_STRAFE MY_G_FOCUS MY_FK_FOCUS MY_G_FK_NOFOCUS MY_FK_FOCUS_FAR MY_FK_NOFOCUS_FAR \
    MY_FK_FOCUS_MAG MY_FK_NOFOCUS_MAG";

/// 17 instances in about 4 KB, like a shipped Gothic 2 tactic. `step` 2 leaves a gap in each.
pub fn tactic(number: usize, step: usize) -> String {
    let mut text = String::new();
    for situation in SITUATIONS.split_whitespace() {
        let rule = "-".repeat(60);
        _ = write!(
            text,
            "// {rule}\n// Synthetic: what tactic {number} does in {situation}\nINSTANCE FA_{situation}_{number} (C_FightAI)\n\
             {{\n\tmove[0] = MOVE_ATTACK;\n\tmove[{step}] = MOVE_WAIT;\n}};\n\n"
        );
    }
    text
}

/// The files of a Fight project with tactics 1 to `tactics`.
pub fn fight_project(tactics: usize, step: usize) -> Vec<(String, String)> {
    let constants = FIGHT_D.replace("= 50", &format!("= {}", tactics + 20));
    let top = [
        (
            "Fight.src".into(),
            "_intern\\Fight.d\nFAI\\FAI_*.d\n".into(),
        ),
        ("_intern/Fight.d".into(), constants),
    ];
    top.into_iter()
        .chain((1..=tactics).map(|number| (format!("FAI/FAI_{number}.d"), tactic(number, step))))
        .collect()
}

/// Content scripts of about 7 KB each. Of every five, three are NPCs with a tactic.
pub fn content_tree(files: usize, tactics: usize) -> Vec<(String, String)> {
    let constants = (1..=tactics)
        .map(|number| format!("const int FAI_T{number} = {number};\n"))
        .collect();
    let list = (0..20)
        .map(|part| format!("Story\\Part{part}\\*.d\n"))
        .collect::<String>();
    let scripts = (0..files).map(|index| {
        let is_npc = index % 5 < 3;
        let lines = if is_npc { 30 } else { 190 };
        let body: String = (0..lines)
            .map(|line| {
                format!("\tAI_Output (self, other, \"DIA_{index}_{line}\"); // Some words that someone says here.\n")
            })
            .collect();
        let text = if is_npc {
            format!(
                "instance Npc_{index} (Npc_Default)\n{{\n{body}\tfight_tactic = FAI_T{};\n}};\n",
                index % tactics + 1
            )
        } else {
            format!("func void Dialog_{index} ()\n{{\n{body}}};\n")
        };
        (format!("Story/Part{}/Script_{index}.d", index % 20), text)
    });
    [
        ("Gothic.src".into(), format!("Constants.d\n{list}")),
        ("Constants.d".into(), constants),
    ]
    .into_iter()
    .chain(scripts)
    .collect()
}

/// A mod manager's folder whose list turns on so many mods. Each adds `attacks` attacks after the original's
/// `first_free`, all of which lack most fields, and sets the force of attack01 as the others do.
pub fn mod_stack(mods: usize, attacks: usize, first_free: usize) -> Vec<(String, String)> {
    let (mut files, mut list) = (Vec::new(), String::new());
    for index in 0..mods {
        let mut patch = String::from("COMBAT.INI\n  [attack01]\n  force = 5\n");
        for number in (first_free + index * attacks..).take(attacks) {
            _ = write!(patch, "  [attack{number:02}]\n  damage = 1\n");
        }
        files.push((format!("Mods/Mod {index}/INI Changes.txt"), patch));
        _ = writeln!(list, "true\tMod {index}");
    }
    files.push(("Mod List.txt".into(), list));
    files
}
