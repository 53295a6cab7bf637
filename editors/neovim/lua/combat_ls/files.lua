--- Tells the files that combat-ls serves from other INI files, texts and D programs.
local M = {}

local redguard_names = { 'combat.ini', 'ini changes.txt', 'mod list.txt' }
local ninja_games = { 'g1', 'g112', 'g130', 'g2' }

--- The games' own lists of scripts, and those of a Ninja patch.
---@param name string In lower case.
---@return boolean
local function is_list(name)
  local game = name:match('^fight_(%w+)%.src$') or name:match('^content_(%w+)%.src$')
  return name == 'fight.src' or name == 'gothic.src' or vim.list_contains(ninja_games, game)
end

---@param path string
---@return string? folder The nearest one above `path` that holds a list of scripts.
local function list_folder(path)
  for folder in vim.fs.parents(path) do
    for name in vim.fs.dir(folder) do
      if is_list(name:lower()) then
        return folder
      end
    end
  end
end

---@param path string
---@param name string In lower case.
---@return string? folder The nearest one of that name above `path`.
local function folder_named(path, name)
  for folder in vim.fs.parents(path) do
    if vim.fs.basename(folder):lower() == name then
      return folder
    end
  end
end

--- Named like one, and either still empty or about the Fight AI's class.
---@param path string
---@return boolean
local function is_lone_fight_script(path)
  local name = vim.fs.basename(path):lower()
  if name ~= 'fight.d' and not name:match('^fai_.*%.d$') then
    return false
  end
  local lines = vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or {}
  local text = table.concat(lines, '\n'):lower()
  return vim.trim(text) == '' or text:find('c_fightai', 1, true) ~= nil
end

---@param path string
---@return string? folder The folder to start the server in, or nil if the file is not its own.
function M.root(path)
  local name, folder = vim.fs.basename(path):lower(), vim.fs.dirname(path)
  if vim.list_contains(redguard_names, name) or is_list(name) then
    return folder
  end
  if name:match('%.mds$') then
    return folder_named(path, 'anims')
  end
  if name:match('%.d$') or name:match('%.src$') then
    return list_folder(path) or folder_named(path, 'autorun') or (is_lone_fight_script(path) and folder or nil)
  end
end

return M
