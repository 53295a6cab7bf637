---@brief
---
--- Language server for Redguard's `COMBAT.INI` and Gothic's Fight-AI scripts.
--- `combat-ls` must be on your PATH. It needs no settings, but takes these:
---
--- ```lua
--- vim.lsp.config('combat_ls', {
---   settings = {
---     ['combat-ls'] = {
---       ['game-dir'] = 'C:/Games/Redguard',
---       game = 'gothic2',
---       engine = 'opengothic',
---       encoding = 'windows-1251',
---       against = 'PC_Hero',
---       ['log-level'] = 'debug',
---     },
---   },
--- })
--- ```

--- Lists the places that a code lens counts.
---@param command lsp.Command Its arguments are a URI, a position and the locations.
---@param context { client_id: integer }
local function show_references(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local locations = command.arguments[3] --[[@as lsp.Location[] ]]
  local items = vim.lsp.util.locations_to_items(locations, client.offset_encoding)
  vim.fn.setqflist({}, ' ', { title = command.title, items = items })
  vim.cmd('botright copen')
end

---@type vim.lsp.Config
return {
  cmd = { 'combat-ls', '--stdio' },
  -- Neovim takes a script for DTrace when a line looks like `12:30:45:`.
  filetypes = { 'dosini', 'text', 'd', 'dtrace', 'daedalus', 'daedalus_src', 'gothic_mds' },
  root_dir = function(bufnr, on_dir)
    local root = require('combat_ls.files').root(vim.api.nvim_buf_get_name(bufnr))
    if root then
      on_dir(root)
    end
  end,
  -- One server sees every buffer, since a mod's model scripts lie outside its scripts' folder.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  commands = { ['combat-ls.showReferences'] = show_references },
}
