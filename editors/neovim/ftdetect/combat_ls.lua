--- Filetypes for the names and letter cases that Neovim misses. It keeps its own elsewhere,
--- so that other servers for `dosini` and `d` still attach.

---@param filetype string
---@return vim.filetype.mapping
local function if_served(filetype)
  ---@param path string
  ---@return string?
  local function detect(path)
    return require('combat_ls.files').root(path) and filetype or nil
  end
  return { detect, { priority = -1 } }
end

-- The mod manager drops a line that is indented with a tab.
vim.api.nvim_create_autocmd({ 'BufNewFile', 'BufRead' }, {
  pattern = '*.[Tt][Xx][Tt]',
  callback = function(event)
    if vim.fs.basename(event.file):lower() == 'ini changes.txt' then
      vim.bo[event.buf].expandtab = true
    end
  end,
})

vim.filetype.add({
  pattern = {
    ['.*%.[Ii][Nn][Ii]'] = if_served('dosini'),
    ['.*%.[Tt][Xx][Tt]'] = if_served('text'),
    ['.*%.[Mm][Dd][Ss]'] = if_served('gothic_mds'),
    ['.*%.D'] = if_served('d'),
    ['.*%.[Ss][Rr][Cc]'] = if_served('daedalus_src'),
  },
})
