//! A small synthetic game: its content scripts, and the folder in which a player has it.

use super::archive::{Packing, archive, model};
use super::compiled::Dat;
use super::compiler::compile_content;
use super::generate::{FIGHT_D, tactic};

pub const CONTENT_DAT: &str = "_work/Data/Scripts/_compiled/GOTHIC.DAT";
pub const FIGHT_DAT: &str = "_work/Data/Scripts/_compiled/FIGHT.DAT";

pub const LIST: &str = "Base.d\nItems\\*.d\nHelpers.d\nNpc\\*.d\n";

pub const BASE: &str = "const int FALSE = 0, TRUE = 1;
const int ATR_HITPOINTS = 0, ATR_HITPOINTS_MAX = 1, ATR_STRENGTH = 4;
const int PROT_EDGE = 2, DAM_EDGE = 1 << PROT_EDGE, ITEM_KAT_NF = 2;
const int GIL_HUMAN = 1, GIL_SEPERATOR_HUM = 16, GIL_BOAR = 20, GIL_SEPERATOR_ORC = 30;
const int FAI_BOAR = 27;
class C_Npc
{
    var string name[5];
    var int guild, level, flags, fight_tactic, damageType;
    var int attribute[8], protection[8], hitChance[5], aivar[10];
};
class C_Item
{
    var string name;
    var int mainFlag, flags, damageTotal, damageType, range, protection[8];
    var func on_equip;
};
instance self, other (C_Npc);
";

pub const ITEMS: &str = r#"instance Sword (C_Item) { name = "Schwert"; mainFlag = ITEM_KAT_NF; damageTotal = 50; damageType = DAM_EDGE; range = 100; };
instance Mail (C_Item) { mainFlag = 16; protection[PROT_EDGE] = 20; };
"#;

pub const HELPERS: &str = r#"func void B_Outfit (var C_Npc slf, var int weapon, var int armour)
{
    Mdl_SetVisualBody (slf, "Body", 0, 0, "Head", 0, 0, armour);
    if (weapon > 0) { EquipItem (slf, weapon); };
};
prototype Beast (C_Npc)
{
    guild = GIL_BOAR;
    attribute[ATR_HITPOINTS_MAX] = 80;
    attribute[ATR_HITPOINTS] = 80;
    damageType = DAM_EDGE;
    fight_tactic = FAI_BOAR;
    Mdl_SetVisual (self, "Boar.mds");
    Npc_SetToFistMode (self);
};
"#;

pub const BOAR: &str =
    "instance Boar (Beast) { name = \"Keiler\"; attribute[ATR_STRENGTH] = 30; };\n";

pub const HUMANS: &str = r#"instance PC_Hero (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 40; };
instance Guard (C_Npc) { name = "Wächter"; guild = GIL_HUMAN; attribute[ATR_HITPOINTS_MAX] = 200; B_Outfit (self, Sword, Mail); };
"#;

pub const BOSS: &str = "instance Boss (Beast) { attribute[ATR_STRENGTH] = 300; };\n";

/// In compile order, by their paths below `Content`.
pub const SCRIPTS: [(&str, &str); 5] = [
    ("Base.d", BASE),
    ("Items/Gear.d", ITEMS),
    ("Helpers.d", HELPERS),
    ("Npc/Boar.d", BOAR),
    ("Npc/Humans.d", HUMANS),
];

pub fn content() -> String {
    SCRIPTS.map(|(_, text)| text).concat()
}

/// Tactic 27, with these constants.
pub fn fight_dat(fight_d: &str) -> Vec<u8> {
    let mut dat = Dat::new(fight_d);
    dat.compile(&tactic(27, 1));
    dat.bytes()
}

/// The game with one mod, by path.
pub fn packed_game() -> [(&'static str, Vec<u8>); 4] {
    let scripts = [
        (CONTENT_DAT, compile_content(&content())),
        (FIGHT_DAT, fight_dat(FIGHT_D)),
    ];
    let models = [("_work/Data/Anims/_compiled/BOAR.MSB", model(20, "5"))];
    let changed = content().replace("= 30; };", "= 35; };") + BOSS;
    let ini = "[INFO]\r\nTitle=Boss\r\n\r\n[FILES]\r\nVDF=Boss.mod\r\n";
    [
        ("Data/Scripts.vdf", archive(&scripts, Packing::Plain, 5)),
        ("Data/Anims.vdf", archive(&models, Packing::Zipped, 5)),
        (
            "Data/ModVDF/Boss.mod",
            archive(
                &[(CONTENT_DAT, compile_content(&changed))],
                Packing::Zipped,
                6,
            ),
        ),
        ("System/Boss.ini", ini.into()),
    ]
}
