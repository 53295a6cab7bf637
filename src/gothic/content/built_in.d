// The numbers and fields that both games use for a fight, for a mod that holds only a part of the content scripts.

const int FALSE = 0, TRUE = 1;
const int ATR_HITPOINTS = 0, ATR_HITPOINTS_MAX = 1, ATR_MANA = 2, ATR_MANA_MAX = 3;
const int ATR_STRENGTH = 4, ATR_DEXTERITY = 5, ATR_REGENERATEHP = 6, ATR_REGENERATEMANA = 7;
const int NPC_FLAG_FRIEND = 1, NPC_FLAG_IMMORTAL = 2;
const int NPC_TALENT_1H = 1, NPC_TALENT_2H = 2, NPC_TALENT_BOW = 3, NPC_TALENT_CROSSBOW = 4;
const int NPC_TALENT_PICKLOCK = 5, NPC_TALENT_MAGE = 7, NPC_TALENT_SNEAK = 8, NPC_TALENT_ACROBAT = 11;
const int GIL_NONE = 0, GIL_HUMAN = 1, GIL_SEPERATOR_HUM = 16;
const int NO_ARMOR = -1;

const int ITEM_KAT_NONE = 1 << 0, ITEM_KAT_NF = 1 << 1, ITEM_KAT_FF = 1 << 2, ITEM_KAT_MUN = 1 << 3;
const int ITEM_KAT_ARMOR = 1 << 4, ITEM_KAT_FOOD = 1 << 5, ITEM_KAT_DOCS = 1 << 6, ITEM_KAT_POTIONS = 1 << 7;
const int ITEM_KAT_LIGHT = 1 << 8, ITEM_KAT_RUNE = 1 << 9, ITEM_KAT_MAGIC = 1 << 31, ITEM_KAT_KEYS = 1 << 0;
const int ITEM_RING = 1 << 11, ITEM_MISSION = 1 << 12, ITEM_DAG = 1 << 13, ITEM_SWD = 1 << 14, ITEM_AXE = 1 << 15;
const int ITEM_2HD_SWD = 1 << 16, ITEM_2HD_AXE = 1 << 17, ITEM_SHIELD = 1 << 18, ITEM_BOW = 1 << 19;
const int ITEM_CROSSBOW = 1 << 20, ITEM_MULTI = 1 << 21, ITEM_AMULET = 1 << 22, ITEM_BELT = 1 << 24;

const int DAM_CRITICAL_MULTIPLIER = 2;
const int DAM_BARRIER = 1, DAM_BLUNT = 2, DAM_EDGE = 4, DAM_FIRE = 8;
const int DAM_FLY = 16, DAM_MAGIC = 32, DAM_POINT = 64, DAM_FALL = 128;
const int DAM_INDEX_BARRIER = 0, DAM_INDEX_BLUNT = 1, DAM_INDEX_EDGE = 2, DAM_INDEX_FIRE = 3;
const int DAM_INDEX_FLY = 4, DAM_INDEX_MAGIC = 5, DAM_INDEX_POINT = 6, DAM_INDEX_FALL = 7;
const int PROT_BARRIER = 0, PROT_BLUNT = 1, PROT_EDGE = 2, PROT_FIRE = 3;
const int PROT_FLY = 4, PROT_MAGIC = 5, PROT_POINT = 6, PROT_FALL = 7;
const int IMMUNE = -1;

class C_Npc
{
    var string name[5];
    var int id, npcType, guild, level, flags, fight_tactic, damageType;
    var int attribute[8], protection[8], damage[8], hitChance[5], aivar[100];
};

class C_Item
{
    var string name, description, text[6];
    var int mainFlag, flags, value, range, damageTotal, damageType, munition, spell, mag_circle;
    var int protection[8], damage[8], cond_atr[3], cond_value[3], change_atr[3], change_value[3], count[6];
    var func on_equip;
};

class C_Spell
{
    var int damage_per_level, damageType;
};

class C_GilValues
{
    var int fight_range_base[256], fight_range_fist[256], fight_range_g[256];
};

instance self, other, victim, hero (C_Npc);
instance item (C_Item);
