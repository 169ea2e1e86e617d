-- Edits the open level as an author would, and writes what Neovim showed into seen.json.

local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), "never: " .. what)
end

local function message_with(code)
  local message
  wait_for(code, function()
    for _, diagnostic in ipairs(vim.diagnostic.get()) do
      if diagnostic.code == code or vim.tbl_get(diagnostic, "user_data", "lsp", "code") == code then
        message = diagnostic.message
      end
    end
    return message ~= nil
  end)
  return message
end

local function wait_until_clean()
  wait_for("no diagnostics", function() return #vim.diagnostic.get() == 0 end)
end

local function ask(method, words, params)
  assert(vim.fn.search(words, "cw") > 0, words)
  params = vim.tbl_extend("keep", params or {}, vim.lsp.util.make_position_params(0, "utf-16"))
  params.range = { start = params.position, ["end"] = params.position }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return assert(answer.result, vim.inspect(answer))
end

local function session()
  wait_for("the server", vim.lsp.buf.server_ready or function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.cmd("%s/go quay/go qauy/")
  seen.slip = message_with("missing-vertex")
  local fixes = ask("codeAction", "qauy", { context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
  seen.mended = vim.fn.getline(3)
  wait_until_clean()

  vim.cmd("%s/go quay/go isle/")
  seen.finding = message_with("unwinnable")
  vim.cmd("%s/go isle/go quay/")
  wait_until_clean()

  seen.hover = ask("hover", "coins").contents.value
  local definition = ask("definition", "coins")[1]
  seen.definition = { vim.fn.fnamemodify(vim.uri_to_fname(definition.uri), ":t"), definition.range.start.line + 1 }
  vim.lsp.util.apply_workspace_edit(ask("rename", "coins", { newName = "pence" }), "utf-16")
  vim.cmd("wall")
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
end

local is_done, trouble = pcall(session)
if not is_done then
  io.stderr:write(trouble)
end
vim.cmd(is_done and "qall!" or "cquit")
