-- For wrk, with one thread for each connection, so that a thread's requests follow one another.
-- Arguments: the run's ID, a file of targets, the body, and text that every answer must hold.
-- The file has a line for each target: a connection's number, a path and a token. A connection goes round its targets.
-- In the body, {N} is the connection's number, {OLD} is the last request's mark and {NEW} is this one's.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; long nanoseconds; } moment;
  int clock_gettime(int clock, moment *now);
]])

local MONOTONIC = 1
local moment = ffi.new("moment")
local threads, answered = 0, 0
local targets = {}
local run, template, expected, sent_at

local function now()
  ffi.C.clock_gettime(MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanoseconds) / 1e9
end

local function mark(count)
  return string.format("%s%04d%08d", run, number, count)
end

local function holds(text, part)
  return text:find(part, 1, true)
end

function setup(thread)
  thread:set("number", threads)
  threads = threads + 1
end

function init(args)
  run, template, expected = args[1], args[3], args[4]
  for line in io.lines(args[2]) do
    local connection, path, token = line:match("(%d+) (%S+) (%S+)")
    if tonumber(connection) == number then
      local headers = { ["Content-Type"] = "application/json", Authorization = "Bearer " .. token }
      headers.Accept = holds(path, "/mcp") and "application/json" or nil
      table.insert(targets, { path = path, headers = headers })
    end
  end
end

function request()
  local body = template:gsub("{(%u+)}", { N = number, OLD = mark(answered), NEW = mark(answered + 1) })
  local target = targets[answered % #targets + 1]
  sent_at = now()
  return wrk.format("POST", target.path, target.headers, body)
end

-- wrk's own percentiles include samples that it makes up for slow requests, so each real one is printed.
function response(status, _, body)
  answered = answered + 1
  local faulty = holds(body, '"status":"error"') or holds(body, '"status":"pending"') or holds(body, '"replayed":true')
  local succeeded = status == 201 or (status == 200 and (holds(body, '"status":"ok"') or holds(body, '"isError":false')))
  if succeeded and holds(body, expected) and not faulty then
    io.write(string.format("ok %.6f %.6f\n", sent_at, now()))
  else
    io.write(string.format("failed %d %s\n", status, body:sub(1, 1000)))
    wrk.thread:stop()
  end
end

function done(summary)
  for kind, count in pairs(summary.errors) do
    if count > 0 then
      io.write(string.format("failed with %d %s errors\n", count, kind))
    end
  end
end
