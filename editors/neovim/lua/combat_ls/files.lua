--- Tells the files that combat-ls serves from other INI files, texts and D programs.
local M = {}

local redguard_names = { ['combat.ini'] = true, ['ini changes.txt'] = true }
local gothic_lists = { ['fight.src'] = true, ['gothic.src'] = true }

---@param path string
---@return string? folder The nearest one above `path` that holds a Fight.src or a Gothic.src.
local function gothic_root(path)
  for folder in vim.fs.parents(path) do
    for name in vim.fs.dir(folder) do
      if gothic_lists[name:lower()] then
        return folder
      end
    end
  end
end

---@param path string
---@return string? folder The folder to start the server in, or nil if the file is not its own.
function M.root(path)
  local name, folder = vim.fs.basename(path):lower(), vim.fs.dirname(path)
  if redguard_names[name] or gothic_lists[name] then
    return folder
  end
  if name:match('%.d$') or name:match('%.src$') then
    local works_alone = name:match('^fai_.*%.d$') or path:lower():match('[/\\]_intern[/\\]fight%.d$')
    return gothic_root(path) or (works_alone and folder or nil)
  end
end

return M
