// The numbers and fields that both games use for a fight, for a mod that holds only a part of the content scripts.

const int FALSE = 0, TRUE = 1;
const int ATR_HITPOINTS = 0, ATR_HITPOINTS_MAX = 1, ATR_STRENGTH = 4;
const int NPC_FLAG_IMMORTAL = 2;
const int NPC_TALENT_1H = 1, NPC_TALENT_2H = 2;
const int GIL_HUMAN = 1, GIL_SEPERATOR_HUM = 16;
const int ITEM_KAT_NF = 2, ITEM_2HD_SWD = 65536, ITEM_2HD_AXE = 131072;
const int DAM_CRITICAL_MULTIPLIER = 2;
const int DAM_BLUNT = 2, DAM_EDGE = 4, DAM_FIRE = 8, DAM_FLY = 16, DAM_MAGIC = 32, DAM_POINT = 64;
const int DAM_INDEX_BLUNT = 1, DAM_INDEX_EDGE = 2, DAM_INDEX_FIRE = 3;
const int DAM_INDEX_FLY = 4, DAM_INDEX_MAGIC = 5, DAM_INDEX_POINT = 6;
const int PROT_BLUNT = 1, PROT_EDGE = 2, PROT_FIRE = 3, PROT_FLY = 4, PROT_MAGIC = 5, PROT_POINT = 6;

class C_Npc
{
    var string name[5];
    var int guild, level, flags, fight_tactic, damageType;
    var int attribute[8], protection[8], damage[8], hitChance[5], aivar[100];
};

class C_Item
{
    var string name;
    var int mainFlag, flags, range, damageTotal, damageType;
    var int protection[8], damage[8], cond_atr[3], cond_value[3];
};
