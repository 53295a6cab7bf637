-- The test's init.lua: the documented set-up, then the functions that neovim.mjs calls.
assert(loadstring(vim.env.COMBAT_LS_SETUP))()

vim.o.completeopt = 'menuone'

local driver = {}

local function joined(items, describe)
  return vim.iter(items):map(describe):join('\n')
end

function driver.open(place)
  if vim.api.nvim_buf_get_name(0) ~= place.file then
    vim.cmd.edit(vim.fn.fnameescape(place.file))
  end
  vim.fn.setcursorcharpos(place.line or 1, place.column or 1)
end

function driver.findings()
  local found = vim.diagnostic.get(0, { lnum = vim.fn.line('.') - 1 })
  return joined(found, function(finding) return finding.code end)
end

function driver.findings_in(file)
  local found = vim.diagnostic.get(vim.uri_to_bufnr(vim.uri_from_fname(file)))
  return joined(found, function(finding) return finding.lnum + 1 .. ':' .. finding.code end)
end

function driver.hover()
  local window = vim.b.lsp_floating_preview
  if window and vim.api.nvim_win_is_valid(window) then
    return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
  end
  vim.lsp.buf.hover({ focus = false })
  return ''
end

function driver.jump()
  vim.lsp.buf.definition()
end

function driver.cursor()
  return vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')
end

function driver.filetype()
  return vim.bo.filetype
end

function driver.clients(file)
  return #vim.lsp.get_clients({ bufnr = vim.uri_to_bufnr(vim.uri_from_fname(file)) })
end

function driver.mode()
  return vim.fn.pumvisible() == 1 and 'menu' or vim.fn.mode()
end

function driver.keys(keys)
  vim.api.nvim_input(keys)
end

function driver.fix()
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } } })
end

function driver.act(title)
  vim.lsp.buf.code_action({
    filter = function(action) return action.title:find(title, 1, true) ~= nil end,
    apply = true,
  })
end

function driver.rename(name)
  vim.lsp.buf.rename(name)
end

--- The buffer's text, then its inlay hints.
function driver.screen()
  local hints = joined(vim.lsp.inlay_hint.get({ bufnr = 0 }), function(hint) return hint.inlay_hint.label end)
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') .. '\n' .. hints
end

local messages = {}
vim.notify = function(message) table.insert(messages, message) end

function driver.messages()
  return table.concat(messages, '\n')
end

function driver.save()
  vim.cmd('silent wall ++p')
end

function driver.undo(files)
  for _, file in ipairs(files) do
    vim.api.nvim_buf_call(vim.uri_to_bufnr(vim.uri_from_fname(file)), function() vim.cmd('silent undo') end)
  end
end

function driver.run_lens()
  vim.lsp.codelens.enable()
  vim.lsp.codelens.run()
end

function driver.quickfix_list()
  return joined(vim.fn.getqflist(), function(item) return item.text end)
end

function driver.configure(settings)
  vim.lsp.config('combat_ls', { settings = { ['combat-ls'] = settings } })
end

function Drive(request)
  local name, argument = unpack(vim.json.decode(vim.base64.decode(request)))
  return vim.json.encode({ driver[name](argument) })
end
