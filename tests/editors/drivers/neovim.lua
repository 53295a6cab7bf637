-- The test's init.lua: the documented set-up, then the functions that neovim.mjs calls.
assert(loadstring(vim.env.COMBAT_LS_SETUP))()

-- As `:help lsp-completion` advises for a list that opens by itself.
vim.o.completeopt = 'menuone,noselect,popup'
vim.api.nvim_create_autocmd('LspAttach', {
  callback = function(event)
    vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
  end,
})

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

function driver.settle()
  assert(vim.lsp.get_clients({ bufnr = 0 })[1]:request_sync('combat-ls/settled', nil, 60000))
end

function driver.hover()
  vim.lsp.buf.hover({ focus = false })
end

function driver.popup()
  local window = vim.b.lsp_floating_preview
  if not (window and vim.api.nvim_win_is_valid(window)) then
    return ''
  end
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
end

function driver.menu()
  return joined(vim.fn.complete_info({ 'matches' }).matches or {}, function(item) return item.abbr end)
end

function driver.unsaved()
  return #vim.fn.getbufinfo({ bufmodified = 1 })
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

function driver.act(title)
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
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

function driver.show_lenses()
  vim.lsp.codelens.enable()
end

function driver.lenses()
  return joined(vim.lsp.codelens.get({ bufnr = 0 }), function(found) return (found.lens.command or {}).title end)
end

function driver.run_lens()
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
