-- Does in Neovim what a user would. With a file as its argument, it is git's editor for the commit message.

local function wait_for(what, holds)
  assert(vim.wait(30000, holds, 20), "it did not come: " .. what)
end

local function open(path)
  vim.cmd.edit(path)
  wait_for("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "skillweave" }) == 1
  end)
  return vim.api.nvim_get_current_buf()
end

local function diagnostics(buffer, count)
  wait_for(count .. " diagnostics", function()
    return #vim.diagnostic.get(buffer) == count
  end)
  return vim.diagnostic.get(buffer)
end

local function expect(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect({ found = found, expected = expected }))
end

local function follows_a_rename()
  local doc = open("AGENTS.md")
  open("src/pay.rs")
  vim.cmd("%substitute/issue_refund/send_refund/ | write")
  local shown = diagnostics(doc, 1)[1]
  vim.cmd.buffer(doc)
  local underlined = vim.api.nvim_get_current_line():sub(shown.col + 1, shown.end_col)
  expect({ shown.code, underlined }, { "missing-symbol", "issue_refund()" })

  vim.api.nvim_win_set_cursor(0, { 1, shown.col })
  vim.lsp.buf.code_action({ apply = true })
  diagnostics(doc, 0)
  vim.cmd.write()
  expect(vim.fn.readblob("AGENTS.md"), "🎉 Refunds go through `send_refund()`.\r\n")

  vim.lsp.buf.definition()
  wait_for("the jump", function()
    return vim.fn.expand("%:t") == "pay.rs"
  end)
  expect({ vim.fn.line("."), vim.fn.expand("<cword>") }, { 2, "send_refund" })

  vim.lsp.buf.references()
  wait_for("the references", function()
    return #vim.fn.getqflist() > 0
  end)
  expect({ vim.fn.getqflist()[1].bufnr, vim.fn.getqflist()[1].col }, { doc, shown.col + 1 })
end

local function checks_the_message(path)
  local message = open(path)
  vim.api.nvim_set_current_line("Add `validate_refund()`")
  expect(diagnostics(message, 1)[1].code, "not-added")
  vim.api.nvim_set_current_line("Rename `issue_refund` to `send_refund`")
  diagnostics(message, 0)
  vim.cmd.write()
end

if arg[1] then
  checks_the_message(arg[1])
else
  follows_a_rename()
end
