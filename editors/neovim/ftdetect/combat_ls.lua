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

vim.filetype.add({
  pattern = {
    ['.*%.[Ii][Nn][Ii]'] = if_served('dosini'),
    ['.*%.[Tt][Xx][Tt]'] = if_served('text'),
    ['.*%.[Mm][Dd][Ss]'] = if_served('gothic_mds'),
    ['.*%.D'] = if_served('d'),
    ['.*%.[Ss][Rr][Cc]'] = if_served('daedalus_src'),
  },
})
